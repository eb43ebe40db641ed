"""`ludosim export`: the decisions of a match, as a data set."""
