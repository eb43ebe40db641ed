"""The kind `tournament`: ratings from every line-up that the agents can make."""
