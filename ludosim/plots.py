"""Plots of results. Each function returns a matplotlib Figure, and neither uses nor changes pyplot's state.

Give a run from `ludosim.load`, the table behind the plot (filter it to choose rows), or a MatchResult.
"""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ludosim.errors import InputError
from ludosim.inputs import one_of
from ludosim.studies.balance import plots as _balance
from ludosim.studies.design import plots as _design
from ludosim.studies.match import plots as _match
from ludosim.studies.tournament import plots as _tournament

__all__ = [
    "amount_changes",
    "game_length",
    "rate_changes",
    "ratings",
    "trade_off",
    "win_matrix",
    "win_rates",
    "wins_by_order",
]


def win_rates(results: Any) -> Figure:
    """Each agent's win rate against an even share, from `standings`."""
    return _match.win_rates(_table(results, "standings", "agent", "seats", "win_rate_low", "even_rate"))


def game_length(results: Any) -> Figure:
    """The mean number of throws, and the range of most games, from `stats`."""
    return _match.game_length(_table(results, "stats", "mean_rolls_low", "rolls_p05"))


def wins_by_order(results: Any) -> Figure:
    """The win rate of whoever throws first, second and so on, from `by_order`."""
    return _match.wins_by_order(_table(results, "by_order", "order", "win_rate_low", "even_rate"))


def ratings(results: Any) -> Figure:
    """A tournament's ratings, from `ratings`."""
    return _tournament.ratings(_table(results, "ratings", "agent", "rating_low"))


def win_matrix(results: Any, variant: str | None = None) -> Figure:
    """How each agent of a tournament did against each other, in one variant (the first by default)."""
    table = _table(results, "win_matrix", "variant", "agent", "opponent", "win_rate_low")
    if variant is not None:
        known = list(table["variant"].unique())
        table = table[
            table["variant"] == (variant if variant in known else one_of("variant", variant, known))
        ]
    return _tournament.win_matrix(table)


def rate_changes(results: Any) -> Figure:
    """What each house rule does to the first player's edge, skill and comebacks, from `differences`."""
    return _balance.rate_changes(_table(results, "differences", "measure", "difference_low"))


def amount_changes(results: Any) -> Figure:
    """What each house rule does to throws, choices and captures, from `differences`."""
    return _balance.amount_changes(_table(results, "differences", "measure", "difference_low"))


def trade_off(results: Any) -> Figure:
    """The candidates of a design's run, by the first measure that it wants and the one that it maximises."""
    return _design.trade_off(_table(results, "candidates", "stage"), wishes=_table(results, "wishes", "wish"))


def _table(results: Any, name: str, *columns: str) -> pd.DataFrame:
    table = results
    if not isinstance(results, pd.DataFrame):
        table = results.tables.get(name) if hasattr(results, "tables") else getattr(results, name, None)
    if isinstance(table, dict):  # the stats of a match
        table = pd.DataFrame([table])
    if not isinstance(table, pd.DataFrame) or not set(columns) <= set(table.columns):
        raise InputError(f"this plot needs the table {name!r}; give it, or a run or result that has it")
    if table.empty:
        raise InputError(f"the table {name!r} has no rows to plot")
    return table.reset_index(drop=True)
