"""What an agent is, the search, the built-in agents, plug-ins, and loading any of them."""
