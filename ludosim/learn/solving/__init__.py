"""`ludosim.solve`, and measuring agents in a solved game."""
