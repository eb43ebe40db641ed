"""A set of rules by itself, not against another: its figures, and whether it is fair."""

import math
from collections.abc import Mapping, Sequence

from ludosim.arena.result import MatchResult
from ludosim.stats.intervals import UNDEFINED, Estimate
from ludosim.studies.balance.measures import edges
from ludosim.studies.balance.wording import SHORT_NAMES, Fairness, Verdict


def mode_figures(
    estimates: Mapping[str, Estimate], self_play: MatchResult, tail: float
) -> dict[str, Estimate]:
    """By the names of FIGURES. `estimates` are what `measure` gives."""
    named = {SHORT_NAMES.get(name, name): estimate for name, estimate in estimates.items()}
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
