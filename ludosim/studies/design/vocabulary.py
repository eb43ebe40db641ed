"""The values that a design writes into its tables, which its output reads without importing numba."""

from enum import StrEnum

FAIR_WITHIN = 0.01
WANT, MAXIMISE, MINIMISE = "want", "maximise", "minimise"


class Stage(StrEnum):
    SCREENING = "screening"
    SECOND_SCREENING = "second screening"
    TRIAL = "trial"
    FINAL = "final"
