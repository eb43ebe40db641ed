"""`ludosim.ladder`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ludosim.arena.options import given_or_drawn
from ludosim.learn.command_line import made_by
from ludosim.learn.options import LadderOptions
from ludosim.learn.weights.candidates import Opponents, Searcher, starting_weights
from ludosim.learn.weights.files import weights_file
from ludosim.learn.weights.levels import Level, find_levels
from ludosim.learn.weights.wording import (
    lineup_words,
    named_rate,
    seed_and_games,
    warnings_of,
    win_rate_comment,
)
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import explaining_write_errors, reserved, write_together
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Heading, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import Row, number, percent, rate_with_interval
from ludosim.rules.rules import Rules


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
            levels = find_levels(opponents, weights, options, seed, on_progress)
        with explaining_write_errors(out):
            _write_levels(levels, paths, made_by("ladder", replace(options, seed=seed)))
    result = _result(levels, paths, seed)
    warn_caller(result.warnings)
    return result


def _result(levels: Sequence[Level], paths: Mapping[float, Path], seed: int) -> LadderResult:
    written = {level.target: paths[level.target] for level in levels if level.in_reach}
    table = pd.DataFrame(
        {
            "target": level.target,
            "in_reach": level.in_reach,
            "plays_to_lose": level.plays_to_lose,
            "depth": level.candidate.depth if isinstance(level.candidate, Searcher) else 0,
            "epsilon": level.candidate.epsilon,
            **named_rate(level.result),
            "games": level.result.stats["games"],
            "file": str(paths[level.target]) if level.in_reach else None,
        }
        for level in levels
    )
    warnings = warnings_of({f"Level {percent(level.target)}": level.result for level in levels})
    warnings += tuple(
        f"{percent(level.target)} is out of reach, so it has no file: "
        f"the nearest level wins {rate_with_interval(named_rate(level.result))}."
        for level in levels
        if not level.in_reach
    )
    first = levels[0].result
    return LadderResult(written, table, seed, warnings, lineup_words(first), first.rules)


def _write_levels(levels: Sequence[Level], paths: Mapping[float, Path], command: str) -> None:
    files = {
        paths[level.target]: weights_file(level.candidate, [command, win_rate_comment(level.result)])
        for level in levels
        if level.in_reach
    }
    write_together(files)
    for path in set(paths.values()) - files.keys():
        path.unlink(missing_ok=True)  # an earlier ladder's would pass for this one's
