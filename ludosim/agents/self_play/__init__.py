"""How an evaluator learns from self-play. It gives the same bits on every CPU, with one thread or two."""
