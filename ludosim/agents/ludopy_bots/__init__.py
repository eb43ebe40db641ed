"""Bots that were written for the package ludopy. docs/tasks/play-ludopy-bots.md explains the entry."""
