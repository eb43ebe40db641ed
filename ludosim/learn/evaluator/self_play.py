"""TD(lambda) by self-play. While a pool of games moves on a few throws, the network learns from the last ones."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.inputs import inputs_by_entry, roles_for
from ludosim.agents.evaluator.network import Chances, Layers
from ludosim.agents.search.search import Search
from ludosim.engine.packed import Positions
from ludosim.engine.positions import after_throws
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.learn.evaluator.gradient import descend, in_integers
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import FACES, MAX_DICE, Rules

LAMBDA = 0.7
POOL_GAMES = 2048
ROUND_THROWS = 24
_LONGEST_GAME = 5000  # throws; a game that drags on is begun again, so that it cannot fill the pool
# A position is much like the next, so learning from every second one, with longer steps, does as well.
STRIDE, STEP_LENGTH = 2, 2.0


class _Round(NamedTuple):
    """By throw and game of the pool."""

    positions: Positions  # before the throw
    chances: Chances  # after it
    ended: NDArray[np.bool_]
    rate: float
    rng: np.random.Generator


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
    _unlearned: _Round | None = None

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

    def play_a_round(self, rate: float, second_core: Executor | None) -> Evaluator:
        """Meanwhile, learn from the round before. Returns the evaluator that played."""
        evaluator = self.evaluator()
        learning = second_core.submit(self.catch_up) if second_core else self.catch_up()
        played = self._play(Search(self.rules, evaluator), rate)
        if learning:
            learning.result()
        self._unlearned, self.rounds = played, self.rounds + 1
        return evaluator

    def catch_up(self) -> None:
        """Learn from the last round, if that is still to do."""
        played, self._unlearned = self._unlearned, None
        if not played:
            return
        order = played.rng.permutation(played.positions[::STRIDE].size)
        positions = played.positions[::STRIDE].take(order)
        targets = _returns(played)[::STRIDE].reshape(-1, CORNERS).take(order, axis=0).astype(np.int32)
        roles = roles_for(self.rules.players)
        network = self.layers, inputs_by_entry(roles), np.array(roles)
        descend(compiled_rules(self.rules), *network, positions, targets, STEP_LENGTH * played.rate)

    def _play(self, search: Search, rate: float) -> _Round:
        rng, shape = np.random.default_rng([self.seed, self.rounds]), (ROUND_THROWS, POOL_GAMES)
        played = _Round(
            np.empty(shape, self.pool.dtype),
            np.empty((*shape, CORNERS), np.int32),
            np.empty(shape, bool),
            rate,
            rng,
        )
        faces = np.zeros((*shape, MAX_DICE), np.uint8)
        faces[..., : self.rules.dice] = rng.integers(1, len(FACES) + 1, (*shape, self.rules.dice), np.uint8)
        fresh = _openings(self.rules, POOL_GAMES, rng)
        for throw in range(ROUND_THROWS):
            played.positions[throw].view(np.uint8)[:] = self.pool.view(np.uint8)
            thrown = after_throws(compiled_rules(self.rules), self.pool, faces[throw]).positions
            self.pool, played.chances[throw] = search.finish_throws(thrown)
            self.ages += 1
            played.ended[throw] = search.is_won(self.pool) | (self.ages >= _LONGEST_GAME)
            ended = played.ended[throw].nonzero()[0]
            self.pool.put(ended, fresh.take(ended))
            self.ages[ended] = 0
            self.games += len(ended)
        return played


def _returns(played: _Round) -> NDArray[np.float32]:
    """What each position should have been worth: the chances that followed, the nearest counting most."""
    returns = played.chances.astype(np.float32)
    weights = (np.float32(LAMBDA) * ~played.ended).repeat(CORNERS).reshape(returns.shape)
    for throw in reversed(range(ROUND_THROWS - 1)):
        returns[throw] += weights[throw] * (returns[throw + 1] - returns[throw])
    return returns


def _openings(rules: Rules, count: int, rng: np.random.Generator) -> Positions:
    return openings(rules).take(rng.integers(rules.players, size=count))
