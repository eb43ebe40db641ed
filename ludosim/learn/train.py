"""`ludosim.train`: the stages of an evaluator's training, its checkpoints and its learning curve."""

import json
import math
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from matplotlib.ticker import EngFormatter, PercentFormatter

from ludosim.agents.builtin.expectimax import TrainedExpectimax
from ludosim.agents.evaluator.evaluator import Evaluator, read_arrays
from ludosim.agents.evaluator.network import Layers
from ludosim.agents.evaluator.older_formats import OLDER_SHAPES, widened
from ludosim.agents.self_play.layers import fresh_layers, in_floats, with_every_unit_alive
from ludosim.agents.self_play.learner import Learner, falling_rate
from ludosim.arena.executor import Executor
from ludosim.arena.match import plan_match, play_matches
from ludosim.arena.options import MatchOptions, draw_seed
from ludosim.learn.candidates import measured_rate
from ludosim.learn.command_line import made_by
from ludosim.learn.options import TrainOptions
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.interrupts import noting_on_interrupt
from ludosim.plumbing.notices import log
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import OnProgress, no_progress, progress_bar
from ludosim.plumbing.storage import (
    explaining_write_errors,
    is_unused,
    locked_folder,
    write_together,
    write_whole,
)
from ludosim.report.canvas import GREY, WIDTH, Plot
from ludosim.report.formats import as_csv
from ludosim.report.parts import Part, WhereSaved
from ludosim.report.result import Result
from ludosim.report.wording import percent, rate_with_interval
from ludosim.rules.rules import as_rules, read_rules

CHECKPOINT_FORMAT = 3  # An older format holds a smaller network, which is widened.
CHECKPOINT = "checkpoint.npz"
_STAGES = (
    10  # each stage has an equal share of the games, and ends with a point of the curve and a checkpoint
)
_MOST_CURVE_GAMES = 4000
_POOL_GAMES, _LAMBDA_256THS = 2048, 128

Snapshots = list[tuple[Evaluator, int]]  # each evaluator comes with the number of games that it has learned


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
        yield WhereSaved(
            f"Wrote {self.path} and the learning curve. Name that file as an agent to play with it."
        )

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
    with open_training(options) as training:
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
                out / "curve.png": _curve_as_png(curve, str(rules)),
            }
        )
    return TrainingResult(path, curve, used["seed"], {"rules": dict(rules), **used})


@dataclass
class Training:
    """A run of training in a folder. If it goes on from a checkpoint, it comes to the same evaluator."""

    folder: Path
    options: TrainOptions
    learner: Learner
    curve: list[dict[str, float]]
    start_hash: str

    def run(self, on_progress: OnProgress = no_progress, jobs: int = 1) -> Evaluator:
        if jobs == 1:
            while self.learner.games < self.options.games:
                self._end_stage(self._learn_a_stage(on_progress, None), self.learner)
            return self.learner.evaluator()
        with ThreadPoolExecutor(2) as threads:  # one thread helps to learn, and one ends the stage before
            ending = threads.submit(lambda: None)
            while self.learner.games < self.options.games:
                snapshots = self._learn_a_stage(on_progress, threads)
                ending.result()
                ending = threads.submit(self._end_stage, snapshots, self.learner.copy())
            ending.result()
        return self.learner.evaluator()

    def _end_stage(self, snapshots: Snapshots, learner: Learner) -> None:
        self.curve += [self._measure(evaluator, games) for evaluator, games in snapshots]
        self._save(learner)

    def _learn_a_stage(self, on_progress: OnProgress, threads: ThreadPoolExecutor | None) -> Snapshots:
        """Return a snapshot for each stage that has ended, since one round of games can end several."""
        total, stage = self.options.games, self._stages_done() + 1
        last_two = deque([self.learner.evaluator()], maxlen=2)

        def ends_the_stage(evaluator: Evaluator) -> bool:
            last_two.append(evaluator)
            on_progress(self.learner.games, total, self._progress_text())
            return self._stages_done() >= stage

        self.learner.learn(self._rate, ends_the_stage, threads)
        previous, evaluator = last_two
        # The network learns only after a round's games, so earlier stages ended with the previous evaluator.
        earlier = [
            (previous, math.ceil(each * total / _STAGES)) for each in range(stage, self._stages_done())
        ]
        return [*earlier, (evaluator, self.learner.games)]

    def _rate(self) -> float:
        return falling_rate(self.options.rate, self.learner.games / self.options.games)

    def _stages_done(self) -> int:
        return min(self.learner.games * _STAGES // self.options.games, _STAGES)

    def _progress_text(self) -> str:
        games = f"{self.learner.games:,} games"
        if not self.curve:
            return games
        return f"{games}; wins {percent(self.curve[-1]['win_rate'], 1)} against heuristic"

    def _measure(self, evaluator: Evaluator, games_played: int) -> dict[str, float]:
        """Play the evaluator alone against `heuristic`, on dice that training never sees."""
        agents = [TrainedExpectimax(depth=1, evaluator=evaluator), "heuristic"]
        games = min(max(self.options.games // (5 * _STAGES), 100), _MOST_CURVE_GAMES)
        planned = plan_match(MatchOptions(agents, self.learner.rules, games, self.learner.seed))
        (result,) = play_matches([planned], Executor(jobs=1))
        even_rate = float(result.standings["even_rate"][0])
        return {"games": games_played, **measured_rate(result), "even_rate": even_rate}

    def options_used(self) -> dict[str, Any]:
        """The seed here is the one in use, which may have been drawn or come from the checkpoint."""
        return {"games": self.options.games, "rate": self.options.rate, "seed": self.learner.seed}

    def _settings(self) -> dict[str, Any]:
        """Return all that decides the outcome. A checkpoint is taken up only if its settings are these."""
        rules = str(self.learner.rules)
        return {"format": CHECKPOINT_FORMAT, "rules": rules, "start": self.start_hash, **self.options_used()}

    def _save(self, learner: Learner) -> None:
        about = {
            "recipe": self._settings(),
            "rounds": learner.rounds,
            "games": learner.games,
            "curve": self.curve,
        }
        arrays = {"pool": learner.pool, "ages": learner.ages, **learner.layers._asdict()}
        np.savez(file := BytesIO(), about=json.dumps(about), **arrays)
        write_whole(self.folder / CHECKPOINT, file.getvalue())

    def resume(self) -> None:
        path = self.folder / CHECKPOINT
        with located(path):
            saved = read_arrays(path)
            if not {"about", "pool", "ages", *Layers._fields} <= saved.keys():
                raise InputError("it is not a checkpoint of `ludosim train`; choose another `out`")
            about = json.loads(str(saved["about"]))
            if self.options.seed is None:
                self.learner.seed = about["recipe"]["seed"]
            respelled = about["recipe"] | {"rules": str(read_rules(about["recipe"]["rules"]))}
            if respelled not in (
                self._settings() | {"format": each} for each in (*OLDER_SHAPES, CHECKPOINT_FORMAT)
            ):
                raise InputError(f"it is that of another training, {about['recipe']}; choose another `out`")
        stored = widened(Layers(*(saved[name] for name in Layers._fields)))
        layers = with_every_unit_alive(stored, self.learner.seed)
        progress = {"pool": saved["pool"].astype(self.learner.pool.dtype), "ages": saved["ages"]}
        self.learner = replace(
            self.learner, layers=layers, rounds=about["rounds"], games=about["games"], **progress
        )
        self.curve = about["curve"]


@contextmanager
def open_training(options: TrainOptions) -> Iterator[Training]:
    """The folder is locked against other trainings until the block ends."""
    rules, folder = as_rules(options.rules), Path(options.out)
    start = Evaluator.read(Path(options.start)) if options.start else None
    seed = draw_seed() if options.seed is None else options.seed
    if start:
        start.check_suits(rules)
    layers = with_every_unit_alive(in_floats(start.layers), seed) if start else fresh_layers(seed)
    learner = Learner.start(rules, seed, layers, _POOL_GAMES, _LAMBDA_256THS)
    training = Training(folder, options, learner, [], start.sha256 if start else "")
    with explaining_write_errors(folder, "Any checkpoint is kept."):
        if not ((folder / CHECKPOINT).exists() or is_unused(folder, CHECKPOINT)):
            raise InputError(f"{folder} holds other files; choose another `out`")
        with locked_folder(folder):
            if (folder / CHECKPOINT).exists():
                training.resume()
            yield training


def _curve_as_png(curve: pd.DataFrame, title: str) -> bytes:
    figure = Plot(figsize=(WIDTH, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="games of self-play", ylabel="win rate against heuristic")
    axes.set_title(title, fontsize="medium", wrap=True)
    (line,) = axes.plot(curve["games"], curve["win_rate"], "o-", label="the evaluator alone")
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
