"""Experiment configs, and a folder for each kind of study."""
