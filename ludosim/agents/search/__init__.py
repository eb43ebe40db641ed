"""Expectimax: the search, its tree, and the race that it looks at."""
