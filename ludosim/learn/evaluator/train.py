"""`ludosim.train`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.arena.options import draw_seed
from ludosim.learn.command_line import made_by
from ludosim.learn.evaluator.curve_plot import learning_curve_png
from ludosim.learn.evaluator.training import open_training
from ludosim.learn.options import TrainOptions
from ludosim.plumbing.interrupts import noting_on_interrupt
from ludosim.plumbing.notices import log
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import write_together
from ludosim.report.formats import as_csv
from ludosim.report.parts import Part
from ludosim.report.result import Result
from ludosim.report.wording import percent, rate_with_interval
from ludosim.rules.rules import as_rules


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


@public_function(TrainOptions)
@noting_on_interrupt("Give the same command again to go on from the last checkpoint.")
def train(options: TrainOptions) -> TrainingResult:
    """Train an evaluator for expectimax by self-play with TD(lambda).

    The folder gets evaluator.npz, curve.csv, curve.png and checkpoint.npz. After an interruption, the same
    call goes on from the last checkpoint.

        rules = ludosim.Rules(players=2, pieces=2)
        trained = ludosim.train(rules=rules, games=50_000, seed=1)
        ludosim.match([trained.path, "heuristic"], rules)
    """
    rules, out = as_rules(options.rules), Path(options.out)
    first_evaluator = Evaluator.read(Path(options.start)) if options.start else None
    with open_training(rules, options, draw_seed(), first_evaluator, out) as training:
        used = training.options_used()
        if options.seed is None:
            log.info("The seed is %s.", used["seed"])
        with progress_bar() as on_progress:
            evaluator = training.run(on_progress, options.jobs or joblib.cpu_count())
        command = made_by("train", replace(options, seed=used["seed"]))
        path, curve = out / "evaluator.npz", pd.DataFrame(training.curve)
        write_together(
            {
                path: replace(evaluator, command=command).to_bytes(),
                out / "curve.csv": as_csv(curve).encode(),
                out / "curve.png": learning_curve_png(curve, str(rules)),
            }
        )
    return TrainingResult(path, curve, used["seed"], {"rules": dict(rules), **used})
