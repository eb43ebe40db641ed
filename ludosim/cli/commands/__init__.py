"""A module for each command, with a function of that name, which imports its heavy parts when it runs."""
