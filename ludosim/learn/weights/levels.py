"""Difficulty levels: weights, with a share of random moves, that win a given share of their games.

One number, the strength, orders them. At 1 the weights play as they are; towards 0 ever more moves are
random; below 0 weights that play to lose take over, and towards -1 the random moves die out again.
Above what the weights can win, the search plays, with a strength from 0 to 1 at each depth.
"""

import math
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import NamedTuple

from scipy.optimize import brentq

from ludosim.agents.builtin.expectimax import DEFAULT_DEPTH
from ludosim.arena.result import MatchResult
from ludosim.learn.options import LadderOptions
from ludosim.learn.weights.candidates import Candidate, Opponents, Searcher, derived_seeds, measured_rate
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.progress import OnProgress, no_progress
from ludosim.report.wording import percent
from ludosim.stats.intervals import Estimate

_MOST_GAMES_WITH_SEARCH = 20_000  # unless the user asks for more
_STRENGTH_DECIMALS = 3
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


class Level(NamedTuple):
    """If the target is out of reach, the candidate is the one that comes nearest."""

    target: float
    in_reach: bool
    plays_to_lose: bool
    candidate: Candidate | Searcher
    result: MatchResult  # on dice that the search never saw


def find_levels(
    opponents: Opponents,
    weights: Mapping[str, float],
    options: LadderOptions,
    seed: int,
    on_progress: OnProgress = no_progress,
) -> list[Level]:
    if len(opponents.matchups) > 1:
        raise InputError("a ladder is for one line-up; give `against` once, or once for each other seat")
    (search_seed,) = derived_seeds(seed, 1)
    played = cache(partial(_play, opponents, weights, options.games))

    def search_rate(setting: _Setting) -> Estimate:
        rate = measured_rate(played(setting, search_seed))
        if math.isnan(rate.value):
            raise InputError("no game had a winner, so there is no win rate to aim at; raise `max_rolls`")
        return rate

    levels: list[Level] = []
    for target in options.targets:
        on_progress(len(levels), len(options.targets), f"Looking for {percent(target, 1)}")
        setting, in_reach = _setting_for(target, search_rate, DEFAULT_DEPTH[opponents.rules.dice])
        candidate, result = setting.candidate(weights), played(setting, seed)
        levels.append(Level(target, in_reach, setting.strength < 0, candidate, result))
    return levels


class _Setting(NamedTuple):
    strength: float
    depth: int = 0  # of the search, or 0 for the weights

    def candidate(self, weights: Mapping[str, float]) -> Candidate | Searcher:
        epsilon = round(1 - abs(self.strength), _STRENGTH_DECIMALS)
        if self.depth:
            return Searcher(self.depth, epsilon)
        return Candidate(_LOSING_WEIGHTS if self.strength < 0 else weights, epsilon)


def _play(
    opponents: Opponents, weights: Mapping[str, float], games: int | None, setting: _Setting, seed: int
) -> MatchResult:
    usual = min(opponents.final_games, _MOST_GAMES_WITH_SEARCH) if setting.depth else opponents.final_games
    return opponents.play([setting.candidate(weights)], games or usual, seed)[0][0]


def _setting_for(
    target: float, rate_at: Callable[[_Setting], Estimate], deepest: int
) -> tuple[_Setting, bool]:
    """The cheapest setting that meets the target, or else the nearest; and whether it meets it."""
    misses = []
    for depth in range(deepest + 1):
        setting, in_reach = _setting_at_depth(target, rate_at, depth, is_last=depth == deepest)
        if in_reach or rate_at(setting).value > target:
            return setting, in_reach
        misses.append(setting)
    return max(misses, key=lambda setting: rate_at(setting).value), False


def _setting_at_depth(
    target: float, rate_at: Callable[[_Setting], Estimate], depth: int, is_last: bool
) -> tuple[_Setting, bool]:
    def excess(strength: float) -> float:
        return rate_at(_Setting(round(strength, _STRENGTH_DECIMALS), depth)).value - target

    ends = [_STRONGEST, _WEAKEST] if excess(0) <= 0 else [_WEAKEST, _STRONGEST]
    if depth:
        ends.remove(_WEAKEST)
    for end in ends:
        if excess(0) * excess(end) <= 0:
            strength = brentq(excess, 0, end, xtol=10**-_STRENGTH_DECIMALS)
            return _Setting(round(strength, _STRENGTH_DECIMALS), depth), True
    nearest = _Setting(min(sorted([0, *ends]), key=lambda strength: abs(excess(strength))), depth)
    rate = rate_at(nearest)
    is_within_noise = abs(rate.value - target) <= rate.high - rate.low  # a miss that the dice explain is none
    return nearest, is_within_noise and (depth == 0 or is_last)  # or else the next depth may meet it
