"""`ludosim.train`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.arena.match import MatchOptions, draw_seed
from ludosim.learn.command_line import made_by
from ludosim.learn.evaluator.curve_plot import learning_curve_png
from ludosim.learn.evaluator.training import DEFAULT_GAMES, DEFAULT_RATE, TrainingOptions, open_training
from ludosim.learn.file_options import FileOptions
from ludosim.plumbing.interrupts import noting_on_interrupt
from ludosim.plumbing.notices import log
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import write_together
from ludosim.report.formats import as_csv
from ludosim.report.parts import Part
from ludosim.report.result import Result
from ludosim.report.wording import percent, rate_with_interval
from ludosim.rules.rules import Rules, as_rules


@dataclass(frozen=True, repr=False, eq=False)
class TrainingResult(Result):
    """What `ludosim.train` returns.

    - `path` is the evaluator's file, which can be named as an agent.
    - `curve` is the learning curve, with a row for each tenth of the training. After so many `games`, the
      evaluator alone (at depth 1) had this `win_rate` against `heuristic`, with the 95% interval
      `win_rate_low` to `win_rate_high`. An equal player would win `even_rate`.
    - `seed` is the seed: given, drawn, or that of the checkpoint from which training went on.
    """

    path: Path
    curve: pd.DataFrame
    seed: int
    _settings: dict[str, Any]  # the rules and the options that were used
    warnings = ()

    def _parts(self) -> Iterator[Part]:
        last = self.curve.to_dict("records")[-1]
        even = percent(last["even_rate"], 0)
        yield f"Alone it wins {rate_with_interval(last)} against heuristic; {even} is even."
        yield f"Wrote {self.path} and the learning curve. Name that file as an agent to play with it."

    def _json(self) -> dict[str, Any]:
        return {"evaluator": str(self.path), "curve": self.curve.to_dict("records"), **self._settings}


@noting_on_interrupt("Give the same command again to go on from the last checkpoint.")
def train(
    *,
    rules: Rules | str = "classic",
    games: int = DEFAULT_GAMES,
    start: Path | str | None = None,
    rate: float = DEFAULT_RATE,
    seed: int | None = None,
    out: Path | str = "trained",
    jobs: int | None = None,
) -> TrainingResult:
    """Train an evaluator for expectimax by self-play with TD(lambda).

    After an interruption, the same call goes on from the last checkpoint.

    - `rules` is a `Rules` or a preset's name.
    - `games` is the number of games of self-play.
    - `start` is an evaluator's file to start from. By default training starts from random weights.
    - `rate` is the first learning rate, which falls as training goes on.
    - `seed` is drawn if none is given.
    - `out` is the folder for evaluator.npz, curve.csv, curve.png and checkpoint.npz. It must be new or empty,
      or hold the checkpoint of this same training.
    - `jobs` is the number of cores, of which it can use two. The result is the same for any.

    Example:

        rules = ludosim.Rules(players=2, pieces=2)
        trained = ludosim.train(rules=rules, games=50_000, seed=1)
        ludosim.match([trained.path, "heuristic"], rules)
    """
    rules, options = as_rules(rules), TrainingOptions(games=games, rate=rate, seed=seed)
    files, cores = FileOptions.of(start, out), MatchOptions(jobs=jobs).jobs or joblib.cpu_count()
    first_evaluator = Evaluator.read(files.start) if files.start else None
    with open_training(rules, options, draw_seed(), first_evaluator, files.out) as training:
        used = training.options_used()
        if seed is None:
            log.info("The seed is %s.", used["seed"])
        with progress_bar() as on_progress:
            evaluator = training.run(on_progress, cores)
        command = made_by("train", rules, {"start": files.start, **used})
        path, curve = files.out / "evaluator.npz", pd.DataFrame(training.curve)
        write_together(
            {
                path: replace(evaluator, command=command).to_bytes(),
                files.out / "curve.csv": as_csv(curve).encode(),
                files.out / "curve.png": learning_curve_png(curve, str(rules)),
            }
        )
    return TrainingResult(path, curve, used["seed"], {"rules": dict(rules), **used})
