"""`ludosim.tune`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict

import pandas as pd

from ludosim.arena.options import given_or_drawn
from ludosim.learn.command_line import made_by
from ludosim.learn.options import TUNED_FILE, TuneOptions
from ludosim.learn.weights.candidates import Candidate, Opponents, starting_weights
from ludosim.learn.weights.files import weights_file
from ludosim.learn.weights.tuning import (
    Tuned,
    fit_weights,
)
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
from ludosim.plumbing.storage import explaining_write_errors, reserved, write_whole
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Paragraph, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import rate_with_interval


class _Matchup(TypedDict):
    lineup: str
    rules: dict[str, Any]
    start: dict[str, float]  # the win rate and its bounds
    tuned: dict[str, float]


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
            "Start wins (95%)": lambda row: rate_with_interval(row["start"]),
            "Tuned wins (95%)": lambda row: rate_with_interval(row["tuned"]),
        }
        yield Table(self._matchups, {"Line-up": "lineup"}, figures)
        if not self.improved:
            yield Paragraph(
                "The search found no weights that clearly beat its start, so the file has the starting "
                "weights. More games can find a smaller gain, and more final games can show one."
            )
        yield f"Wrote {self.path}"

    def _json(self) -> dict[str, Any]:
        return {
            "tables": self._matchups,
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

    Each opponent is given as in `match`. `players` and `features` may be lists.

        tuned = ludosim.tune(against="random", rules="parchis", generations=10, seed=1)
        ludosim.match([tuned.path, "random"], "parchis")
    """
    opponents, out = Opponents.of(options, options.players or ()), Path(options.out)
    weights = starting_weights(opponents.rules, options.start, options.jobs)
    path = out if out.suffix.lower() == ".toml" else out / TUNED_FILE
    with reserved([path], options.force):
        seed = given_or_drawn(options.seed)
        with progress_bar() as on_progress:
            tuned = fit_weights(opponents, weights, options, seed, on_progress)
        comments = [made_by("tune", replace(options, seed=seed)), *map(win_rate_comment, tuned.after)]
        with explaining_write_errors(path):
            write_whole(path, weights_file(Candidate(tuned.weights), comments))
    result = _result(tuned, path, seed)
    warn_caller(result.warnings)
    return result


def _result(tuned: Tuned, path: Path, seed: int) -> TuningResult:
    matchups = [
        _Matchup(
            lineup=lineup_words(after),
            rules=dict(after.rules),
            start=named_rate(before),
            tuned=named_rate(after),
        )
        for before, after in zip(tuned.before, tuned.after, strict=True)
    ]
    win_rates = pd.DataFrame(
        {"lineup": row["lineup"], "weights": name, **rate}
        for row in matchups
        for name, rate in (("start", row["start"]), ("tuned", row["tuned"]))
    )
    results = {f"Before tuning, {lineup_words(result)}": result for result in tuned.before}
    results |= {f"After tuning, {lineup_words(result)}": result for result in tuned.after}
    games = tuned.before[0].stats["games"]
    return TuningResult(
        path, tuned.weights, win_rates, seed, warnings_of(results), tuned.improved, matchups, games
    )
