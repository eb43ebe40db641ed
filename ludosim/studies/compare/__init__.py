"""The kind `compare`: a new agent against an old one, until a sequential test has its verdict."""
