"""The heuristic's weights: `tune` and `ladder`."""
