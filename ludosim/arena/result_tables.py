"""The four tables of matches, for one match's rows or for those of a whole run."""

import math
from functools import partial

from ludosim.arena.rows import ADJUSTED
from ludosim.report.parts import Column, Rows, Table, optional
from ludosim.report.wording import (
    Row,
    number,
    percent,
    rate_interval,
    rate_with_interval,
    rounded_down,
    with_margin,
)
from ludosim.rules.rules import FIELDS
from ludosim.stats.intervals import are_many

_NARROW_PLACES = 0.005  # a narrower interval needs a third decimal
_MATCHES = {"Line-up": "match", "Variant": "variant"}


def mean_of_games(stats: Row, name: str, decimals: int = 2) -> str:
    """A mean of a match's `stats`, such as its throws. Unfinished games would only have added to it."""
    if are_many(stats["unfinished"], stats["games"]):
        return f"at least {number(rounded_down(stats[name], decimals), decimals)}"
    return with_margin(stats, name, decimals)


def _mean_place(row: Row) -> str:
    is_narrow = row["mean_place_high"] - row["mean_place_low"] < _NARROW_PLACES
    return with_margin(row, "mean_place", 3 if is_narrow else 2)


def _final_figure(row: Row, name: str) -> str:
    """Rows have the points, distance or score at a game's end only under some rules."""
    return "" if math.isnan(row.get(name, math.nan)) else with_margin(row, name, 1)


WIN_RATE: dict[str, Column] = {
    "Win rate": lambda row: percent(row["win_rate"]),
    "95% interval": rate_interval,
}
_AGAINST_EVEN: dict[str, Column] = WIN_RATE | {"If even": lambda row: percent(row["even_rate"])}
FINAL_FIGURES: dict[str, Column] = {
    f"Final {ranking}": partial(_final_figure, name=f"mean_{ranking}") for ranking in FIELDS["ranking"].values
}


def standings_table(rows: Rows) -> Table:
    figures: dict[str, Column] = {
        "Seats": "seats",
        **_AGAINST_EVEN,
        "Mean place": _mean_place,
        "Luck-adjusted (95%)": optional(ADJUSTED, partial(rate_with_interval, name=ADJUSTED)),
        "Times fewer games": optional(ADJUSTED, lambda row: number(row["luck_adjusted_saving"], 1)),
        **FINAL_FIGURES,
    }
    return Table(rows, {"Agent": "agent"}, figures, _MATCHES, "standings", "Standings")


def stats_table(rows: Rows) -> Table:
    figures: dict[str, Column] = {
        "Games": "games",
        "Unfinished": "unfinished",
        "Throws": lambda row: mean_of_games(row, "mean_rolls", 1),
        "Captures": lambda row: mean_of_games(row, "mean_captures"),
        "Shared first place": lambda row: row.get("shared_first", ""),
    }
    return Table(rows, {}, figures, _MATCHES, "stats", "Games")


def by_order_table(rows: Rows) -> Table:
    return Table(rows, {}, {"Order": "order", **_AGAINST_EVEN}, _MATCHES, "by_order", "Wins by order of play")


def by_seat_table(rows: Rows) -> Table:
    return Table(rows, {}, {"Seat": "seat", **_AGAINST_EVEN}, _MATCHES, "by_seat", "Wins by seat")


def start_words(notation: str) -> str:
    """A position's notation begins with its rules, which are told elsewhere."""
    return f"Every game began at {notation.rpartition(':')[2].strip()}."
