"""`ludosim.tune`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

import pandas as pd

from ludosim.arena.fixture import DEFAULT_MAX_ROLLS
from ludosim.learn.command_line import made_by
from ludosim.learn.file_options import FileOptions
from ludosim.learn.weights.candidates import Candidate, Opponents, starting_weights
from ludosim.learn.weights.files import weights_file
from ludosim.learn.weights.options import as_list
from ludosim.learn.weights.tuning import (
    DEFAULT_GENERATIONS,
    DEFAULT_POPULATION,
    Tuned,
    TuningOptions,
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
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import explaining_write_errors, reserved, write_whole
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Paragraph, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import rate_with_interval
from ludosim.rules.rules import Rules, as_rules

_FILE_NAME = "tuned.toml"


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


def tune(
    *,
    against: Any = "heuristic",
    rules: Rules | str = "classic",
    players: Iterable[int] | int | str | None = None,
    start: Path | str | None = None,
    features: Iterable[object] | str | None = None,
    games: int | None = None,
    generations: int = DEFAULT_GENERATIONS,
    population: int = DEFAULT_POPULATION,
    final_games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    device: str = "auto",
    max_rolls: int = DEFAULT_MAX_ROLLS,
    out: Path | str = _FILE_NAME,
    force: bool = False,
) -> TuningResult:
    """Fit the heuristic's weights to rules and opponents by CMA-ES, and write a weights file.

    - `against` is an opponent, or a list of them, which fill the other seats in turn. Each is given as in
      `match`.
    - `rules` is a `Rules` or a preset's name.
    - `players` lists numbers of players, such as `[2, 4]`, to fit one set of weights to them all.
    - `start` is the weights file to start from. By default they are those that `heuristic` plays by.
    - `features` lists the only features to fit, by name or as `Feature`s.
    - `games` is the number of games for each candidate: 10,000, or 200 if the opponents are slow.
    - `generations` is the number of rounds of the search, and `population` the candidates in each.
    - `final_games` is the number of fresh games for each reported figure: 200,000, or 4,000 if the opponents
      are slow.
    - `seed` is drawn if none is given. The same seed gives the same file for any `jobs`.
    - `jobs` is the number of cores: all by default, but one if an opponent is a Python object, since other
      processes would play with copies of it.
    - `device` is "auto", "cpu" or "gpu", as in `match`.
    - `max_rolls` is the number of throws after which a game is unfinished.
    - `out` is the .toml file to write, or a folder for tuned.toml. Only `force` replaces a file that exists.

    Example:

        tuned = ludosim.tune(against="random", rules="parchis", generations=10, seed=1)
        ludosim.match([tuned.path, "random"], "parchis")
    """
    options = TuningOptions.of(
        features=features,
        games=games,
        generations=generations,
        population=population,
        final_games=final_games,
        seed=seed,
        jobs=jobs,
        device=device,
        max_rolls=max_rolls,
    )
    rules, files = as_rules(rules), FileOptions.of(start, out, force)
    counts = [] if players is None else as_list(players)
    opponents = Opponents.of(against, rules, counts, options.jobs, options.max_rolls, options.device)
    weights = starting_weights(rules, files.start, options.jobs)
    path = files.out if files.out.suffix.lower() == ".toml" else files.out / _FILE_NAME
    flags = {"players": tuple(counts) or None, "start": files.start, **options.flags()}
    with reserved([path], files.force):
        with progress_bar() as on_progress:
            tuned = fit_weights(opponents, weights, options, on_progress)
        comments = [made_by("tune", rules, flags, against), *map(win_rate_comment, tuned.after)]
        with explaining_write_errors(path):
            write_whole(path, weights_file(Candidate(tuned.weights), comments))
    result = _result(tuned, path, options.seed)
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
