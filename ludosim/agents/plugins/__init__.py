"""The kinds of plug-in, one module each, and what they share: files, faults and the clock."""
