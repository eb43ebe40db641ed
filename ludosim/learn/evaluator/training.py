"""Training an evaluator: the schedule, the checkpoints and the learning curve."""

import io
import json
import math
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from ludosim.agents.builtin.expectimax import TrainedExpectimax
from ludosim.agents.evaluator.evaluator import Evaluator, read_arrays
from ludosim.agents.evaluator.format_1 import widened
from ludosim.agents.evaluator.network import Layers
from ludosim.agents.self_play.layers import fresh_layers, in_floats, with_every_unit_alive
from ludosim.agents.self_play.learner import Learner, falling_rate
from ludosim.arena.executor import Executor
from ludosim.arena.match import plan_match, play_matches
from ludosim.arena.options import MatchOptions
from ludosim.learn.options import TrainOptions
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.progress import OnProgress, no_progress
from ludosim.plumbing.storage import explaining_write_errors, is_unused, locked_folder, write_whole
from ludosim.report.wording import percent
from ludosim.rules.rules import Rules, read_rules

CHECKPOINT_FORMAT = 2  # format 1 holds a narrower network, which is widened
CHECKPOINT = "checkpoint.npz"
_STAGES = 10  # equal shares of the games; each ends with a point of the curve and a checkpoint
_MOST_CURVE_GAMES = 4000
_POOL_GAMES, _LAMBDA_256THS = 2048, 128

Points = list[tuple[Evaluator, int]]  # each with the games that it has learned


class CurvePoint(TypedDict):
    games: int
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    even_rate: float


@dataclass
class Training:
    """A run of training in a folder. It goes on from the folder's checkpoint, to the same end."""

    folder: Path
    options: TrainOptions
    learner: Learner
    curve: list[CurvePoint]
    start_hash: str

    def run(self, on_progress: OnProgress = no_progress, jobs: int = 1) -> Evaluator:
        if jobs == 1:
            while self.learner.games < self.options.games:
                self._end_stage(self._learn_a_stage(on_progress, None), self.learner)
            return self.learner.evaluator()
        with ThreadPoolExecutor(2) as threads:  # one learns beside this one, and one ends the stage before
            ending = threads.submit(lambda: None)
            while self.learner.games < self.options.games:
                points = self._learn_a_stage(on_progress, threads)
                ending.result()
                ending = threads.submit(self._end_stage, points, self.learner.copy())
            ending.result()
        return self.learner.evaluator()

    def _end_stage(self, points: Points, learner: Learner) -> None:
        self.curve += [self._measure(evaluator, games) for evaluator, games in points]
        self._save(learner)

    def _learn_a_stage(self, on_progress: OnProgress, threads: ThreadPoolExecutor | None) -> Points:
        """Returns a point for each stage that has ended, since a round can end several."""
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

    def _measure(self, evaluator: Evaluator, games_played: int) -> CurvePoint:
        """The evaluator alone against `heuristic`, on dice that training never sees."""
        agents = [TrainedExpectimax(depth=1, evaluator=evaluator), "heuristic"]
        games = min(max(self.options.games // (5 * _STAGES), 100), _MOST_CURVE_GAMES)
        planned = plan_match(MatchOptions(agents, self.learner.rules, games, self.learner.seed))
        (result,) = play_matches([planned], Executor(jobs=1))
        row = result.standings.iloc[0]
        return CurvePoint(
            games=games_played,
            win_rate=float(row["win_rate"]),
            win_rate_low=float(row["win_rate_low"]),
            win_rate_high=float(row["win_rate_high"]),
            even_rate=float(row["even_rate"]),
        )

    def options_used(self) -> dict[str, Any]:
        """With the seed, which may have been drawn or come from the checkpoint."""
        return {"games": self.options.games, "rate": self.options.rate, "seed": self.learner.seed}

    def _settings(self) -> dict[str, Any]:
        """All that decides the outcome."""
        rules = str(self.learner.rules)
        return {"format": CHECKPOINT_FORMAT, "rules": rules, "start": self.start_hash, **self.options_used()}

    def _save(self, learner: Learner) -> None:
        file = io.BytesIO()
        about = {
            "recipe": self._settings(),
            "rounds": learner.rounds,
            "games": learner.games,
            "curve": self.curve,
        }
        np.savez(
            file, about=json.dumps(about), pool=learner.pool, ages=learner.ages, **learner.layers._asdict()
        )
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
            if respelled not in (self._settings(), self._settings() | {"format": 1}):
                raise InputError(f"it is that of another training, {about['recipe']}; choose another `out`")
        stored = widened(Layers(*(saved[name] for name in Layers._fields)))
        layers = with_every_unit_alive(stored, self.learner.seed)
        progress = {"pool": saved["pool"].astype(self.learner.pool.dtype), "ages": saved["ages"]}
        self.learner = replace(
            self.learner, layers=layers, rounds=about["rounds"], games=about["games"], **progress
        )
        self.curve = about["curve"]


@contextmanager
def open_training(
    rules: Rules, options: TrainOptions, drawn_seed: int, start: Evaluator | None, folder: Path
) -> Iterator[Training]:
    """The folder is locked against other trainings until the block ends."""
    seed = drawn_seed if options.seed is None else options.seed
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
