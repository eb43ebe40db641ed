"""Chances in the last turns under a turn limit, where an evaluator is too coarse to be believed."""
