"""The stages of a training, with its checkpoints and its learning curve."""

import json
import math
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.evaluator.evaluator import Evaluator, read_arrays
from ludosim.agents.evaluator.network import Layers
from ludosim.agents.evaluator.older_formats import OLDER_SHAPES, widened
from ludosim.agents.evaluator.response import Response
from ludosim.agents.loading.entries import Entry, load_entry
from ludosim.agents.self_play.layers import fresh_layers, in_floats, with_every_unit_alive
from ludosim.agents.self_play.learner import Learner, Method, falling_rate
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, play_matches
from ludosim.arena.options import draw_seed
from ludosim.learn.candidates import measured_rate
from ludosim.learn.options import TrainOptions
from ludosim.learn.training.gains import match_against, player_of
from ludosim.learn.training.responding import ResponseLearner, for_each_view
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.notices import log
from ludosim.plumbing.progress import OnProgress, no_progress
from ludosim.plumbing.storage import (
    explaining_write_errors,
    is_unused,
    locked_folder,
    write_whole,
)
from ludosim.report.wording import counted, listed, percent
from ludosim.rules.rules import Rules, as_rules, read_rules

CHECKPOINT_FORMAT = 4  # An older format holds a smaller network, which is widened.
CHECKPOINT = "checkpoint.npz"
_STAGES = 10  # each has an equal share of the games, and ends with a point of the curve and a checkpoint
_MOST_CURVE_GAMES, _TELLING_GAMES = 4000, 20
# Judging every throw that could have come pays only with one die.
_WITH_ONE_DIE = Method(pool_games=2048, lambda_256ths=160, takes_out_luck=True, first_layer_gain=128)
_WITH_MORE_DICE = Method(pool_games=2048, lambda_256ths=128, takes_out_luck=False, first_layer_gain=8)

Learned = Evaluator | Response
AnyLearner = Learner | ResponseLearner
Snapshots = list[tuple[Learned, int]]  # each evaluator comes with the number of games that it has learned


@dataclass
class Training:
    """A run of training in a folder. If it goes on from a checkpoint, it comes to the same evaluator."""

    folder: Path
    options: TrainOptions
    learner: AnyLearner
    rival: Entry  # the curve measures against it: `heuristic`, or the bot that a response is for
    curve: list[dict[str, float]]
    start_hash: str

    def jobs(self) -> int:
        """An object must be asked on the caller's thread, and a large model by one thread at a time."""
        is_alone = isinstance(self.learner, ResponseLearner) and self.learner.bot.plays_one_at_a_time
        return 1 if is_alone else self.options.jobs or joblib.cpu_count()

    def run(self, on_progress: OnProgress = no_progress, jobs: int = 1) -> Learned:
        if jobs == 1:
            while self.learner.games < self.options.games:
                self._end_stage(self._learn_a_stage(on_progress, None), self.learner)
            return self.learner.finished()
        with ThreadPoolExecutor(2) as threads:  # one thread helps to learn, and one ends the stage before
            ending = threads.submit(lambda: None)
            while self.learner.games < self.options.games:
                snapshots = self._learn_a_stage(on_progress, threads)
                ending.result()
                ending = threads.submit(self._end_stage, snapshots, self.learner.copy())
            ending.result()
        return self.learner.finished()

    def _end_stage(self, snapshots: Snapshots, learner: AnyLearner) -> None:
        self.curve += [self._measure(evaluator, games) for evaluator, games in snapshots]
        self._save(learner)

    def _learn_a_stage(self, on_progress: OnProgress, threads: ThreadPoolExecutor | None) -> Snapshots:
        """Return a snapshot for each stage that has ended, since one round of games can end several."""
        total, stage = self.options.games, self._stages_done() + 1
        last_two = deque[Learned]([self.learner.evaluator()], maxlen=2)

        def ends_the_stage(evaluator: Learned) -> bool:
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
        return f"{games}; wins {percent(self.curve[-1]['win_rate'], 1)} against {self.rival.label}"

    def _measure(self, evaluator: Learned, games_played: int) -> dict[str, float]:
        """Play the evaluator alone against the rival, on dice that training never sees."""
        games = min(max(self.options.games // (5 * _STAGES), 100), _MOST_CURVE_GAMES)
        planned = match_against(
            player_of(evaluator, 1), self.rival, self.learner.rules, games, self.learner.seed
        )
        (result,) = play_matches([planned], Executor(jobs=1))
        even_rate = float(result.standings["even_rate"][0])
        return {"games": games_played, **measured_rate(result), "even_rate": even_rate}

    def options_used(self) -> dict[str, Any]:
        """The seed here is the one in use, which may have been drawn or come from the checkpoint."""
        return {"games": self.options.games, "rate": self.options.rate, "seed": self.learner.seed}

    def _settings(self) -> dict[str, Any]:
        """Return all that decides the outcome. A checkpoint is taken up only if its settings are these."""
        rules = self.learner.rules
        settings = {"format": CHECKPOINT_FORMAT, "rules": str(rules), "start": self.start_hash}
        if self.options.against is not None:
            settings["against"] = self._rivals_play
        return settings | self.options_used()

    @cached_property
    def _rivals_play(self) -> str:
        """Tell bots apart by some of their games, since two objects of one class have the same name."""
        rules = self.learner.rules
        fixture = Fixture(rules, Lineup.of((self.rival,), rules), seed=0)
        (result,) = play_matches([Match(fixture, _TELLING_GAMES)], Executor(jobs=1))
        return f"{self.rival.agent.identity(rules)}, {result.stats['signature']}"

    def _save(self, learner: AnyLearner) -> None:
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
            if respelled["format"] in OLDER_SHAPES:
                respelled["format"] = CHECKPOINT_FORMAT
            own = self._settings()
            if differing := [name for name in own | respelled if own.get(name) != respelled.get(name)]:
                raise InputError(
                    f"it is that of another training, which differs in {listed(differing)}; "
                    "choose another `out`"
                )
        layers = Layers(*(saved[name] for name in Layers._fields))
        if about["recipe"]["format"] in OLDER_SHAPES:
            layers = with_every_unit_alive(widened(layers), self.learner.seed)
        progress = {"pool": saved["pool"].astype(self.learner.pool.dtype), "ages": saved["ages"]}
        self.learner = replace(
            self.learner, layers=layers, rounds=about["rounds"], games=about["games"], **progress
        )
        self.curve = about["curve"]
        log.info("Going on from the checkpoint after %s.", counted(about["games"], "game"))


def _new_learner(options: TrainOptions, rules: Rules, start: Evaluator | None, rival: Entry) -> AnyLearner:
    seed = draw_seed() if options.seed is None else options.seed
    method = _WITH_ONE_DIE if rules.dice == 1 else _WITH_MORE_DICE
    if options.against is None:
        layers = with_every_unit_alive(in_floats(start.layers), seed) if start else fresh_layers(seed)
        return Learner.start(rules, seed, layers, method)
    to_the_win = rules.replace(play_on=False)
    bot = Fixture(to_the_win, Lineup.of((rival,), to_the_win), seed)
    layers = for_each_view(rules, in_floats((start or Expectimax().evaluator_for(rules)).layers))
    return ResponseLearner.start(rules, seed, layers, method, bot=bot)


@contextmanager
def open_training(options: TrainOptions) -> Iterator[Training]:
    """The folder is locked against other trainings until the block ends."""
    rules, folder = as_rules(options.rules), Path(options.out)
    with located("against"):
        rival = load_entry("heuristic" if options.against is None else options.against)
    if start := Evaluator.read(Path(options.start)) if options.start else None:
        start.check_suits(rules)
    learner = _new_learner(options, rules, start, rival)
    training = Training(folder, options, learner, rival, [], start.sha256 if start else "")
    with explaining_write_errors(folder, "Any checkpoint is kept."):
        if not ((folder / CHECKPOINT).exists() or is_unused(folder, CHECKPOINT)):
            raise InputError(f"{folder} holds other files; choose another `out`")
        with locked_folder(folder):
            if (folder / CHECKPOINT).exists():
                training.resume()
            yield training
