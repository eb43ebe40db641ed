"""The evaluator's network: `train`."""
