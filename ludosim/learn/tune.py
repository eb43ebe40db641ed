"""`ludosim.tune`: fitting the heuristic's weights by CMA-ES."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ludosim.agents.fitting.search import UNITS, features_worth_fitting
from ludosim.arena.options import given_or_drawn
from ludosim.arena.result import MatchResult
from ludosim.features.move_features import idle_features
from ludosim.learn.candidates import (
    Candidate,
    Opponents,
    derived_seeds,
    lineup_words,
    measured_rate,
    seed_and_games,
    starting_weights,
    warnings_of,
    win_rate_comment,
)
from ludosim.learn.command_line import made_by
from ludosim.learn.options import TUNED_FILE, TuneOptions
from ludosim.loop.policy import WEIGHT_UNITS
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import OnProgress, progress_bar
from ludosim.plumbing.storage import explaining_write_errors, reserved, write_whole
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Paragraph, Part, Table, WhereSaved
from ludosim.report.result import Result
from ludosim.report.wording import percent, rate_with_interval
from ludosim.stats.intervals import Estimate

_GAMES, _GAMES_IF_SLOW = 10_000, 200  # for each candidate
_FIRST_STEP = 0.1
_SHARE_AVERAGED = 0.3  # the last generations are averaged, since the search's centre jitters with the dice


class _Matchup(NamedTuple):
    lineup: str
    rules: dict[str, Any]
    start: dict[str, float]  # the win rate and its bounds
    tuned: dict[str, float]

    @classmethod
    def of(cls, before: MatchResult, after: MatchResult) -> Self:
        return cls(lineup_words(after), dict(after.rules), measured_rate(before), measured_rate(after))


@dataclass(frozen=True, repr=False, eq=False)
class TuningResult(Result):
    """What `ludosim.tune` returns.

    - `path` is the weights file, which can be named as an agent.
    - `weights` has the fitted weights, by feature.
    - `improved` is False if no weights clearly beat the start. The starting weights are then kept.
    - `win_rates` has two rows for each `lineup`, whose `weights` are "start" and "tuned", with `win_rate` and
      its 95% interval, `win_rate_low` to `win_rate_high`. The search never saw the dice of these games.
    - `seed` is the seed, given or drawn.
    - `warnings` says what a reader of the figures must know.
    """

    path: Path
    weights: dict[str, float]
    win_rates: pd.DataFrame
    seed: int
    warnings: tuple[str, ...]
    improved: bool
    _matchups: list[_Matchup]
    _games: int

    def _parts(self) -> Iterator[Part]:
        yield seed_and_games(self.seed, self._games)
        figures: dict[str, Column] = {
            "Start wins (95%)": lambda row: rate_with_interval(row.start),
            "Tuned wins (95%)": lambda row: rate_with_interval(row.tuned),
        }
        yield Table(self._matchups, {"Line-up": lambda row: row.lineup}, figures)
        if not self.improved:
            yield Paragraph(
                "The search found no weights that clearly beat its start, so the file has the starting "
                "weights. More games can find a smaller gain, and more final games can show one."
            )
        yield WhereSaved(f"Wrote {self.path}")

    def _json(self) -> dict[str, Any]:
        return {
            "tables": [row._asdict() for row in self._matchups],
            "weights": self.weights,
            "improved": self.improved,
            "file": str(self.path),
            "warnings": self.warnings,
            "games": self._games,
            "seed": self.seed,
            "versions": versions(),
        }


@public_function(TuneOptions)
def tune(options: TuneOptions) -> TuningResult:
    """Fit the heuristic's weights to rules and opponents by CMA-ES, and write a weights file.

    Each opponent is given as in `match`. `players` and `features` may be lists, and a feature a `Feature`.

        tuned = ludosim.tune(against="random", rules="parchis", generations=10, seed=1)
        ludosim.match([tuned.path, "random"], "parchis")
    """
    opponents, out = Opponents.of(options, options.players or ()), Path(options.out)
    start = starting_weights(opponents.rules, options.start, options.jobs)
    path = out if out.suffix.lower() == ".toml" else out / TUNED_FILE
    with reserved([path], options.force):
        seed, games = given_or_drawn(options.seed), options.final_games or opponents.final_games
        with progress_bar() as on_progress:
            weights = _search(opponents, start, options, seed, on_progress)
            on_progress(options.generations, options.generations + 1, "Measuring on fresh dice")
            before, after = opponents.play([Candidate(start), Candidate(weights)], games, seed)
        if not (improved := _is_a_clear_gain(before, after)):
            weights, after = start, before
        comments = [made_by("tune", replace(options, seed=seed)), *map(win_rate_comment, after)]
        with explaining_write_errors(path):
            write_whole(path, Candidate(weights).as_file(comments))
    results = {f"Before tuning, {lineup_words(result)}": result for result in before}
    results |= {f"After tuning, {lineup_words(result)}": result for result in after}
    warn_caller(warnings := warnings_of(results))
    matchups, games = list(map(_Matchup.of, before, after)), before[0].stats["games"]
    return TuningResult(path, weights, _win_rates(matchups), seed, warnings, improved, matchups, games)


def _win_rates(matchups: Sequence[_Matchup]) -> pd.DataFrame:
    return pd.DataFrame(
        {"lineup": row.lineup, "weights": name, **rate}
        for row in matchups
        for name, rate in (("start", row.start), ("tuned", row.tuned))
    )


def _win_rate(result: MatchResult) -> Estimate:
    """The search counts a game with no winner as lost for the candidate, so that stalling never pays."""
    return result._first_entrys_wins.extremes()[0]


def _is_a_clear_gain(before: Sequence[MatchResult], after: Sequence[MatchResult]) -> bool:
    """Say whether the line-ups together show a clear gain, and none of them shows a clear loss."""
    rates = [(_win_rate(old), _win_rate(new)) for old, new in zip(before, after, strict=True)]
    gains = [new.value - old.value for old, new in rates]
    margins = [math.hypot(new.value - new.low, old.high - old.value) for old, new in rates]
    has_a_loss = any(gain < -margin for gain, margin in zip(gains, margins, strict=True))
    return sum(gains) > math.hypot(*margins) and not has_a_loss


def _search(
    opponents: Opponents, start: Mapping[str, float], options: TuneOptions, seed: int, on_progress: OnProgress
) -> dict[str, float]:
    """All the candidates of a generation play on the same dice."""
    from cmaes import CMA  # cmaes imports scipy.stats, which would hold up every command's start

    names = _features_to_fit(opponents, options)
    start = _normalised(start)

    def weights_at(point: NDArray[Any]) -> dict[str, float]:
        return _normalised(
            start | {name: size * UNITS[name] for name, size in zip(names, point, strict=True)}
        )

    games = options.games or (_GAMES_IF_SLOW if opponents.is_slow else _GAMES)
    games_per_matchup = -(-games // len(opponents.matchups))
    search_seed, *dice_seeds = derived_seeds(seed, options.generations + 1)
    centres = [np.array([start.get(name, 0) / UNITS[name] for name in names])]
    search = CMA(centres[0], _FIRST_STEP, seed=search_seed % 2**32, population_size=options.population)
    for generation, dice in enumerate(dice_seeds, 1):
        points = [search.ask() for _ in range(options.population)]
        results = opponents.play([Candidate(weights_at(point)) for point in points], games_per_matchup, dice)
        rates = [np.mean([_win_rate(each).value for each in own]) for own in results]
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


def _normalised(weights: Mapping[str, float]) -> dict[str, float]:
    """Scale the largest weight to one unit, since only ratios matter, and round as the engine rounds."""
    largest = max((abs(weight) / UNITS[name] for name, weight in weights.items()), default=0) or 1
    return {name: round(weight / largest * WEIGHT_UNITS) / WEIGHT_UNITS for name, weight in weights.items()}
