"""`compare`: a new agent against an old one. It stops early, so it has no plan and no run folder."""
