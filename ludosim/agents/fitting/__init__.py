"""How `heuristic` tries its weights under some rules, and fits them. All of it is in whole numbers."""
