"""Small two-player games, solved exactly."""
