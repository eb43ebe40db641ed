"""Analysis of a position, review of a game, and the replay page."""
