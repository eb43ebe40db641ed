"""Self-play in rounds: half of a pool of games moves on a few throws, and then the network learns from them.

The halves take turns. Each starts its round before the other's has been learned, so two cores stay busy.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.inputs import inputs_by_entry, roles_for
from ludosim.agents.evaluator.network import Layers
from ludosim.agents.search.races import is_won
from ludosim.agents.search.search import Search
from ludosim.engine.packed import POSITION, Positions
from ludosim.engine.positions import after_throws
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.vector.compiling import quick_kernel
from ludosim.game.layout import openings
from ludosim.learn.evaluator.gradient import descend, in_integers, on_cache_lines
from ludosim.learn.evaluator.lessons import Lessons, Round, lessons_of
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import FACES, MAX_DICE, Rules

POOL_GAMES = 2048
ROUND_THROWS = 24
_HALVES = slice(POOL_GAMES // 2), slice(POOL_GAMES // 2, None)
_LONGEST_GAME = 5000  # throws; a game that drags on is begun again, so that it cannot fill the pool

Ages = NDArray[np.int64]  # throws, by game


class _Played(NamedTuple):
    pool: Positions
    ages: Ages
    games: int  # that ended
    lessons: Lessons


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
        self.layers = on_cache_lines(self.layers)

    @classmethod
    def start(cls, rules: Rules, seed: int, layers: Layers) -> Self:
        rules = rules.replace(play_on=False)
        pool = _openings(rules, POOL_GAMES, np.random.default_rng(seed))
        return cls(rules, seed, layers, pool, np.zeros(POOL_GAMES, np.int64))

    def evaluator(self) -> Evaluator:
        return Evaluator(in_integers(self.layers), self.rules.board, self.rules.players, self.rules)

    def learn(self, rate: Callable[[], float], threads: Executor | None) -> Iterator[Evaluator]:
        """After each round, the evaluator. If the caller stops, the round under way leaves no trace."""
        evaluator, roles = self.evaluator(), roles_for(self.rules.players)
        network = compiled_rules(self.rules), self.layers, inputs_by_entry(roles), np.array(roles)
        under_way = deque(self._begin_round(self.rounds + later, evaluator, threads) for later in range(2))
        while True:
            half, played = _HALVES[self.rounds % 2], under_way.popleft()()
            descend(*network, *played.lessons, rate())
            self.pool[half], self.ages[half] = played.pool, played.ages
            self.rounds, self.games = self.rounds + 1, self.games + played.games
            yield (evaluator := self.evaluator())
            under_way.append(self._begin_round(self.rounds + 1, evaluator, threads))

    def _begin_round(
        self, number: int, evaluator: Evaluator, threads: Executor | None
    ) -> Callable[[], _Played]:
        half, rng = _HALVES[number % 2], np.random.default_rng([self.seed, number])
        play = partial(_play_round, self.rules, evaluator, self.pool[half], self.ages[half].copy(), rng)
        return threads.submit(play).result if threads else play


def _play_round(
    rules: Rules, evaluator: Evaluator, pool: Positions, ages: Ages, rng: np.random.Generator
) -> _Played:
    rulebook, search, shape = compiled_rules(rules), Search(rules, evaluator), (ROUND_THROWS, len(pool))
    played = Round(np.empty(shape, POSITION), np.empty((*shape, CORNERS), np.int32), np.empty(shape, bool))
    faces = np.zeros((*shape, MAX_DICE), np.uint8)
    faces[..., : rules.dice] = rng.integers(1, len(FACES) + 1, (*shape, rules.dice), np.uint8)
    fresh = _openings(rules, len(pool), rng)
    for throw in range(ROUND_THROWS):
        played.positions[throw].view(np.uint8)[:] = pool.view(np.uint8)  # faster than field by field
        pool, played.chances[throw] = search.finish_throws(
            after_throws(rulebook, pool, faces[throw]).positions
        )
        _replace_ended(rulebook, pool, ages, fresh, played.ended[throw])
    return _Played(pool, ages, int(np.count_nonzero(played.ended)), lessons_of(played, rng))


@quick_kernel
def _replace_ended(
    rulebook: CompiledRules, pool: Positions, ages: Ages, fresh: Positions, ended: NDArray[np.bool_]
) -> None:
    for game in range(len(pool)):
        ages[game] += 1
        ended[game] = is_won(pool[game]["flags"], rulebook[0].teams, 0) | (ages[game] >= _LONGEST_GAME)
        if ended[game]:
            pool[game], ages[game] = fresh[game], 0


def _openings(rules: Rules, count: int, rng: np.random.Generator) -> Positions:
    return openings(rules).take(rng.integers(rules.players, size=count))
