"""Telling a reader that games began in a given position."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a match on the command line is over sooner than pandas is imported
    import pandas as pd


def given_start(stats: "pd.DataFrame") -> str:
    """From the rows of one line-up: the notation of its first variant's start, or "" for the usual one."""
    return str(stats["start"].iloc[0]) if "start" in stats else ""
