"""The agents that are known by name."""
