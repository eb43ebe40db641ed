"""Self-play in rounds: half of a pool of games moves on a few throws, and then the network learns from them.

The halves take turns. Each starts its round before the other's has been learned, so two cores stay busy.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Self

import numpy as np

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.inputs import inputs_by_entry, roles_for
from ludosim.agents.evaluator.network import Layers
from ludosim.agents.self_play.draws import Draws
from ludosim.agents.self_play.gradient import descend
from ludosim.agents.self_play.layers import in_integers, on_cache_lines
from ludosim.agents.self_play.rounds import (
    ROUND_THROWS,
    Ages,
    Lessons,
    Round,
    drawn_openings,
    lessons_of,
    play_round,
)
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.rules.rules import Rules

_OPENING_ROUND = -1
_LAST_RATE = 0.01  # as a share of the first

Rate = Callable[[], float]
IsEnough = Callable[[Evaluator], bool]


def falling_rate(first: float, share_done: float) -> float:
    return first * max(1 - share_done, _LAST_RATE)


@dataclass
class Learner:
    """All that training has to remember. A round's dice come from the seed and the round's number."""

    rules: Rules
    seed: int
    layers: Layers  # of floats
    pool: PackedPositions
    ages: Ages
    lambda_256ths: int  # the lambda of TD(lambda)
    rounds: int = 0
    games: int = 0

    def __post_init__(self) -> None:
        self.layers = on_cache_lines(self.layers)  # a copy

    @classmethod
    def start(cls, rules: Rules, seed: int, layers: Layers, pool_games: int, lambda_256ths: int) -> Self:
        rules = rules.replace(play_on=False)
        pool = drawn_openings(rules, pool_games, Draws(seed, _OPENING_ROUND))
        return cls(rules, seed, layers, pool, np.zeros(pool_games, np.int64), lambda_256ths)

    @property
    def throws_in_a_round(self) -> int:
        return ROUND_THROWS * len(self.pool) // 2

    def copy(self) -> Self:
        return replace(self, pool=self.pool.copy(), ages=self.ages.copy())

    def evaluator(self) -> Evaluator:
        return Evaluator(in_integers(self.layers), self.rules.board, self.rules.players, self.rules)

    def learn(self, rate: Rate, is_enough: IsEnough, threads: Executor | None) -> None:
        """Learn until `is_enough` accepts a round's evaluator. The round then under way is discarded."""
        if not threads:
            self._learn_both_halves(rate, is_enough)
            return
        with closing(_Turns(self.rounds)) as turns:
            learn_a_half = partial(self._learn_a_half, self.evaluator(), rate, is_enough, turns)
            other_half = threads.submit(learn_a_half, self.rounds + 1)
            learn_a_half(self.rounds)
        other_half.result()

    def _learn_both_halves(self, rate: Rate, is_enough: IsEnough) -> None:
        evaluators = [self.evaluator()] * 2
        while True:
            half = self.rounds % 2
            evaluators[half] = self._learn_from(self._play(self.rounds, evaluators[half]), rate)
            if is_enough(evaluators[half]):
                return

    def _learn_a_half(
        self, evaluator: Evaluator, rate: Rate, is_enough: IsEnough, turns: "_Turns", first: int
    ) -> None:
        """A thread learns from its own games, since handing them over would leave a core idle meanwhile."""
        with closing(turns):
            for number in count(first, 2):
                played = self._play(number, evaluator)
                if not turns.wait_for(number):
                    return
                evaluator = self._learn_from(played, rate)
                if is_enough(evaluator):
                    return
                turns.pass_on()

    def _half(self, number: int) -> slice:
        middle = len(self.pool) // 2
        return slice(middle, None) if number % 2 else slice(middle)

    def _play(self, number: int, evaluator: Evaluator) -> tuple[Round, Lessons]:
        half, draws = self._half(number), Draws(self.seed, number)
        played = play_round(self.rules, evaluator, self.pool[half], self.ages[half], draws)
        return played, lessons_of(played, draws, self.lambda_256ths)

    def _learn_from(self, next_round: tuple[Round, Lessons], rate: Rate) -> Evaluator:
        (played, lessons), half, roles = next_round, self._half(self.rounds), roles_for(self.rules.players)
        network = compiled_rules(self.rules), self.layers, inputs_by_entry(roles), np.array(roles)
        descend(*network, *lessons, rate())
        self.pool[half], self.ages[half] = played.pool, played.ages
        self.rounds, self.games = self.rounds + 1, self.games + int(np.count_nonzero(played.ended))
        return self.evaluator()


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
