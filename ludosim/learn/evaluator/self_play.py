"""TD(lambda) by self-play: a pool of games moves on a few throws, then the network learns from them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.inputs import roles_for, row_offsets
from ludosim.agents.evaluator.network import Chances, Layers
from ludosim.agents.search.search import Search
from ludosim.engine.packed import Positions
from ludosim.engine.positions import after_throws
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.learn.evaluator.gradient import descend, in_integers
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import MAX_DICE, Rules

LAMBDA = 0.7
POOL_GAMES = 2048
ROUND_THROWS = 24
_LONGEST_GAME = 5000  # throws; a game that drags on is begun again, so that it cannot fill the pool


@dataclass
class Learner:
    """All that training has to remember. A round's dice come from the seed and the round's number."""

    rules: Rules
    seed: int
    layers: Layers  # of floats
    pool: Positions
    ages: np.ndarray  # throws, by game of the pool
    rounds: int = 0
    games: int = 0

    @classmethod
    def start(cls, rules: Rules, seed: int, layers: Layers) -> Self:
        rules = rules.replace(play_on=False)
        return cls(
            rules,
            seed,
            layers,
            _openings(rules, POOL_GAMES, np.random.default_rng(seed)),
            np.zeros(POOL_GAMES, np.int64),
        )

    def evaluator(self) -> Evaluator:
        return Evaluator(in_integers(self.layers), self.rules.board, self.rules.players, self.rules)

    def learn_a_round(self, rate: float) -> None:
        rng = np.random.default_rng([self.seed, self.rounds])
        search = Search(self.rules, self.evaluator())
        positions = np.empty((ROUND_THROWS, POOL_GAMES), self.pool.dtype)
        targets = np.empty((ROUND_THROWS, POOL_GAMES, CORNERS), np.float32)
        ended = np.empty((ROUND_THROWS, POOL_GAMES, 1), bool)
        for step in range(ROUND_THROWS):
            positions[step] = self.pool
            targets[step], ended[step, :, 0] = self._play_a_throw(search, rng)
        for step in reversed(range(ROUND_THROWS - 1)):
            targets[step] += LAMBDA * ~ended[step] * (targets[step + 1] - targets[step])
        order = rng.permutation(positions.size)
        shuffled = (
            positions.ravel().take(order),
            targets.reshape(-1, CORNERS).take(order, axis=0).astype(np.int32),
        )
        roles = roles_for(self.rules.players)
        descend(compiled_rules(self.rules), self.layers, row_offsets(roles), np.array(roles), *shuffled, rate)
        self.rounds += 1

    def _play_a_throw(self, search: Search, rng: np.random.Generator) -> tuple[Chances, np.ndarray]:
        """Move every game on to its next throw. Returns the chances there, and which games ended."""
        faces = np.zeros((POOL_GAMES, MAX_DICE), np.uint8)
        faces[:, : self.rules.dice] = rng.integers(1, 7, (POOL_GAMES, self.rules.dice))
        self.pool, values = search.finish_throws(
            after_throws(compiled_rules(self.rules), self.pool, faces).positions
        )
        self.ages += 1
        ended = search.is_won(self.pool) | (self.ages >= _LONGEST_GAME)
        count = int(ended.sum())
        self.pool[ended], self.ages[ended] = _openings(self.rules, count, rng), 0
        self.games += count
        return values, ended


def _openings(rules: Rules, count: int, rng: np.random.Generator) -> Positions:
    return openings(rules).take(rng.integers(rules.players, size=count))
