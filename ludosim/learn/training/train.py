"""`ludosim.train`: its result, and the files that it writes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.ticker import EngFormatter, PercentFormatter

from ludosim.agents.evaluator.response import Response
from ludosim.arena.result_warnings import result_warnings
from ludosim.learn.command_line import made_by
from ludosim.learn.options import TrainOptions
from ludosim.learn.training.gains import measured_gains
from ludosim.learn.training.stages import open_training
from ludosim.plumbing.interrupts import noting_on_interrupt
from ludosim.plumbing.notices import log, warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import (
    write_together,
)
from ludosim.report.canvas import GREY, WIDTH, Plot
from ludosim.report.formats import as_csv
from ludosim.report.labels import fitted_labels, text_style
from ludosim.report.parts import Column, Paragraph, Part, Table, WhereSaved
from ludosim.report.result import Result
from ludosim.report.wording import percent, rate_with_interval, with_interval
from ludosim.rules.rules import as_rules

_HEIGHT = 3.6  # inches


@dataclass(frozen=True, repr=False, eq=False)
class TrainingResult(Result):
    """What `ludosim.train` returns.

    - `path` is the evaluator's file, which can be named as an agent.
    - `curve` is the learning curve, with a row for each tenth of the training. After so many `games`, the
      evaluator alone (at depth 1) had this `win_rate` against `heuristic`, or against the agent in `against`,
      with the 95% interval `win_rate_low` to `win_rate_high`. An equal player would win `even_rate`.
    - `seed` is the seed: given, drawn, or that of the checkpoint from which training went on.
    - `gains` is None without `against`. Otherwise it has a row for `depth` 1 and for the default depth. In so
      many `games` against that agent, the response had this `win_rate`, and `expectimax` on the same dice
      had `expectimax_win_rate`. `gain` is the difference. Each has 95% bounds, such as `gain_low`.
    """

    path: Path
    curve: pd.DataFrame
    seed: int
    _settings: dict[str, Any]  # the rules and the options that were used
    gains: pd.DataFrame | None
    warnings: tuple[str, ...]
    _rival: str

    def _parts(self) -> Iterator[Part]:
        last = self.curve.to_dict("records")[-1]
        even = percent(last["even_rate"], 0)
        if self.gains is None:
            yield f"Alone it wins {rate_with_interval(last)} against {self._rival}; {even} is even."
        else:
            yield from self._gain_parts(self.gains)
        yield WhereSaved(
            f"Wrote {self.path} and the learning curve. Name that file as an agent to play with it."
        )

    def _gain_parts(self, gains: pd.DataFrame) -> Iterator[Part]:
        figures: dict[str, Column] = {
            "The response wins": rate_with_interval,
            "expectimax wins": partial(rate_with_interval, name="expectimax_win_rate"),
            "Gain in points": partial(with_interval, name="gain", scale=100, signed=True),
        }
        yield Table(gains, {"Depth": "depth"}, {"Games": "games"} | figures, title=f"Against {self._rival}")
        is_clear = (gains["gain_low"] > 0).any()
        verdict = (
            "A still better one may exist." if is_clear else "No clear gain was found, but one may exist."
        )
        yield Paragraph(
            f"Both played on the same dice, which training never saw. The intervals are 95%. {verdict}"
        )

    def _json(self) -> dict[str, Any]:
        files = {"evaluator": str(self.path), "curve": self.curve.to_dict("records")}
        gains = {} if self.gains is None else {"against": self._rival, "gains": self.gains.to_dict("records")}
        return files | gains | {"warnings": self.warnings} | self._settings


@public_function(TrainOptions)
@noting_on_interrupt("Give the same command again to go on from the last checkpoint.")
def train(options: TrainOptions) -> TrainingResult:
    """Train an evaluator for expectimax by self-play with TD(lambda), or a best response to one agent.

    The folder gets evaluator.npz, curve.csv, curve.png and checkpoint.npz. After an interruption, the same
    call goes on from the last checkpoint.

        rules = ludosim.Rules(players=2, pieces=2)
        trained = ludosim.train(rules=rules, games=50_000, seed=1)
        ludosim.match([trained.path, "heuristic"], rules)
    """
    rules, out = as_rules(options.rules), Path(options.out)
    with open_training(options) as training:
        used = training.options_used()
        if options.seed is None:
            log.info("The seed is %s.", used["seed"])
        rival, gains, warnings = training.rival, None, tuple[str, ...]()
        jobs = training.jobs()
        with progress_bar() as on_progress:
            evaluator = training.run(on_progress, jobs)
        command = made_by("train", replace(options, seed=used["seed"]))
        path, curve = out / "evaluator.npz", pd.DataFrame(training.curve)
        write_together(
            {
                path: replace(evaluator, command=command).to_bytes(),
                out / "curve.csv": as_csv(curve).encode(),
                out / "curve.png": _curve_as_png(curve, str(rules), rival.label),
            }
        )
    if isinstance(evaluator, Response):
        with progress_bar() as on_progress:
            gains, results = measured_gains(evaluator, rival, options.games, used["seed"], jobs, on_progress)
        warn_caller(warnings := tuple(result_warnings(each._figures for each in results)))
    settings = {"rules": dict(rules), **used}
    return TrainingResult(path, curve, used["seed"], settings, gains, warnings, rival.label)


def _curve_as_png(curve: pd.DataFrame, title: str, rival: str) -> bytes:
    figure = Plot(figsize=(WIDTH, _HEIGHT), layout="constrained")
    axes = figure.add_subplot(xlabel="games of training")
    (label,) = fitted_labels([f"win rate against {rival}"], _HEIGHT - 1, for_browser=False)
    axes.set_ylabel(label, **text_style([label], for_browser=False))
    axes.set_title(title, fontsize="medium", wrap=True)
    (line,) = axes.plot(curve["games"], curve["win_rate"], "o-", label="at depth 1")
    band = curve["games"], curve["win_rate_low"], curve["win_rate_high"]
    axes.fill_between(*band, color=line.get_color(), alpha=0.2, linewidth=0, label="95% interval")
    axes.axhline(curve["even_rate"].iloc[0], color=GREY, linestyle="--", linewidth=0.9, label="even")
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(png := BytesIO(), format="png", dpi=130)
    return png.getvalue()
