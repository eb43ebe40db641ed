"""Plots of results. Each function returns a matplotlib Figure, and neither uses nor changes pyplot's state.

Give a run from `ludosim.load`, the table behind the plot (filter it to choose rows), or a MatchResult.
With `ax`, a plot is drawn in those axes, and their figure is returned.
"""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import one_of
from ludosim.runs.sweep import curves as _curves
from ludosim.runs.sweep.columns import best_rate as _best_rate
from ludosim.runs.sweep.columns import numeric_sweeps as _numeric_sweeps
from ludosim.studies.balance import plots as _balance
from ludosim.studies.design import plots as _design
from ludosim.studies.match import plots as _match
from ludosim.studies.tournament import plots as _tournament

__all__ = [
    "amount_changes",
    "curve",
    "game_length",
    "rate_changes",
    "ratings",
    "trade_off",
    "win_matrix",
    "win_rates",
    "wins_by_order",
]


def win_rates(results: Any, *, ax: Axes | None = None) -> Figure:
    """Each agent's win rate against an even share, from `standings`."""
    return _match.win_rates(
        _table(results, "standings", "agent", "seats", "win_rate_low", "even_rate"), ax=_checked(ax)
    )


def curve(results: Any, x: str | None = None, y: str | None = None, *, ax: Axes | None = None) -> Figure:
    """A figure along a numeric sweep, such as a learning curve over checkpoints.

    `x` is a swept column: by default an agent's option, or else the rule with the most values. Its values may
    be file names that differ in one number. A word among them, such as "off", gets a dot beside the curve.
    `y` is any column of `standings`, `stats` or `ratings` that has an interval, and by default the win rate.
    Of an agent's option, only that agent is drawn.
    """
    tables = getattr(results, "tables", {})
    name = next((each for each in ("stats", "ratings") if f"{y}_low" in tables.get(each, ())), "standings")
    table = _table(results, name)
    if not (swept := _numeric_sweeps(table)) or "variant" not in table:
        raise InputError("this plot needs a run whose [sweep] has two or more numbers, or numbered files")
    figures = [column.removesuffix("_low") for column in table.columns if column.endswith("_low")]
    usual = _best_rate(table) if "win_rate" in figures else figures[0]
    across, up = one_of("x", x or swept[0], swept), one_of("y", y or usual, figures)
    return _curves.curve(table, across, up, ax=_checked(ax))


def game_length(results: Any, *, ax: Axes | None = None) -> Figure:
    """The mean number of throws, and the range of most games, from `stats`."""
    return _match.game_length(_table(results, "stats", "mean_rolls_low", "rolls_p05"), ax=_checked(ax))


def wins_by_order(results: Any, *, ax: Axes | None = None) -> Figure:
    """The win rate of whoever throws first, second and so on, from `by_order`."""
    return _match.wins_by_order(
        _table(results, "by_order", "order", "win_rate_low", "even_rate"), ax=_checked(ax)
    )


def ratings(results: Any, *, ax: Axes | None = None) -> Figure:
    """A tournament's ratings, from `ratings`."""
    return _tournament.ratings(_table(results, "ratings", "agent", "rating_low"), ax=_checked(ax))


def win_matrix(results: Any, variant: str | None = None, *, ax: Axes | None = None) -> Figure:
    """How each agent of a tournament did against each other, in one variant (the first by default)."""
    table = _table(results, "win_matrix", "variant", "agent", "opponent", "win_rate_low")
    if variant is not None:
        known = list(table["variant"].unique())
        table = table[
            table["variant"] == (variant if variant in known else one_of("variant", variant, known))
        ]
    return _tournament.win_matrix(table, ax=_checked(ax))


def rate_changes(results: Any, *, ax: Axes | None = None) -> Figure:
    """What each house rule does to the first player's edge, skill and comebacks, from `differences`."""
    return _balance.rate_changes(_table(results, "differences", "measure", "difference_low"), ax=_checked(ax))


def amount_changes(results: Any, *, ax: Axes | None = None) -> Figure:
    """What each house rule does to throws, choices and captures, from `differences`."""
    return _balance.amount_changes(
        _table(results, "differences", "measure", "difference_low"), ax=_checked(ax)
    )


def trade_off(results: Any, *, ax: Axes | None = None) -> Figure:
    """The candidates of a design's run, by the first measure that it wants and the one that it maximises."""
    return _design.trade_off(
        _table(results, "candidates", "stage"), _table(results, "wishes", "wish"), ax=_checked(ax)
    )


def _checked(ax: object) -> Axes | None:
    if ax is None or isinstance(ax, Axes):
        return ax
    raise InputError(f"ax must be one matplotlib Axes, such as axes[0] of plt.subplots(2), not {ax!r:.200}")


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
