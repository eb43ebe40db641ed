"""From a table of throws to games that are checked against the rules."""
