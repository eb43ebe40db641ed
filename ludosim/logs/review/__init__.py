"""The review of many games: what each player gives up, and by which mistakes."""
