"""Vectors with a lane for each game, and how code on them is compiled.

Only this folder uses llvmlite and the private parts of numba, so a new numba is ported here alone.
"""
