"""Intervals, ratings and the sequential test. It knows nothing of Ludo."""
