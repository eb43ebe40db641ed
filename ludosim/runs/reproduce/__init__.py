"""Playing a run again from its manifest alone, and saying what differs and why."""
