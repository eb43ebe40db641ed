"""The kind `design`: searching the rules for the mode that a designer wants."""
