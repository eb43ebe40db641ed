"""Judging moves and throws: analysis of a position, review of a game, and luck."""
