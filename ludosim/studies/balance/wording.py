"""The measures of balance, and the figures of a mode, in words. Nothing here imports numba."""

import math
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

from ludosim.report.parts import Column, Lead, optional
from ludosim.report.wording import UNDEFINED, Row, capitalised, interval, with_interval, with_margin
from ludosim.rules.board import CORNERS
from ludosim.runs.store.tables import Tables
from ludosim.stats.intervals import Estimate

LEARNED = "expectimax:depth=1"
EDGE, RATE, SHARE, AMOUNT = "edge", "rate", "share", "amount"
POINTS = (EDGE, RATE)  # These change by percentage points, and the others by a percentage of the base.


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
    more: str  # This is what a rise means for the game, or in fairness a move away from 0.
    less: str


class Topic(NamedTuple):
    plainly: str  # This names the topic where there is no room to explain it.
    explanation: str
    chief_measures: tuple[str, ...] = ()  # The first of these that changes speaks for the topic.


TOPICS = {
    "fairness": Topic("fairness", "whether each seat, and each place in the order, wins as often"),
    "length": Topic("length", "how long a game takes", ("minutes", "unfinished")),
    "skill": Topic("skill", "how much good play pays"),
    "agency": Topic("choices", "how often a player has a choice", ("choices", "forced_share")),
    "drama": Topic("drama", "how often a game turns", ("captures", "comebacks")),
    "hope": Topic("the losers' hope", "how long the losers keep a chance"),
}

_WEAK_PLAY = ("harder on weak play", "easier on weak play")
_LENGTH, _FAIRNESS = ("longer games", "shorter games"), ("less fair", "fairer")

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
    "unfinished": Measure(
        "length", RATE, "unfinished games", "more unfinished games", "fewer unfinished games"
    ),
    "skill_edge": Measure("skill", EDGE, "edge over simple play", "more skill", "less skill"),
    "strong_wins": Measure("skill", RATE, "wins against weak play", *_WEAK_PLAY),
    "games_to_tell": Measure("skill", AMOUNT, "games to beat weak play clearly", *reversed(_WEAK_PLAY)),
    "choices": Measure("agency", AMOUNT, "choices for a player", "more choices", "fewer choices"),
    "no_move_share": Measure(
        "agency", SHARE, "throws with no move", "more wasted throws", "fewer wasted throws"
    ),
    "forced_share": Measure(
        "agency", SHARE, "moves that are forced", "more forced moves", "fewer forced moves"
    ),
    "longest_wait": Measure(
        "agency",
        AMOUNT,
        "longest yard wait, in turns",
        "longer waits in the yard",
        "shorter waits in the yard",
    ),
    "captures": Measure("drama", AMOUNT, "captures in a game", "more captures", "fewer captures"),
    "lead_changes": Measure("drama", AMOUNT, "changes of lead", "more lead changes", "fewer lead changes"),
    "comebacks": Measure("drama", RATE, "last at halfway wins", "more comebacks", "fewer comebacks"),
    "hopeless_share": Measure(
        "hope", RATE, "losers without hope", "less hope for the losers", "more hope for the losers"
    ),
    "decided_at": Measure(
        "hope", RATE, "as good as decided at", "games decided later", "games decided sooner"
    ),
}
# These are the columns of a table of modes, with their headings.
HEADINGS = {
    "minutes": "Minutes",
    "throws": "Throws",
    "squares": "Squares walked",
    "first_edge": "First's edge, pts",
    "largest_edge": "Largest edge, pts",
    "skill": "Skill, pts",
    "choices": "Choices",
    "captures": "Captures",
    "comebacks": "Comebacks",
    "hopeless_share": "Without hope",
    "decided_at": "Decided at",
}
SHORT_NAMES = {"order_1_edge": "first_edge", "skill_edge": "skill"}
# Each figure of a mode has the unit and the words of this measure.
FIGURES = {SHORT_NAMES.get(name, name): name for name in MEASURES}
HOPE_WORDS = (
    "losers spend {hopeless_share} of a game with next to no chance, and it is as good as decided after "
    "{decided_at} of its throws."
)
# These sentences depend on how a folder was measured.
_TERMS = {
    "origin": "",
    "skill_player": "It did best of the few built-in players that were tried.",
    "no_hope": "Hope was not measured: that takes the learned player, which plays if the rules are few or "
    "the option confirm is given.",
}


class Fairness(StrEnum):
    FAIR = "fair"
    UNFAIR = "unfair"


def meaning(row: Row) -> str:
    """Say what a difference does to the game, such as "longer games"."""
    measure = MEASURES[row["measure"]]
    value, base_value = row["value"], row["base_value"]
    if row["measure"] == "skill_edge" and not row.get("had_contenders", row["player"] == LEARNED):
        # The player had no contenders, so its edge also shows how well the rules happen to suit it.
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


def scale_of(row: Row) -> tuple[float, str]:
    """Return the factor and the unit that show a difference: per cent for an amount, and else points."""
    if MEASURES[row["measure"]].unit != AMOUNT:
        return 100, " pts"
    return (100 / row["base_value"], "%") if row["base_value"] else (1, "")


def change(row: Row) -> str:
    """Write a change as "+7.8% ±0.3", or as "+21.0% (+9.5 to +84.0)" if its interval is lopsided."""
    scale, unit = scale_of(row)
    # Per cent of the base takes the base for exact, which misleads for a change as large as the base.
    if unit == "%" and (row["difference"] > row["base_value"] or row["difference_low"] < -row["base_value"]):
        scale, unit = 1, ""
    return _with_any_margin(row, "difference", decimals=1, scale=scale, unit=unit, signed=True)


def players_range(row: Row) -> str:
    """Write the range of the changes that the players found, such as "+0.1 to +5.0 pts", if there is one."""
    if math.isnan(row["difference_least"]):
        return ""
    scale, unit = scale_of(row)
    return f"{scale * row['difference_least']:+z.1f} to {scale * row['difference_most']:+z.1f}{unit}"


def figure_text(row: Row, name: str) -> str:
    """Write a mode's figure with its margin, such as "8.1 ±0.1"."""
    if name not in row:
        return UNDEFINED
    return _with_any_margin(row, name, **_style(FIGURES[name], row[name]))


def _with_any_margin(row: Row, name: str, **style: Any) -> str:
    words = with_margin(row, name, **style)
    return f"{words} ±?" if words != UNDEFINED and interval(row, name) == UNDEFINED else words


def fairness_words(mode: Row, subject: str = "the mode itself") -> str:
    opening = {
        Fairness.FAIR: f"{capitalised(subject)} is fair",
        Fairness.UNFAIR: f"{capitalised(subject)} is unfair",
        Verdict.DEPENDS: f"Whether {subject} is fair depends on the players",
        Verdict.NOT_KNOWN: f"Whether {subject} is fair is not known yet",
    }[mode["fairness"]]
    edge = figure_text(mode, "largest_edge").replace("+", "")
    return f"{opening}: its largest edge, of a seat or a place in the order, is {edge} pts."


def figure_words(name: str) -> str:
    return "skill" if name == "skill" else MEASURES[FIGURES[name]].words


def figure_columns(names: Iterable[str], headings: Mapping[str, str] = HEADINGS) -> dict[str, Column]:
    """Make the columns of a table of modes. An older folder may lack some of them."""
    return {
        headings.get(name) or capitalised(figure_words(name)): optional(name, partial(figure_text, name=name))
        for name in names
    }


def terms_in(tables: Tables) -> dict[str, str]:
    """A migration gives a folder the words that are true of it, in place of today's."""
    return _TERMS | (dict(tables["terms"].to_numpy()) if "terms" in tables else {})


def origin_findings(tables: Tables) -> list[Lead]:
    """An older folder opens by saying how it was measured, since that bears on every figure."""
    origin = terms_in(tables)["origin"]
    return [Lead("What was measured", [origin])] if origin else []
