"""How `heuristic` tries its weights under some rules, and fits them. All the arithmetic is exact."""
