"""The learned evaluator: a small network that gives each seat its chance of winning."""
