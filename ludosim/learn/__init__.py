"""Tuning, self-play training and the exact solver. They write files that agents read."""
