"""From a round of self-play to the steps of TD(lambda): which positions to learn from, and towards what."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import Chances
from ludosim.agents.self_play.draws import Draws
from ludosim.agents.self_play.gradient import Floats
from ludosim.agents.self_play.rounds import Round
from ludosim.engine.packed import PackedPositions
from ludosim.engine.streams import DRAW_BITS
from ludosim.engine.vector.compiling import quick_kernel
from ludosim.rules.board import CORNERS

_SURE_ERROR = 2  # times the round's mean: a position that is so far off is always learned from
_SURE = 1 << DRAW_BITS
_LEAST_CHANCE = _SURE // 4

Numbers = NDArray[np.int64]


class Lessons(NamedTuple):
    positions: PackedPositions
    targets: Chances
    weights: Floats


def lessons_of(played: Round, draws: Draws, lambda_256ths: int) -> Lessons:
    """About half the positions, shuffled.

    One that the network judged well has little to teach, so each is drawn with a chance that grows with its
    error. Its weight is the inverse of that chance, which leaves the expected step as it would be with all.
    """
    targets, errors = played.chances.copy(), np.zeros(played.ended.shape, np.int64)
    _look_ahead(targets, played.ended, errors, lambda_256ths)
    sure_error = _SURE_ERROR * errors.sum() // errors[1:].size + 1
    chances = (errors * _SURE // sure_error).clip(_LEAST_CHANCE, _SURE)
    chances[0] = chances[1:][played.ended[:-1]] = _SURE  # no throw before these has judged them
    drawn = np.flatnonzero(draws.bits(chances.shape) < chances)
    _shuffle(drawn, draws.bits(len(drawn)))
    weights = (_SURE / chances.take(drawn)).astype(np.float32)
    return Lessons(played.positions.take(drawn), targets.reshape(-1, CORNERS).take(drawn, axis=0), weights)


@quick_kernel
def _look_ahead(targets: Chances, ended: NDArray[np.bool_], errors: Numbers, lambda_256ths: int) -> None:
    """Turn each chance into the mean of those that followed, the nearest counting most."""
    throws, games = ended.shape
    for throw in range(throws - 1, 0, -1):
        for game in range(games):
            if not ended[throw - 1, game]:
                for corner in range(CORNERS):
                    error = int(targets[throw, game, corner]) - int(targets[throw - 1, game, corner])
                    targets[throw - 1, game, corner] += error * lambda_256ths >> 8
                    errors[throw, game] += abs(error)


@quick_kernel
def _shuffle(items: Numbers, draws: Numbers) -> None:
    for index in range(1, len(items)):
        other = draws[index] * (index + 1) >> DRAW_BITS
        items[index], items[other] = items[other], items[index]
