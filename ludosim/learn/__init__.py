"""`tune`, `ladder`, `train`, `solve` and `export`, each in a module of its name."""
