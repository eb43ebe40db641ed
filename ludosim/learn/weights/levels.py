"""Difficulty levels: weights, with a share of random moves, that win a given share of their games.

One number, the strength, orders them. At 1 the weights play as they are; towards 0 ever more moves are
random; below 0 weights that play to lose take over, and towards -1 the random moves die out again.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator
from scipy.optimize import brentq

from ludosim.arena.result import MatchResult
from ludosim.errors import InputError
from ludosim.inputs import share
from ludosim.learn.weights.candidates import Candidate, Opponents, derived_seeds, measured_rate
from ludosim.learn.weights.options import SearchOptions, as_list
from ludosim.progress import OnProgress, no_progress
from ludosim.report.wording import percent
from ludosim.stats.intervals import Estimate

MAX_TARGETS = 100
_STRENGTH_DECIMALS = 3
_TARGET_DECIMALS = 4
_WEAKEST, _STRONGEST = -1.0, 1.0

# Spread out, walk into danger and spare the rivals. Good weights negated would not do: they keep pieces in
# the yard and race with one, which is as strong as random play.
_LOSING_WEIGHTS = {
    "enters": 50,
    "progress": -1,
    "reaches_home": -50,
    "capture": -100,
    "risk_before": -1,
    "safe_after": -25,
    "risk_after": 1,
}


def _target(given: object) -> float:
    with suppress(InputError):
        if 0 < (target := round(share(given, 0, 1), _TARGET_DECIMALS)) < 1:
            return target
    raise InputError(f"each must lie between 0 and 1, as in 0.3,0.5 or 30%,50%; not {given!r}")


def _target_list(given: object) -> tuple[float, ...]:
    targets = set(map(_target, as_list(given)))
    if not 1 <= len(targets) <= MAX_TARGETS:
        raise InputError(f"give from 1 to {MAX_TARGETS} win rates, such as 0.3,0.5,0.7")
    return tuple(sorted(targets))


class LadderOptions(SearchOptions):
    targets: Annotated[tuple[float, ...], BeforeValidator(_target_list)]


class Level(NamedTuple):
    """If the target is out of reach, the candidate is the one that comes nearest."""

    target: float
    in_reach: bool
    plays_to_lose: bool
    candidate: Candidate
    result: MatchResult  # on dice that the search never saw


def find_levels(
    opponents: Opponents,
    weights: Mapping[str, float],
    options: LadderOptions,
    on_progress: OnProgress = no_progress,
) -> list[Level]:
    if len(opponents.matchups) > 1:
        raise InputError("a ladder is for one line-up; give --against once, or once for each other seat")
    games, (search_seed,) = options.games or opponents.final_games, derived_seeds(options.seed, 1)

    @cache
    def played(strength: float, seed: int) -> MatchResult:
        return opponents.play([_candidate_at(weights, strength)], games, seed)[0][0]

    def search_rate(strength: float) -> Estimate:
        rate = measured_rate(played(strength, search_seed))
        if math.isnan(rate.value):
            raise InputError("no game had a winner, so there is no win rate to aim at; raise --max-rolls")
        return rate

    levels: list[Level] = []
    for target in options.targets:
        on_progress(len(levels), len(options.targets), f"Looking for {percent(target, 1)}")
        strength, in_reach = _strength_for(target, search_rate)
        candidate = _candidate_at(weights, strength)
        levels.append(Level(target, in_reach, strength < 0, candidate, played(strength, options.seed)))
    return levels


def _candidate_at(weights: Mapping[str, float], strength: float) -> Candidate:
    epsilon = round(1 - abs(strength), _STRENGTH_DECIMALS)
    return Candidate(_LOSING_WEIGHTS if strength < 0 else weights, epsilon)


def _strength_for(target: float, rate_at: Callable[[float], Estimate]) -> tuple[float, bool]:
    """The strength, and whether it meets the target."""

    def excess(strength: float) -> float:
        return rate_at(round(strength, _STRENGTH_DECIMALS)).value - target

    for end in (_STRONGEST, _WEAKEST) if excess(0) <= 0 else (_WEAKEST, _STRONGEST):
        if excess(0) * excess(end) <= 0:
            return round(brentq(excess, 0, end, xtol=10**-_STRENGTH_DECIMALS), _STRENGTH_DECIMALS), True
    nearest = min(_WEAKEST, 0, _STRONGEST, key=lambda strength: abs(excess(strength)))
    rate = rate_at(nearest)
    return nearest, abs(rate.value - target) <= rate.high - rate.low  # a miss that the dice explain is none
