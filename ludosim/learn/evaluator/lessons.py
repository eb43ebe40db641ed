"""From a round of self-play to the steps of TD(lambda): which positions to learn from, and towards what."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import Chances
from ludosim.engine.packed import Positions
from ludosim.engine.vector.compiling import kernel
from ludosim.learn.evaluator.gradient import Floats
from ludosim.learn.evaluator.rounds import Round
from ludosim.rules.board import CORNERS

LAMBDA = 0.8
_SURE_ERROR = 2.0  # times the round's mean: a position that is so far off is always learned from
_LEAST_CHANCE = 0.25


class Lessons(NamedTuple):
    positions: Positions
    targets: Floats  # by position and corner
    weights: Floats


def lessons_of(played: Round, rng: np.random.Generator) -> Lessons:
    """About half the positions, shuffled.

    One that the network judged well has little to teach, so each is drawn with a chance that grows with its
    error. Its weight is the inverse of that chance, which leaves the expected step as it would be with all.
    """
    targets, errors = _targets_and_errors(played.chances, played.ended)
    chances = (errors / (_SURE_ERROR * errors[1:].mean() + 1)).clip(_LEAST_CHANCE, 1)
    chances[0] = chances[1:][played.ended[:-1]] = 1  # no throw before these has judged them
    drawn = rng.permutation(np.flatnonzero(rng.random(chances.shape, np.float32) < chances))
    by_position = targets.reshape(-1, CORNERS)
    return Lessons(played.positions.take(drawn), by_position.take(drawn, axis=0), 1 / chances.take(drawn))


@kernel
def _targets_and_errors(chances: Chances, ended: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """A target is the mean of the chances that followed, the nearest counting most."""
    (throws, games), targets = ended.shape, chances.astype(np.float32)
    errors = np.zeros((throws, games), np.float32)
    for throw in range(throws - 1, 0, -1):
        for game in range(games):
            if not ended[throw - 1, game]:
                for corner in range(CORNERS):
                    error = targets[throw, game, corner] - targets[throw - 1, game, corner]
                    targets[throw - 1, game, corner] += np.float32(LAMBDA) * error
                    errors[throw, game] += abs(error)
    return targets, errors
