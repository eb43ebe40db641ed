"""Choosing the rules of thumb, and how much of the strong player's edge they keep."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ludosim.agents.builtin.rules_of_thumb import MOST_RULES, RULES_OF_THUMB, first_choices, merits
from ludosim.rules.rules import Rules
from ludosim.stats.intervals import UNDEFINED, Estimate
from ludosim.studies.guide.self_play import SelfPlay

_GAMES = 400
_SEED = 0  # the list depends on the rules alone, so a run can be extended with more games
_LEAST_HELP = 0.02  # a rule must cut the loss by this share to be worth remembering


@lru_cache(maxsize=16)
def choose_order(rules: Rules) -> str:
    """Insert, one by one, the rule that most cuts the chances lost against the strong player's moves."""
    choices = SelfPlay(rules, _GAMES // rules.dice**2, np.random.default_rng(_SEED)).choices()
    merit = merits(RULES_OF_THUMB, choices.features)
    losses = choices.chances.max(axis=1, keepdims=True) - choices.chances

    def loss(order: list[str]) -> float:
        slots = first_choices(map(merit.__getitem__, order), choices.targets, choices.features)
        return float(losses[np.arange(len(slots)), slots].sum())

    order: list[str] = []
    while len(order) < MOST_RULES:
        unused = [name for name in merit if name not in order]
        best = min(
            ([*order[:at], name, *order[at:]] for name in unused for at in range(len(order) + 1)), key=loss
        )
        if loss(best) >= (1 - _LEAST_HELP) * loss(order):
            break
        order = best
    return "+".join(order) or "none"


def edge_kept(thumb: Mapping[Any, Any], strong: Mapping[Any, Any]) -> Estimate:
    """The ratio of two independent edges, with Fieller's interval. It needs the strong one to be sure."""
    (kept, kept_margin), (whole, whole_margin) = map(_edge, (thumb, strong))
    if not whole > whole_margin:
        return UNDEFINED
    scale = whole**2 - whole_margin**2
    spread = math.sqrt(kept**2 * whole_margin**2 + kept_margin**2 * scale)
    return Estimate(kept / whole, (kept * whole - spread) / scale, (kept * whole + spread) / scale)


def _edge(standing: Mapping[Any, Any]) -> tuple[float, float]:
    margin = (standing["win_rate_high"] - standing["win_rate_low"]) / 2
    return standing["win_rate"] - standing["even_rate"], margin
