"""`ludosim.ladder`: difficulty levels that win a given share of their games.

One number, the strength, orders the levels. At 1 the weights play as they are; towards 0 ever more moves are
random; below 0 weights that play to lose take over, and towards -1 the random moves die out again.
Above what the weights can win, the search plays, with a strength from 0 to 1 at each depth.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from scipy.optimize import brentq

from ludosim.agents.builtin.expectimax import DEFAULT_DEPTH
from ludosim.arena.options import given_or_drawn
from ludosim.arena.result import MatchResult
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
from ludosim.learn.options import LadderOptions
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import OnProgress, progress_bar
from ludosim.plumbing.storage import explaining_write_errors, reserved, write_together
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Heading, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import Row, number, percent, rate_with_interval
from ludosim.rules.rules import Rules
from ludosim.stats.intervals import Estimate

_MOST_GAMES_WITH_SEARCH = 20_000  # unless the user asks for more
_STRENGTH_DECIMALS = 3
_WEAKEST, _STRONGEST = -1.0, 1.0

# These weights spread out, walk into danger and spare the rivals. Good weights negated would not do: they
# keep pieces in the yard and race with one, which is as strong as random play.
_LOSING_WEIGHTS = {
    "enters": 50,
    "progress": -1,
    "reaches_home": -50,
    "capture": -100,
    "risk_before": -1,
    "safe_after": -25,
    "risk_after": 1,
}


@dataclass(frozen=True, repr=False, eq=False)
class LadderResult(Result):
    """What `ludosim.ladder` returns.

    - `paths` has the file of each target that is in reach, by target. Each can be named as an agent.
    - `levels` has a row for each `target`, the lowest first: whether it is `in_reach`, whether the level
      `plays_to_lose`, the `depth` of its search (0 for weights), its share of random moves `epsilon`, its
      `win_rate` with the 95% interval `win_rate_low` to `win_rate_high` in so many fresh `games`, and its
      `file`. A target that is out of reach has the figures of the nearest level.
    - `seed` is the seed, given or drawn.
    - `warnings` says what a reader of the figures must know, such as a target that is out of reach.
    """

    paths: dict[float, Path]
    levels: pd.DataFrame
    seed: int
    warnings: tuple[str, ...]
    _lineup: str
    _rules: Rules

    def _parts(self) -> Iterator[Part]:
        games, *other_games = self.levels["games"].unique()
        yield Heading(self._lineup)
        yield seed_and_games(self.seed, games)
        yield from (f"A level that searches had {games:,} games" for games in other_games)
        names: dict[str, Column] = {
            "File": lambda row: row["file"] if row["in_reach"] else "out of reach",
            "Plays": _how_it_plays,
        }
        figures: dict[str, Column] = {
            "Epsilon": lambda row: number(row["epsilon"], 3),
            "Target": lambda row: percent(row["target"]),
            "Wins (95%)": rate_with_interval,
        }
        yield Table(self.levels, names, figures)

    def _json(self) -> dict[str, Any]:
        levels = self.levels.to_dict("records")
        return {
            "levels": levels,
            "lineup": self._lineup,
            "rules": dict(self._rules),
            "warnings": self.warnings,
            "games": levels[0]["games"],
            "seed": self.seed,
            "versions": versions(),
        }


def _how_it_plays(level: Row) -> str:
    if level["depth"]:
        return f"search, depth {level['depth']}"
    return "to lose" if level["plays_to_lose"] else "to win"


@public_function(LadderOptions)
def ladder(options: LadderOptions) -> LadderResult:
    """Make difficulty levels: files that can be named as agents, and win given shares of their games.

    Each opponent is given as in `match`.

        made = ludosim.ladder(against="random", targets=[0.3, 0.5, 0.7], seed=1)
        ludosim.match([made.paths[0.5], "random"])
    """
    opponents, out = Opponents.of(options), Path(options.out)
    weights = starting_weights(opponents.rules, options.start, options.jobs)
    paths = {target: out / f"level-{100 * target:02g}.toml" for target in options.targets}
    with reserved(paths.values(), options.force):
        seed = given_or_drawn(options.seed)
        with progress_bar() as on_progress:
            levels = _find_levels(opponents, weights, options, seed, on_progress)
        command = made_by("ladder", replace(options, seed=seed))
        files = {paths[level.target]: level.as_file(command) for level in levels if level.in_reach}
        with explaining_write_errors(out):
            write_together(files)
            for path in set(paths.values()) - files.keys():
                path.unlink(missing_ok=True)  # an earlier ladder's file would pass for a level of this one
    written = {target: path for target, path in paths.items() if path in files}
    table = pd.DataFrame(level.as_row(paths[level.target]) for level in levels)
    warn_caller(warnings := _warnings(levels))
    return LadderResult(
        written, table, seed, warnings, lineup_words(levels[0].result), levels[0].result.rules
    )


class _Level(NamedTuple):
    target: float
    in_reach: bool  # if the target is out of reach, the candidate is the one that comes nearest
    candidate: Candidate
    result: MatchResult  # on dice that the search never saw

    def as_file(self, command: str) -> bytes:
        return self.candidate.as_file([command, win_rate_comment(self.result)])

    def as_row(self, path: Path) -> dict[str, Any]:
        return {
            "target": self.target,
            "in_reach": self.in_reach,
            "plays_to_lose": self.candidate.weights is _LOSING_WEIGHTS,
            "depth": self.candidate.depth,
            "epsilon": self.candidate.epsilon,
            **measured_rate(self.result),
            "games": self.result.stats["games"],
            "file": str(path) if self.in_reach else None,
        }


def _warnings(levels: Sequence[_Level]) -> tuple[str, ...]:
    of_matches = warnings_of({f"Level {percent(level.target)}": level.result for level in levels})
    return of_matches + tuple(
        f"{percent(level.target)} is out of reach, so it has no file: "
        f"the nearest level wins {rate_with_interval(measured_rate(level.result))}."
        for level in levels
        if not level.in_reach
    )


class _Setting(NamedTuple):
    strength: float
    depth: int  # of the search, or 0 for the weights

    def candidate(self, weights: Mapping[str, float]) -> Candidate:
        epsilon = round(1 - abs(self.strength), _STRENGTH_DECIMALS)
        return Candidate(_LOSING_WEIGHTS if self.strength < 0 else weights, epsilon, self.depth)


def _find_levels(
    opponents: Opponents,
    weights: Mapping[str, float],
    options: LadderOptions,
    seed: int,
    on_progress: OnProgress,
) -> list[_Level]:
    if len(opponents.matchups) > 1:
        raise InputError("a ladder is for one line-up; give `against` once, or once for each other seat")
    (search_seed,) = derived_seeds(seed, 1)

    @cache
    def played(setting: _Setting, dice: int) -> MatchResult:
        usual = (
            min(opponents.final_games, _MOST_GAMES_WITH_SEARCH) if setting.depth else opponents.final_games
        )
        return opponents.play([setting.candidate(weights)], options.games or usual, dice)[0][0]

    def search_rate(setting: _Setting) -> Estimate:
        rate = Estimate(*measured_rate(played(setting, search_seed)).values())
        if math.isnan(rate.value):
            raise InputError("no game had a winner, so there is no win rate to aim at; raise `max_rolls`")
        return rate

    levels: list[_Level] = []
    for target in options.targets:
        on_progress(len(levels), len(options.targets), f"Looking for {percent(target, 1)}")
        setting, in_reach = _setting_for(target, search_rate, DEFAULT_DEPTH[opponents.rules.dice])
        levels.append(_Level(target, in_reach, setting.candidate(weights), played(setting, seed)))
    return levels


def _setting_for(
    target: float, rate_at: Callable[[_Setting], Estimate], deepest: int
) -> tuple[_Setting, bool]:
    """Return the cheapest setting that meets the target, or else the nearest, and whether it meets it."""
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
    is_within_noise = abs(rate.value - target) <= rate.high - rate.low  # the dice alone explain such a miss
    return nearest, is_within_noise and (depth == 0 or is_last)  # a deeper search may meet the target
