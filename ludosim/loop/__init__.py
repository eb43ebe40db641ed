"""The compiled loop that plays games, with its policies and counters."""
