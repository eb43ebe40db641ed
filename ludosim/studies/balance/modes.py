"""A set of rules by itself, not against another: its figures, and whether it is fair."""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import partial

from ludosim.arena.result import MatchResult
from ludosim.report.page_tables import Cell
from ludosim.report.wording import UNDEFINED as NO_TEXT
from ludosim.report.wording import Row
from ludosim.stats.intervals import UNDEFINED, Estimate
from ludosim.studies.balance.measures import edges
from ludosim.studies.balance.wording import MEASURES, Verdict, figure_with_margin

# The columns of a table of modes, with their headings.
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
# In a balance study the edge may be that of one player, which can be far below the skill of the mode.
PLAYERS_HEADINGS = HEADINGS | {"skill": "Edge over simple play, pts"}
_SHORT_NAMES = {"order_1_edge": "first_edge", "skill_edge": "skill"}
# Every figure of a mode, with the name of the measure that has its unit.
FIGURES = {_SHORT_NAMES.get(name, name): name for name in MEASURES}


class Fairness(StrEnum):
    FAIR = "fair"
    UNFAIR = "unfair"


def mode_figures(
    estimates: Mapping[str, Estimate], self_play: MatchResult, tail: float
) -> dict[str, Estimate]:
    """By the names of FIGURES. `estimates` are what `measure` gives."""
    named = {_SHORT_NAMES.get(name, name): estimate for name, estimate in estimates.items()}
    return named | {"largest_edge": largest_edge(self_play, tail)}


def largest_edge(self_play: MatchResult, tail: float) -> Estimate:
    """How far from an even share the most favoured, or least favoured, seat or place in the order is."""
    found = [edge for _, edge in edges(self_play, tail / (2 * self_play.rules.players))]
    if any(math.isnan(edge.value) for edge in found):
        return UNDEFINED
    return Estimate(
        max(abs(edge.value) for edge in found),
        max(max(edge.low, -edge.high, 0) for edge in found),
        max(max(edge.high, -edge.low) for edge in found),
    )


def fairness(self_plays: Sequence[MatchResult], threshold: float, tail: float) -> str:
    """By the first of these players, unless another finds the opposite."""
    first, *others = (_fairness(largest_edge(each, tail), threshold) for each in self_plays)
    return Verdict.DEPENDS.value if {first, *others} >= set(Fairness) else first


def _fairness(largest: Estimate, threshold: float) -> str:
    if largest.high <= threshold:
        return Fairness.FAIR.value
    return Fairness.UNFAIR.value if largest.low > threshold else Verdict.NOT_KNOWN.value


def figure_text(row: Row, name: str) -> str:
    """Such as "8.1 ±0.1"."""
    return figure_with_margin(row, name, FIGURES[name]) if name in row else NO_TEXT


def fairness_words(mode: Row) -> str:
    opening = {
        Fairness.FAIR: "The mode itself is fair",
        Fairness.UNFAIR: "The mode itself is unfair",
        Verdict.DEPENDS: "Whether the mode itself is fair depends on the players",
        Verdict.NOT_KNOWN: "Whether the mode itself is fair is not known yet",
    }[mode["fairness"]]
    edge = figure_text(mode, "largest_edge").replace("+", "")
    return f"{opening}: its largest edge, of a seat or a place in the order, is {edge} pts."


def figure_cells(*names: str, headings: Mapping[str, str] = HEADINGS) -> dict[str, tuple[str, Cell]]:
    """The `optional` columns of a PageTable."""
    return {headings[name]: (name, partial(figure_text, name=name)) for name in names}
