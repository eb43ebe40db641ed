"""Common advice, put to the test: which matches to play, and what to make of them. See docs/advice.md."""

from ludosim.studies.advice.arms import DEFAULT_GAMES, advice_matches
from ludosim.studies.advice.verdicts import advice_table

__all__ = ["DEFAULT_GAMES", "advice_matches", "advice_table"]
