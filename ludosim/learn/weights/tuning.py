"""Fitting the heuristic's weights by CMA-ES, on dice that all the candidates of a generation share."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.fitting.search import UNITS, features_worth_fitting
from ludosim.arena.result import MatchResult
from ludosim.features.move_features import idle_features
from ludosim.learn.options import TuneOptions
from ludosim.learn.weights.candidates import Candidate, Opponents, derived_seeds, win_rate
from ludosim.loop.policy import WEIGHT_UNITS
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.progress import OnProgress, no_progress
from ludosim.report.wording import percent

DEFAULT_GAMES, DEFAULT_GAMES_IF_SLOW = 10_000, 200

_FIRST_STEP = 0.1
_SHARE_AVERAGED = 0.3  # of the generations; the search's centre jitters with the dice


class Tuned(NamedTuple):
    """The results go by matchup, and are on dice that the search never saw."""

    weights: dict[str, float]
    before: list[MatchResult]
    after: list[MatchResult]
    improved: bool  # or else the weights are those of the start


def fit_weights(
    opponents: Opponents,
    start: Mapping[str, float],
    options: TuneOptions,
    seed: int,
    on_progress: OnProgress = no_progress,
) -> Tuned:
    """The weights that the search finds if they clearly beat the start, and else the start."""
    weights = _search(opponents, start, options, seed, on_progress)
    on_progress(options.generations, options.generations + 1, "Measuring on fresh dice")
    games = options.final_games or opponents.final_games
    before, after = opponents.play([Candidate(start), Candidate(weights)], games, seed)
    if _is_a_clear_gain(before, after):
        return Tuned(weights, before, after, improved=True)
    return Tuned(dict(start), before, before, improved=False)


def _is_a_clear_gain(before: Sequence[MatchResult], after: Sequence[MatchResult]) -> bool:
    """Over all the line-ups together, with a clear loss in none."""
    rates = [(win_rate(old), win_rate(new)) for old, new in zip(before, after, strict=True)]
    gains = [new.value - old.value for old, new in rates]
    margins = [math.hypot(new.value - new.low, old.high - old.value) for old, new in rates]
    has_a_loss = any(gain < -margin for gain, margin in zip(gains, margins, strict=True))
    return sum(gains) > math.hypot(*margins) and not has_a_loss


def _search(
    opponents: Opponents,
    start: Mapping[str, float],
    options: TuneOptions,
    seed: int,
    on_progress: OnProgress,
) -> dict[str, float]:
    from cmaes import CMA  # it imports scipy.stats, which would hold up every command's start

    names = _features_to_fit(opponents, options)
    start = normalised(start)

    def weights_at(point: NDArray[Any]) -> dict[str, float]:
        return normalised(start | {name: size * UNITS[name] for name, size in zip(names, point, strict=True)})

    games = options.games or (DEFAULT_GAMES_IF_SLOW if opponents.is_slow else DEFAULT_GAMES)
    games_per_matchup = -(-games // len(opponents.matchups))
    search_seed, *dice_seeds = derived_seeds(seed, options.generations + 1)
    centres = [np.array([start.get(name, 0) / UNITS[name] for name in names])]
    search = CMA(centres[0], _FIRST_STEP, seed=search_seed % 2**32, population_size=options.population)
    for generation, dice in enumerate(dice_seeds, 1):
        points = [search.ask() for _ in range(options.population)]
        results = opponents.play([Candidate(weights_at(point)) for point in points], games_per_matchup, dice)
        rates = [np.mean([win_rate(each).value for each in own]) for own in results]
        search.tell([(point, -rate) for point, rate in zip(points, rates, strict=True)])
        centres.append(search.mean.copy())
        words = f"Generation {generation}: candidates win {percent(float(np.mean(rates)), 1)}"
        on_progress(generation, options.generations + 1, words)
        if search.should_stop():
            break
    return weights_at(np.mean(centres[-1 - int(_SHARE_AVERAGED * search.generation) :], axis=0))


def _features_to_fit(opponents: Opponents, options: TuneOptions) -> Sequence[str]:
    idle = idle_features(opponents.rules)
    if options.features is None:
        return features_worth_fitting(opponents.rules)
    if useless := sorted(idle.intersection(options.features)):
        raise InputError(f"features: these rules leave nothing to fit in {', '.join(useless)}; leave it out")
    return list(options.features)


def normalised(weights: Mapping[str, float]) -> dict[str, float]:
    """Only ratios matter to play, so the largest weight is made one unit. Rounded as the engine rounds."""
    largest = max((abs(weight) / UNITS[name] for name, weight in weights.items()), default=0) or 1
    return {name: round(weight / largest * WEIGHT_UNITS) / WEIGHT_UNITS for name, weight in weights.items()}
