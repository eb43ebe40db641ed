"""The measures of balance in words."""

import math
from enum import StrEnum
from typing import Any, NamedTuple

from ludosim.report.wording import UNDEFINED, Row, interval, with_interval, with_margin
from ludosim.rules.board import CORNERS
from ludosim.stats.intervals import Estimate
from ludosim.studies.balance.skill import LEARNED

EDGE, RATE, SHARE, AMOUNT = "edge", "rate", "share", "amount"
POINTS = (EDGE, RATE)  # these are judged by percentage points, and the others by a percentage of the base


class Verdict(StrEnum):
    MATTERS = "matters"
    SMALL = "small"
    NO_DIFFERENCE = "no difference"
    NOT_KNOWN = "not known yet"
    NOT_COMPARABLE = "not comparable"
    DEPENDS = "depends on the players"
    TOO_WEAK = "player too weak"


class Measure(NamedTuple):
    topic: str
    unit: str
    words: str
    more: str  # what a rise means for the game; for fairness, a move away from 0
    less: str


_WEAK_PLAY = ("harder on weak play", "easier on weak play")
_LENGTH, _FAIRNESS = ("longer", "shorter"), ("less fair", "fairer")

MEASURES = {
    **{
        f"order_{order}_edge": Measure("fairness", EDGE, f"edge of the {ordinal} to play", *_FAIRNESS)
        for order, ordinal in enumerate(("1st", "2nd", "3rd", "4th"), 1)
    },
    **{
        f"seat_{seat}_edge": Measure("fairness", EDGE, f"edge of seat {seat}", *_FAIRNESS)
        for seat in range(CORNERS)
    },
    "largest_edge": Measure("fairness", EDGE, "largest edge", *_FAIRNESS),
    "throws": Measure("length", AMOUNT, "throws in a game", "more throws", "fewer throws"),
    "turns": Measure("length", AMOUNT, "turns in a game", "more turns", "fewer turns"),
    "median_throws": Measure("length", AMOUNT, "median throws", "more throws", "fewer throws"),
    "long_throws": Measure("length", AMOUNT, "throws in a long game", "more long games", "fewer long games"),
    "squares": Measure("length", AMOUNT, "squares walked", "more squares walked", "fewer squares walked"),
    "minutes": Measure("length", AMOUNT, "minutes in a game", *_LENGTH),
    "unfinished": Measure("length", RATE, "unfinished games", "more unfinished", "fewer unfinished"),
    "skill_edge": Measure("skill", EDGE, "edge over simple play", "more skill", "less skill"),
    "strong_wins": Measure("skill", RATE, "wins against weak play", *_WEAK_PLAY),
    "games_to_tell": Measure("skill", AMOUNT, "games for that to show", *reversed(_WEAK_PLAY)),
    "choices": Measure("agency", AMOUNT, "choices for a player", "more choices", "fewer choices"),
    "no_move_share": Measure("agency", SHARE, "throws with no move", "more idle throws", "fewer idle throws"),
    "forced_share": Measure("agency", SHARE, "moves that are forced", "more forced", "less forced"),
    "longest_wait": Measure("agency", AMOUNT, "longest yard wait, turns", "longer waits", "shorter waits"),
    "captures": Measure("drama", AMOUNT, "captures in a game", "more captures", "fewer captures"),
    "lead_changes": Measure("drama", AMOUNT, "changes of lead", "more lead changes", "fewer lead changes"),
    "comebacks": Measure("drama", RATE, "last at halfway wins", "more comebacks", "fewer comebacks"),
    "hopeless_share": Measure("hope", RATE, "losers without hope", "less hope", "more hope"),
    "decided_at": Measure("hope", RATE, "as good as decided at", "decided later", "decided sooner"),
}


def meaning(row: Row) -> str:
    """What a difference does to the game, such as "longer"."""
    measure = MEASURES[row["measure"]]
    value, base_value = row["value"], row["base_value"]
    if row["measure"] == "skill_edge" and not row.get("had_contenders", row["player"] == LEARNED):
        # It had no contenders, so its edge also shows how well the rules happen to suit it.
        return f"a {'larger' if value > base_value else 'smaller'} edge for {row['player']}"
    rises = abs(value) > abs(base_value) if measure.topic == "fairness" else value > base_value
    return measure.more if rises else measure.less


def _style(name: str, value: float) -> dict[str, Any]:
    if MEASURES[name].unit == AMOUNT:
        return {"decimals": 0 if value >= 100 else 1}
    if MEASURES[name].unit == EDGE:
        return {"decimals": 1, "scale": 100, "signed": True}
    return {"decimals": 1, "scale": 100, "unit": "%"}


def measure_text(name: str, value: float) -> str:
    return with_interval(Estimate(value, math.nan, math.nan).named(name), name, **_style(name, value))


def measure_with_interval(row: Row) -> str:
    """An interval that is too narrow to show is left out."""
    name, value = row["measure"], row["value"]
    if measure_text(name, row["value_low"]) == measure_text(name, row["value_high"]):
        return measure_text(name, value)
    return with_interval(row, "value", **_style(name, value))


def figure_with_margin(row: Row, column: str, name: str) -> str:
    """`name` is the measure's."""
    words = with_margin(row, column, **_style(name, row[column]))
    return f"{words} ±?" if words != UNDEFINED and interval(row, column) == UNDEFINED else words


def scale_of(row: Row) -> tuple[float, str]:
    """What turns a difference into points or per cent, and that unit. No per cent is of a per cent."""
    if MEASURES[row["measure"]].unit != AMOUNT:
        return 100, " pts"
    return (100 / row["base_value"], "%") if row["base_value"] else (1, "")


def change(row: Row) -> str:
    """Such as "+7.8% ±0.3", or "+21.0% (+9.5 to +84.0)" if the interval is lopsided."""
    scale, unit = scale_of(row)
    # Per cent of the base takes the base for exact, which misleads for a change as large as the base.
    if unit == "%" and (row["difference"] > row["base_value"] or row["difference_low"] < -row["base_value"]):
        scale, unit = 1, ""
    words = with_margin(row, "difference", 1, scale=scale, unit=unit, signed=True)
    return f"{words} ±?" if words != UNDEFINED and interval(row, "difference") == UNDEFINED else words


def players_range(row: Row) -> str:
    """The least and the greatest change that any player found, such as "+0.1 to +5.0 pts"; or nothing."""
    if math.isnan(row["difference_least"]):
        return ""
    scale, unit = scale_of(row)
    return f"{scale * row['difference_least']:+z.1f} to {scale * row['difference_most']:+z.1f}{unit}"
