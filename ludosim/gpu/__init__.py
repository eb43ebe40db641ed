"""The engine on an NVIDIA GPU: the same source, one lane wide, with a game or a position to a thread."""
