"""`ludosim dice`: whether some throws look like those of fair dice."""
