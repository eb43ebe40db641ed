"""Bounds that are safe to compare.

Variants share their dice, and one entry's win is another's loss, so no two estimates are independent. Each
therefore gets bounds so wide that all those of a run hold at once with 95% confidence (Bonferroni). Two
figures differ only if their bounds do not overlap. That is true under any correlation, and for comparisons
that were picked after looking at the data.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ludosim.arena.rows import ADJUSTED
from ludosim.runs.store.tables import Tables
from ludosim.stats.intervals import FEWEST_FOR_A_MEAN, TAIL, are_many, least_rate

KEYS = ["match", "variant"]
FEWEST_ADJUSTED_GAMES = 200


class JointBounds(NamedTuple):
    """Each table has `match`, `variant`, `value`, and the safe bounds `low` and `high`.

    A rate's value and bounds are its distance above `even_rate`, so that any numbers of players compare.
    """

    entries: pd.DataFrame
    first_player: pd.DataFrame
    lengths: pd.DataFrame


def joint_bounds(tables: Tables) -> JointBounds:
    stats = tables["stats"]
    entries = tables["standings"].merge(stats[[*KEYS, "games", "no_winner"]], on=KEYS)
    first = tables["by_order"].query("order == 1").merge(stats[[*KEYS, "games", "no_winner"]], on=KEYS)
    tail = TAIL / (len(entries) + len(first) + len(stats))
    # An entry wins a game with one seat, or with both seats of a team.
    teams = entries.groupby(KEYS)["seats"].transform("sum") * entries["even_rate"] > 1.5
    seats_that_win = entries["seats"].clip(upper=2).where(teams, 1)
    if has_sound_adjustment(tables):
        edges = _adjusted_edges(with_luck_taken_out(entries), tail)
    else:
        edges = _edges(entries, entries["wins"] / seats_that_win, seats_that_win / entries["seats"], tail)
    return JointBounds(edges, _edges(first, first["wins"], 1, tail), _lengths(stats, tail))


def with_luck_taken_out(standings: pd.DataFrame) -> pd.DataFrame:
    """Put the luck-adjusted win rates, if there are any, in place of the plain ones."""
    if ADJUSTED not in standings:
        return standings
    return standings.assign(**{f"win_rate{end}": standings[ADJUSTED + end] for end in ("", "_low", "_high")})


def has_sound_adjustment(tables: Tables) -> bool:
    """Luck-adjusted rates can be compared only with many games, each with a winner."""
    stats = tables["stats"]
    is_enough = stats["games"].min() >= FEWEST_ADJUSTED_GAMES and not stats["no_winner"].any()
    return ADJUSTED in tables["standings"] and bool(is_enough)


def _adjusted_edges(table: pd.DataFrame, tail: float) -> pd.DataFrame:
    (low, high), even = _widened(table, "win_rate", tail), table["even_rate"]
    return table.assign(value=table["win_rate"] - even, low=low - even, high=high - even)


def _widened(table: pd.DataFrame, name: str, tail: float) -> "tuple[pd.Series[float], pd.Series[float]]":
    """Widen a 95% interval to Student's bounds for that tail."""
    mean, freedom = table[name], table["games"].to_numpy(float) - 1
    widening = stdtrit(freedom, 1 - tail) / stdtrit(freedom, 1 - TAIL)
    low, high = (mean + (table[f"{name}_{end}"] - mean) * widening for end in ("low", "high"))
    return low, high


def _edges(table: pd.DataFrame, won: "pd.Series[Any]", scale: Any, tail: float) -> pd.DataFrame:
    """The bounds hold whoever would have won the games that had no winner."""
    games = table["games"]
    low = least_rate(won, games, tail)
    high = 1 - least_rate(games - won - table["no_winner"], games, tail)
    even = table["even_rate"]
    return table.assign(value=table["win_rate"] - even, low=low * scale - even, high=high * scale - even)


def _lengths(stats: pd.DataFrame, tail: float) -> pd.DataFrame:
    """Unfinished games could have gone on for any time."""
    mean, (low, high) = stats["mean_rolls"], _widened(stats, "mean_rolls", tail)
    too_few, cut_short = stats["games"] < FEWEST_FOR_A_MEAN, are_many(stats["unfinished"], stats["games"])
    return stats.assign(value=mean, low=low.mask(too_few, 0), high=high.mask(too_few | cut_short, np.inf))
