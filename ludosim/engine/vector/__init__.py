"""Vectors with a lane for each game, and how code on them is compiled. It knows nothing of Ludo."""
