"""Experiment configs, their kinds, and run folders."""
