"""Intervals, ratings and the sequential test. This layer knows nothing of Ludo."""
