"""Built-in agents, the plug-in contracts, and loading an agent by name."""
