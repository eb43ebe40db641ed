"""Drives the compiled loop: advance games, ask about those that wait, write the answers, and resume."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import PIECES
from ludosim.engine.packed import POSITION, RAW_POSITION, PackedPositions
from ludosim.engine.rulebook import CompiledRules
from ludosim.game.stepper import stepper_for
from ludosim.loop.advance import advance
from ludosim.loop.counters import Counters
from ludosim.loop.decisions import STEPS_PER_PAGE, DecisionLog
from ludosim.loop.games import ENDED, PLAYING, WAITING, Game, Games, list_waiting
from ludosim.loop.policy import Policies
from ludosim.loop.scoring import scoring_address
from ludosim.loop.specialising import Advance, specialisation
from ludosim.loop.steps import StepLog, Steps
from ludosim.rules.rules import Rules

Indices = NDArray[np.int64]
Slots = NDArray[np.uint8]
Decide = Callable[
    [PackedPositions, Indices], Slots
]  # takes the positions that wait, and their games' numbers

# Ctrl-C waits for the running kernel, so a call takes a fraction of a second. A slow step counts as several.
STEPS_PER_CALL = 800_000
_COST_OF_SCORING = 4


def cost_of_a_step(rulebook: CompiledRules, policies: Policies, counted: bool) -> int:
    """Estimate the cost of a step, where a step of random players with one die costs 1."""
    return int(rulebook[0].slots) // PIECES * (_COST_OF_SCORING if policies["scores"].any() else 1) + counted


class Cancelled(Exception):
    """The games were stopped, because nobody waits for their result any more."""


class GameLoop:
    """Plays an array of games in place. A game's number is its index plus `start`.

    The methods that play take `deciders`: by entry, the function that answers for a policy that asks.
    """

    def __init__(
        self,
        rulebook: CompiledRules,
        policies: Policies,
        games: Games,
        start: int = 0,
        counters: Counters | None = None,
        cancel: threading.Event | None = None,
        log: DecisionLog | None = None,
    ) -> None:
        self._rulebook, self._policies, self._counters = rulebook, policies, counters
        page = log.page if log else None
        self._arguments = rulebook, policies, scoring_address(policies), games, counters, page
        self._kernel: Advance = partial(advance, *self._arguments)
        self._games, self._start, self._cancel, self._log = games, start, cancel, log
        self._steps_per_call = max(
            STEPS_PER_CALL // cost_of_a_step(rulebook, policies, counters is not None), 1
        )
        if log:
            self._steps_per_call = min(self._steps_per_call, STEPS_PER_PAGE)
        self._positions, self._status = games["position"].view(RAW_POSITION), games["status"]
        self._asked, self._answers = games["asked"], games["answer"]

    def warm_up(self) -> None:
        """Compile or load the kernel that finds the waiting games, if any policy asks."""
        if self._policies["asks"].any():
            list_waiting(self._games, np.arange(0), 0, np.arange(0), np.empty(0, POSITION))

    def positions(self, indices: Indices | slice) -> PackedPositions:
        """Return a copy of some games' positions."""
        return self._positions[indices].copy().view(POSITION)

    def ended(self, indices: Indices) -> Indices:
        return self._with_status(indices, ENDED)

    def _with_status(self, indices: Indices, status: int) -> Indices:
        return indices.compress(self._status[indices] == status)

    def play(self, queue: Indices, max_rolls: int, deciders: Mapping[int, Decide]) -> None:
        """Play the games in `queue` until each has ended, or waits for an entry that has no decider."""
        self._status[queue] = PLAYING
        while True:
            self._advance_together(queue, max_rolls)
            if not deciders:
                return
            for entry, decide in deciders.items():
                self._ask(entry, decide, queue)
            if not len(queue := self._with_status(queue, PLAYING)):
                return

    def play_unaided(self, rules: Rules, max_rolls: int, games_to_come: int) -> None:
        """Play all the games, whose policies never ask. `games_to_come` more will have the same policies."""
        if self._log:  # writing the log costs more than a kernel of their own would save
            self._advance_together(np.arange(len(self._games)), max_rolls)
            return
        special = specialisation(rules, self._policies, self._counters is not None)
        self._kernel = special.advance_for(self._games, self._counters)
        began = time.thread_time()
        self._advance_together(np.arange(len(self._games)), max_rolls)
        seconds = time.thread_time() - began
        special.note_play(seconds, seconds * games_to_come / max(len(self._games), 1))

    def play_in_rounds(self, rounds: Callable[..., bool], max_rolls: int) -> None:
        """Play all the games by `rounds`, which is called like `advance` but answers waiting games itself."""
        self._kernel, queue = partial(rounds, *self._arguments), np.arange(len(self._games))
        while not self._advance(queue, max_rolls, self._steps_per_call):
            pass

    def play_alone(self, index: int, max_rolls: int, deciders: Mapping[int, Decide]) -> None:
        """Play one game. This is the hot path of Python bots, so it keeps to scalars, which are cheaper."""
        alone = np.array([index])
        position, number = self._positions[index : index + 1], alone + self._start
        while True:
            if not self._advance(alone, max_rolls, self._steps_per_call):
                continue
            if self._status.item(index) != WAITING:
                return
            copied = np.frombuffer(position.copy(), POSITION)
            self._answers[index] = deciders[self._asked.item(index)](copied, number).item()

    def step_log(self, rules: Rules) -> StepLog:
        """Make the log that `follow` needs."""
        return StepLog(stepper_for(rules), *self._arguments)

    def follow(
        self, log: StepLog, index: int, max_rolls: int, deciders: Mapping[int, Decide]
    ) -> Iterator[Steps]:
        """Play one game, and yield the latest steps before each question and at the end."""
        alone = np.array([index])
        position, number = self._positions[index : index + 1], alone + self._start
        while not (self._cancel and self._cancel.is_set()):
            yield log.advance(alone, max_rolls)
            if self._log:
                self._log.turn_page()
            if (status := self._status.item(index)) == PLAYING:
                continue
            if status == ENDED or not (decide := deciders.get(self._asked.item(index))):
                return
            self._answers[index] = decide(np.frombuffer(position.copy(), POSITION), number).item()
        raise Cancelled

    def step_by_step(self, max_rolls: int, deciders: Mapping[int, Decide]) -> Iterator[Game]:
        """Play the first game, and yield its record after each step."""
        alone = np.arange(1)
        self._status[0] = PLAYING
        while self._status[0] != ENDED:
            self._advance(alone, max_rolls, 1)
            yield self._games[0]
            if self._status[0] == WAITING:
                self._ask(entry := self._asked.item(0), deciders[entry], alone)

    def _ask(self, entry: int, decide: Decide, queue: Indices) -> None:
        """Ask a decider about the games in the queue that wait for its entry, and write its answers."""
        waiting, positions = np.empty_like(queue), np.empty(len(queue), POSITION)
        if count := list_waiting(self._games, queue, entry, waiting, positions):
            waiting = waiting[:count]
            self._answers[waiting] = decide(positions[:count], waiting + self._start)
            self._status[waiting] = PLAYING

    def _advance_together(self, queue: Indices, max_rolls: int) -> None:
        while not self._advance(queue, max_rolls, self._steps_per_call):
            queue = self._with_status(queue, PLAYING)

    def _advance(self, queue: Indices, max_rolls: int, steps: int) -> bool:
        if self._cancel and self._cancel.is_set():
            raise Cancelled
        is_done = self._kernel(queue, max_rolls, steps)
        if self._log:
            self._log.turn_page()
        return is_done
