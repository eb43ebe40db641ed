"""The tables that a run of any kind has: standings, stats, by_order and by_seat."""

import math
from collections.abc import Mapping
from functools import partial

import pandas as pd

from ludosim.arena.result import MatchResult
from ludosim.arena.rows import ADJUSTED
from ludosim.report.page_tables import Cell, PageTable, count_of
from ludosim.report.wording import Row, mean_of_games, number, percent, rate_interval, rate_with_interval
from ludosim.runs.final_figures import RANKINGS, figure_text
from ludosim.runs.plan import Key, Tables

WIN_RATE: dict[str, Cell] = {"Win rate": lambda row: percent(row["win_rate"]), "95% interval": rate_interval}
_AGAINST_EVEN: dict[str, Cell] = WIN_RATE | {"If even": lambda row: percent(row["even_rate"])}
MEAN_FIGURES: dict[str, tuple[str, Cell]] = {
    f"Final {ranking}": (f"mean_{ranking}", partial(figure_text, ranking=ranking)) for ranking in RANKINGS
}
_MATCHES = {"Line-up": "match", "Variant": "variant"}

STANDINGS = PageTable(
    "standings",
    "Standings",
    _MATCHES,
    {"Agent": "agent"},
    {"Seats": count_of("seats"), **_AGAINST_EVEN, "Mean place": lambda row: number(row["mean_place"])},
    {"Luck-adjusted (95%)": (ADJUSTED, partial(rate_with_interval, name=ADJUSTED)), **MEAN_FIGURES},
)
STATS = PageTable(
    "stats",
    "Games",
    _MATCHES,
    {},
    {
        "Games": count_of("games"),
        "Unfinished": count_of("unfinished"),
        "Throws": lambda row: mean_of_games(row, "mean_rolls", 1),
        "Captures": lambda row: mean_of_games(row, "mean_captures"),
    },
    {"Shared first place": ("shared_first", count_of("shared_first"))},
)
BY_ORDER = PageTable(
    "by_order", "Wins by order of play", _MATCHES, {}, {"Order": count_of("order"), **_AGAINST_EVEN}
)
BY_SEAT = PageTable("by_seat", "Wins by seat", _MATCHES, {}, {"Seat": count_of("seat"), **_AGAINST_EVEN})


def with_luck_taken_out(standings: pd.DataFrame) -> pd.DataFrame:
    """The adjusted win rates, if there are any, in place of the plain ones."""
    if ADJUSTED not in standings:
        return standings
    return standings.assign(**{f"win_rate{end}": standings[ADJUSTED + end] for end in ("", "_low", "_high")})


def finite_tables(tables: Tables) -> Tables:
    """JSON has no infinity, so a bound that does not exist is left empty."""
    return {name: table.replace([math.inf, -math.inf], math.nan) for name, table in tables.items()}


def tidy_tables(results: Mapping[Key, MatchResult]) -> Tables:
    """Every match's tables, stacked. They hold no timings, so equal runs give equal tables."""
    stacks: dict[str, list[Row]] = {}
    for key, result in results.items():
        for name, rows in result._rows.items():
            stacks.setdefault(name, []).extend(key._asdict() | row for row in rows)
    tables = {name: pd.DataFrame(rows) for name, rows in stacks.items()}
    if "shared_first" in (stats := tables["stats"]):  # a variant without a limit on turns has none
        stats["shared_first"] = stats["shared_first"].fillna(0).astype("int64")
    if "start" in stats:  # a line-up may have the usual one
        stats["start"] = stats["start"].fillna("")
    return tables
