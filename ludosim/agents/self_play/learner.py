"""Self-play in rounds: half of a pool of games moves on a few throws, and then the network learns from them.

The halves take turns. Each starts its round before the other's has been learned, so two cores stay busy.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.inputs import inputs_by_entry, roles_for
from ludosim.agents.evaluator.network import Layers
from ludosim.agents.search.search import Search
from ludosim.agents.self_play.draws import Draws
from ludosim.agents.self_play.gradient import descend
from ludosim.agents.self_play.layers import coarse, in_floats, in_integers, on_cache_lines
from ludosim.agents.self_play.lessons import Lessons, lessons_of, lessons_without_luck
from ludosim.agents.self_play.rounds import (
    ROUND_THROWS,
    Ages,
    Round,
    drawn_openings,
    play_round,
)
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.rules.rules import Rules

_OPENING_ROUND = -1
_LAST_RATE = 0.01  # as a share of the first

Learned = TypeVar("Learned")
Rate = Callable[[], float]
IsEnough = Callable[[Learned], bool]
Taught = tuple[Round, list[tuple[Layers, Lessons]]]  # a round, and the lessons of each network


def falling_rate(first: float, share_done: float) -> float:
    return first * max(1 - share_done, _LAST_RATE)


class Method(NamedTuple):
    pool_games: int
    lambda_256ths: int  # the lambda of TD(lambda)
    takes_out_luck: bool  # by judging every throw that could have come
    first_layer_gain: int  # its steps are so many times as large, since each of its inputs is seldom active
    sees_the_chase: bool = True


@dataclass
class RoundLearner(ABC, Generic[Learned]):
    """All that training has to remember. A round's dice come from the seed and the round's number."""

    rules: Rules
    seed: int
    layers: Layers  # of floats
    pool: PackedPositions
    ages: Ages
    method: Method
    rounds: int = 0
    games: int = 0

    def __post_init__(self) -> None:
        self.layers = on_cache_lines(self.layers)  # a copy

    @classmethod
    def start(cls, rules: Rules, seed: int, layers: Layers, method: Method, **more: Any) -> Self:
        rules = rules.replace(play_on=False)
        pool = drawn_openings(rules, method.pool_games, Draws(seed, _OPENING_ROUND))
        return cls(rules, seed, layers, pool, np.zeros(len(pool), np.int64), method, **more)

    @property
    def throws_in_a_round(self) -> int:
        return ROUND_THROWS * len(self.pool) // 2

    def copy(self) -> Self:
        return replace(self, pool=self.pool.copy(), ages=self.ages.copy())

    @abstractmethod
    def evaluator(self) -> Learned: ...

    @abstractmethod
    def _play(self, evaluator: Learned, pool: PackedPositions, ages: Ages, draws: Draws) -> Taught: ...

    def finished(self) -> Learned:
        """Return the evaluator as it is to be kept."""
        return replace(self, layers=in_floats(coarse(in_integers(self.layers)))).evaluator()

    def _as_evaluator(self, layers: Layers) -> Evaluator:
        return Evaluator(in_integers(layers), self.rules.board, self.rules.players, self.rules)

    def learn(self, rate: Rate, is_enough: IsEnough[Learned], threads: Executor | None) -> None:
        """Learn until `is_enough` accepts a round's evaluator. The round then under way is discarded."""
        if not threads:
            self._learn_both_halves(rate, is_enough)
            return
        with closing(_Turns(self.rounds)) as turns:
            learn_a_half = partial(self._learn_a_half, self.evaluator(), rate, is_enough, turns)
            other_half = threads.submit(learn_a_half, self.rounds + 1)
            learn_a_half(self.rounds)
        other_half.result()

    def _learn_both_halves(self, rate: Rate, is_enough: IsEnough[Learned]) -> None:
        evaluators = [self.evaluator()] * 2
        while True:
            half = self.rounds % 2
            evaluators[half] = self._learn_from(self._play_round(self.rounds, evaluators[half]), rate)
            if is_enough(evaluators[half]):
                return

    def _learn_a_half(
        self, evaluator: Learned, rate: Rate, is_enough: IsEnough[Learned], turns: "_Turns", first: int
    ) -> None:
        """A thread learns from its own games, since handing them over would leave a core idle meanwhile."""
        with closing(turns):
            for number in count(first, 2):
                played = self._play_round(number, evaluator)
                if not turns.wait_for(number):
                    return
                evaluator = self._learn_from(played, rate)
                if is_enough(evaluator):
                    return
                turns.pass_on()

    def _half(self, number: int) -> slice:
        middle = len(self.pool) // 2
        return slice(middle, None) if number % 2 else slice(middle)

    def _play_round(self, number: int, evaluator: Learned) -> Taught:
        half = self._half(number)
        return self._play(evaluator, self.pool[half], self.ages[half], Draws(self.seed, number))

    def _learn_from(self, next_round: Taught, rate: Rate) -> Learned:
        (played, by_network), half, roles = next_round, self._half(self.rounds), roles_for(self.rules.players)
        for layers, (positions, targets, weights, _) in by_network:
            network = compiled_rules(self.rules), layers, inputs_by_entry(roles), np.array(roles)
            steps = weights, rate(), self.method.first_layer_gain
            descend(*network, self.method.sees_the_chase, positions, targets, *steps)
        self.pool[half], self.ages[half] = played.pool, played.ages
        self.rounds, self.games = self.rounds + 1, self.games + int(np.count_nonzero(played.ended))
        return self.evaluator()


class Learner(RoundLearner[Evaluator]):
    """It learns by playing itself."""

    def evaluator(self) -> Evaluator:
        return self._as_evaluator(self.layers)

    def _play(self, evaluator: Evaluator, pool: PackedPositions, ages: Ages, draws: Draws) -> Taught:
        played = play_round(self.rules, evaluator, pool, ages, draws)
        lambda_256ths = self.method.lambda_256ths
        if not self.method.takes_out_luck:
            return played, [(self.layers, lessons_of(played, draws, lambda_256ths))]
        expected = Search(self.rules, evaluator).values(played.positions.ravel(), 1)
        lessons = lessons_without_luck(played, expected.reshape(played.chances.shape), draws, lambda_256ths)
        return played, [(self.layers, lessons)]


class _Turns:
    """Lets threads learn from their rounds in order, until one of them stops."""

    def __init__(self, first: int) -> None:
        self._next, self._is_closed, self._changed = first, False, threading.Condition()

    def wait_for(self, number: int) -> bool:
        """Wait for a round's turn, and return False if that turn will not come."""
        with self._changed:
            self._changed.wait_for(lambda: self._is_closed or self._next == number)
            return not self._is_closed

    def pass_on(self) -> None:
        with self._changed:
            self._next += 1
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
