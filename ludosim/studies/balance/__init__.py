"""The kind `balance`: what a house rule does to fairness, length, skill, agency and drama."""
