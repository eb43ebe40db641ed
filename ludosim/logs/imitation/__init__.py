"""Fitting a fast player to the decisions in some games."""
