"""`ludosim.train`: an evaluator by self-play, or a best response to a bot."""
