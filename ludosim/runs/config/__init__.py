"""The experiment file, and the variants that it spells."""
