"""The tables that a run of any kind has: standings, stats, by_order and by_seat."""

from collections.abc import Mapping

import pandas as pd

from ludosim.arena.result import MatchResult
from ludosim.arena.standings import Figures
from ludosim.studies.plan import Key, Tables


def tidy_tables(results: Mapping[Key, MatchResult]) -> Tables:
    """Every match's tables, stacked. They hold no timings, so equal runs give equal tables."""
    stacks: dict[str, list[Figures]] = {}
    for key, result in results.items():
        for name, rows in result._rows.items():
            stacks.setdefault(name, []).extend(key._asdict() | row for row in rows)
    return {name: pd.DataFrame(rows) for name, rows in stacks.items()}
