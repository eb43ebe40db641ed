"""Choosing the rules of thumb, and how much of the strong player's edge they keep."""

import math
from functools import lru_cache
from itertools import product

import numpy as np

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.builtin.rules_of_thumb import MOST_RULES, RULES_OF_THUMB, merits_of
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.danger import longest_throw
from ludosim.features.merits import first_choices
from ludosim.rules.rules import Rules
from ludosim.stats.intervals import UNDEFINED, Estimate, Trials
from ludosim.studies.guide.self_play import SelfPlay
from ludosim.studies.guide.text import shelters

_GAMES = 400
_SEED = 0  # the list depends on the rules alone, so a run can be extended with more games
_LEAST_HELP = 0.02  # a rule must cut the loss by this share to be worth remembering


@lru_cache(maxsize=16)
def choose_order(rules: Rules, player: AnyExpectimax) -> str:
    """Insert, one by one, the rule that most cuts the chances lost against the strong player's moves."""
    play = SelfPlay(rules, _GAMES // rules.dice**2, np.random.default_rng(_SEED), player)
    choices, rulebook = play.choices(), compiled_rules(play.rules)
    losses = choices.chances.max(axis=1, keepdims=True) - choices.chances

    def loss(order: list[str]) -> float:
        slots = first_choices(rulebook, merits_of(order, longest_throw(rules)), choices.positions)
        return float(losses[np.arange(len(slots)), slots].sum())

    names = _rules_worth_naming(rules)
    order: list[str] = []
    while len(order) < MOST_RULES:
        unused = [name for name in names if name not in order]
        best = min(
            ([*order[:at], name, *order[at:]] for name in unused for at in range(len(order) + 1)), key=loss
        )
        if loss(best) >= (1 - _LEAST_HELP) * loss(order):
            break
        order = best
    return "+".join(order) or "none"


def _rules_worth_naming(rules: Rules) -> list[str]:
    """Where there is no jump or no shelter, `capture`, `lane` and `wait` do the same in truer words."""
    needs = {"jump": rules.jumps, "shelter": shelters(rules), "stay": shelters(rules)}
    return [name for name in RULES_OF_THUMB if needs.get(name, True)]


def edge_kept(thumb: Trials, strong: Trials, even: float) -> Estimate:
    """The ratio of two independent edges, whoever would have won the games that had no winner."""
    cases = [_edge_ratio(*rates, even) for rates in product(thumb.extremes(), strong.extremes())]
    if UNDEFINED in (*cases, thumb.rate()):
        return UNDEFINED
    kept = (thumb.rate().value - even) / (strong.rate().value - even)
    return Estimate(kept, min(case.low for case in cases), max(case.high for case in cases))


def _edge_ratio(thumb: Estimate, strong: Estimate, even: float) -> Estimate:
    """Fieller's interval, from the longer side of each rate's. It needs the strong edge to be sure."""
    kept, whole = thumb.value - even, strong.value - even
    kept_margin, whole_margin = (max(rate - low, high - rate) for rate, low, high in (thumb, strong))
    if not whole > whole_margin:
        return UNDEFINED
    scale = whole**2 - whole_margin**2
    spread = math.sqrt(kept**2 * whole_margin**2 + kept_margin**2 * scale)
    return Estimate(kept / whole, (kept * whole - spread) / scale, (kept * whole + spread) / scale)
