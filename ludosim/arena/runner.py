"""Plays a run of a fixture's games, passing to deciders what the compiled loop cannot choose."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Decider, Questions
from ludosim.arena.faults.fault_report import FaultReport
from ludosim.arena.faults.watchdog import Watchdog
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS, Fixture
from ludosim.engine.packed import POSITION
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.loop.advance import STEPS_PER_CALL, advance
from ludosim.loop.counters import advance_counting, game_counts, new_counters, summed_products
from ludosim.loop.games import ENDED, PLAYING, WAITING, Game, Summaries, deal, summarise
from ludosim.loop.policy import compiled_policies

_RAW_POSITION = np.dtype((np.void, POSITION.itemsize))  # NumPy gathers these far faster than records

Indices = NDArray[np.int64]
R = TypeVar("R")


class Cancelled(Exception):
    """Nobody waits for these games any more."""


def warm_up(fixture: Fixture) -> None:
    """Compile or load all the kernels that the fixture needs, by playing no games."""
    rulebook = compiled_rules(fixture.rules)
    games = deal(rulebook, openings(fixture.rules), np.zeros((1, 1), np.uint8), 0, 0, 0)
    play = partial(advance_counting, new_counters(0)) if fixture.counted else advance
    play(rulebook, compiled_policies([]), games, np.arange(0), 0, 0)
    summarise(rulebook, games, 1, 0)
    for entry in fixture.lineup.entries:
        entry.agent.warm_up(fixture.rules)


def watchdog_of(fixture: Fixture, plug_ins: dict[int, Decider]) -> Watchdog:
    flags = ["--seed", str(fixture.seed)]
    if fixture.max_rolls != DEFAULT_MAX_ROLLS:
        flags += ["--max-rolls", str(fixture.max_rolls)]
    return Watchdog(FaultReport.of(fixture.rules, fixture.lineup, flags), plug_ins, fixture.hang_seconds)


class GameRunner:
    """Games `start` to `start + count` of a fixture."""

    def __init__(
        self, fixture: Fixture, start: int, count: int, cancel: threading.Event | None = None
    ) -> None:
        rules, entries = fixture.rules, fixture.lineup.entries
        self._fixture, self._start, self._cancel = fixture, start, cancel
        self._rulebook = compiled_rules(rules)
        self._policies = compiled_policies([entry.agent.policy(rules) for entry in entries])
        deciders = [entry.agent.decider(rules, fixture.seed, entry.label) for entry in entries]
        self._deciders = {entry: decider for entry, decider in enumerate(deciders) if decider}
        self._plug_ins = {at: each for at, each in self._deciders.items() if entries[at].agent.is_plug_in}
        self._watchdog = watchdog_of(fixture, self._plug_ins) if self._plug_ins else None
        seatings = np.array(fixture.lineup.seatings, np.uint8)
        self._games = deal(self._rulebook, openings(rules), seatings, fixture.seed, start, count)
        self._positions, self._status = self._games["position"].view(_RAW_POSITION), self._games["status"]
        self._asked, self._answers = self._games["asked"], self._games["answer"]
        self._counters = new_counters(count if fixture.counted else 0)
        self._kernel = partial(advance_counting, self._counters) if fixture.counted else advance

    def play(self) -> Summaries:
        """Play all the games to their ends."""
        with self._closing():
            self._watched(self._play_all)
        return self.summaries()

    def summaries(self) -> Summaries:
        return summarise(self._rulebook, self._games, len(self._fixture.lineup.seatings), self._start)

    def timeouts(self) -> Counter[int]:
        """By entry."""
        return +Counter({entry: decider.timeouts for entry, decider in self._deciders.items()})

    def counter_sums(self, summaries: Summaries) -> Counter[str]:
        if not self._fixture.counted:
            return Counter()
        return summed_products(game_counts(self._fixture.rules, self._counters, summaries))

    def step_by_step(self) -> Iterator[Game]:
        """The first game's record after each of its steps."""
        with self._closing():
            alone = self._watched(lambda: self._begin(0))
            while self._status[0] != ENDED:
                self._advance(alone, steps=1)
                yield self._games[0]
                if self._status[0] == WAITING:
                    self._watched(lambda: self._ask(self._asked.item(0), alone))

    def _closing(self) -> ExitStack:
        stack = ExitStack()
        for decider in self._deciders.values():
            stack.callback(decider.close)
        return stack

    def _watched(self, play: Callable[[], R]) -> R:
        return self._watchdog.watch(play) if self._watchdog else play()

    def _play_all(self) -> None:
        if any(decider.follows_games for decider in self._deciders.values()):
            for index in range(len(self._games)):
                self._play_alone(index)
        else:
            self._play_together(np.arange(len(self._games)))

    def _play_together(self, queue: Indices) -> None:
        while len(queue):
            self._advance_fully(queue)
            if not self._deciders:
                return
            queue = queue[self._status[queue] == WAITING]
            asked = self._asked[queue]
            for entry in self._deciders:
                if len(waiting := queue[asked == entry]):
                    self._ask(entry, waiting)

    def _play_alone(self, index: int) -> None:
        """The hot path of Python bots: it keeps to scalars, which cost a tenth of small arrays."""
        alone = self._begin(index)
        position, number = self._games["position"][index : index + 1], alone + self._start
        while True:
            if not self._advance(alone, STEPS_PER_CALL):
                continue
            if self._status.item(index) != WAITING:
                return
            questions = Questions(np.frombuffer(bytearray(position.tobytes()), POSITION), number)
            self._answers[index] = self._decide(self._asked.item(index), questions).item()
            self._status[index] = PLAYING

    def _begin(self, index: int) -> Indices:
        alone = np.array([index])
        for entry, decider in self._deciders.items():
            if self._watchdog and entry in self._plug_ins:
                self._watchdog.begin(entry, self._questions(alone))
            else:
                decider.begin(self._start + index)
        return alone

    def _questions(self, waiting: Indices) -> Questions:
        return Questions(self._positions[waiting].view(POSITION), waiting + self._start)

    def _decide(self, entry: int, questions: Questions) -> NDArray[np.uint8]:
        if self._watchdog and entry in self._plug_ins:
            return self._watchdog.ask(entry, questions)
        return self._deciders[entry].decide(questions)

    def _ask(self, entry: int, waiting: Indices) -> None:
        self._answers[waiting] = self._decide(entry, self._questions(waiting))
        self._status[waiting] = PLAYING

    def _advance_fully(self, queue: Indices) -> None:
        while not self._advance(queue, STEPS_PER_CALL):
            queue = queue[self._status[queue] == PLAYING]

    def _advance(self, queue: Indices, steps: int) -> bool:
        if self._cancel and self._cancel.is_set():
            raise Cancelled
        return self._kernel(
            self._rulebook, self._policies, self._games, queue, self._fixture.max_rolls, steps
        )
