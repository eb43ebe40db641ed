"""Tables for the page."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from ludosim.report.wording import interval, mean_with_margin, number, percent, rate_interval
from ludosim.studies.balance.wording import CELLS as BALANCE_CELLS

MOST_ROWS = 400

Row = Mapping[Any, Any]
Cell = Callable[[Row], str]


class Sheet(NamedTuple):
    title: str
    file: str
    words: int  # the columns of names, which come before those of figures
    headings: list[str]
    rows: list[list[str]]
    total: int


def _count(name: str) -> Cell:
    return lambda row: f"{row[name]:,}"


_NAMES = {
    "match": "Line-up",
    "variant": "Variant",
    "compared_with": "Against",
    "player": "Player",
    "agent": "Agent",
    "opponent": "Opponent",
}
_RATE: dict[str, Cell] = {
    "Win rate": lambda row: percent(row["win_rate"]),
    "95% interval": rate_interval,
}
_EVEN: dict[str, Cell] = {"If even": lambda row: percent(row["even_rate"])}
_SHEETS: dict[str, tuple[str, dict[str, Cell]]] = {
    "standings": (
        "Standings",
        {"Seats": _count("seats"), **_RATE, **_EVEN, "Mean place": lambda row: number(row["mean_place"])},
    ),
    "stats": (
        "Games",
        {
            "Games": _count("games"),
            "Unfinished": _count("unfinished"),
            "Throws": lambda row: mean_with_margin(row, "mean_rolls", 1),
            "Captures": lambda row: mean_with_margin(row, "mean_captures"),
        },
    ),
    "by_order": ("Wins by order of play", {"Order": _count("order"), **_RATE, **_EVEN}),
    "by_seat": ("Wins by seat", {"Seat": _count("seat"), **_RATE, **_EVEN}),
    "ratings": (
        "Ratings",
        {
            "Rank": _count("rank"),
            "Rating": lambda row: number(row["rating"], 0),
            "95% interval": lambda row: interval(row, "rating", 0),
            "Games": _count("games"),
        },
    ),
    "differences": ("Differences", BALANCE_CELLS),
    "win_matrix": ("Head to head", {"Games": _count("games"), **_RATE}),
}


def sheet(name: str, table: pd.DataFrame, most_rows: int = MOST_ROWS) -> Sheet:
    title, figures = _SHEETS[name]
    keys = [key for key in _NAMES if key in table and (key == "agent" or table[key].nunique() > 1)]
    rows, above = [], [""] * len(keys)
    for row in table.head(most_rows).to_dict("records"):
        names = [str(row[key]) for key in keys]
        # A name that only repeats the row above is left out, which shows the groups.
        shown = ["" if names[:end] == above[:end] else names[end - 1] for end in range(1, len(keys) + 1)]
        rows.append(shown + [cell(row) for cell in figures.values()])
        above = names
    return Sheet(
        title, f"{name}.csv", len(keys), [*map(_NAMES.__getitem__, keys), *figures], rows, len(table)
    )
