"""The kind `skill`: how far skill decides a game, and how far chance."""
