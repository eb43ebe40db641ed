"""Self-play in rounds: half of a pool of games moves on a few throws, and then the network learns from them.

The halves take turns. Each starts its round before the other's has been learned, so two cores stay busy.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.inputs import inputs_by_entry, roles_for
from ludosim.agents.evaluator.network import Layers
from ludosim.engine.packed import Positions
from ludosim.engine.rulebook import compiled_rules
from ludosim.learn.evaluator.gradient import descend, in_integers, on_cache_lines
from ludosim.learn.evaluator.lessons import Lessons, lessons_of
from ludosim.learn.evaluator.rounds import Ages, Round, drawn_openings, play_round
from ludosim.rules.rules import Rules

POOL_GAMES = 2048
_HALVES = slice(POOL_GAMES // 2), slice(POOL_GAMES // 2, None)


@dataclass
class Learner:
    """All that training has to remember. A round's dice come from the seed and the round's number."""

    rules: Rules
    seed: int
    layers: Layers  # of floats
    pool: Positions
    ages: Ages
    rounds: int = 0
    games: int = 0

    def __post_init__(self) -> None:
        self.layers = on_cache_lines(self.layers)  # a copy

    @classmethod
    def start(cls, rules: Rules, seed: int, layers: Layers) -> Self:
        rules = rules.replace(play_on=False)
        pool = drawn_openings(rules, POOL_GAMES, np.random.default_rng(seed))
        return cls(rules, seed, layers, pool, np.zeros(POOL_GAMES, np.int64))

    def copy(self) -> Self:
        return replace(self, pool=self.pool.copy(), ages=self.ages.copy())

    def evaluator(self) -> Evaluator:
        return Evaluator(in_integers(self.layers), self.rules.board, self.rules.players, self.rules)

    def learn(self, rate: Callable[[], float], threads: Executor | None) -> Iterator[Evaluator]:
        """After each round, the evaluator. If the caller stops, the round under way leaves no trace."""
        evaluator, roles = self.evaluator(), roles_for(self.rules.players)
        network = compiled_rules(self.rules), self.layers, inputs_by_entry(roles), np.array(roles)
        under_way = deque(self._begin_round(self.rounds + later, evaluator, threads) for later in range(2))
        while True:
            half, (played, lessons) = _HALVES[self.rounds % 2], under_way.popleft()()
            descend(*network, *lessons, rate())
            self.pool[half], self.ages[half] = played.pool, played.ages
            self.rounds, self.games = self.rounds + 1, self.games + int(np.count_nonzero(played.ended))
            yield (evaluator := self.evaluator())
            under_way.append(self._begin_round(self.rounds + 1, evaluator, threads))

    def _begin_round(
        self, number: int, evaluator: Evaluator, threads: Executor | None
    ) -> Callable[[], tuple[Round, Lessons]]:
        half, rng = _HALVES[number % 2], np.random.default_rng([self.seed, number])
        play = partial(_play_and_sample, self.rules, evaluator, self.pool[half], self.ages[half], rng)
        return threads.submit(play).result if threads else play


def _play_and_sample(
    rules: Rules, evaluator: Evaluator, pool: Positions, ages: Ages, rng: np.random.Generator
) -> tuple[Round, Lessons]:
    played = play_round(rules, evaluator, pool, ages, rng)
    return played, lessons_of(played, rng)
