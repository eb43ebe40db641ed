"""The lessons of TD(lambda) that are drawn from a round: positions, and the chances to aim at in them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import Chances
from ludosim.agents.self_play.draws import Draws
from ludosim.agents.self_play.gradient import Floats
from ludosim.agents.self_play.rounds import Numbers, Round
from ludosim.engine.packed import PackedPositions
from ludosim.engine.streams import DRAW_BITS
from ludosim.engine.vector.compiling import quick_kernel
from ludosim.rules.board import CORNERS

_SURE_ERROR = 2  # times the round's mean: a position that is so far off is always learned from
_SURE = 1 << DRAW_BITS
_LEAST_CHANCE = _SURE // 4


class Lessons(NamedTuple):
    positions: PackedPositions
    targets: Chances
    weights: Floats
    games: Numbers  # where in the pool each position's game is


def lessons_without_luck(played: Round, expected: Chances, draws: Draws, lambda_256ths: int) -> Lessons:
    """Shuffle all of a round's positions. `expected` has the chances after each throw, less its luck.

    Such a target varies far less than one that follows the dice, so the steps towards it can be far larger.
    """
    targets, errors = expected.copy(), np.zeros(played.ended.shape, np.int64)
    _look_ahead(targets, played.chances, played.ended, errors, lambda_256ths)
    _shuffle(order := np.arange(errors.size), draws.bits(errors.size))
    return _lessons(played, targets, order, np.ones(len(order), np.float32))


def lessons_of(played: Round, draws: Draws, lambda_256ths: int) -> Lessons:
    """Draw about half the positions of a round, shuffled, with their targets and weights.

    A position that was judged well has little to teach, so each is drawn with a chance that grows with its
    error. Its weight is the inverse of that chance, which leaves the expected step as it would be with all.
    """
    targets, errors = played.chances.copy(), np.zeros(played.ended.shape, np.int64)
    _look_ahead(targets, played.chances, played.ended, errors, lambda_256ths)
    sure_error = _SURE_ERROR * errors.sum() // errors[1:].size + 1
    chances = (errors * _SURE // sure_error).clip(_LEAST_CHANCE, _SURE)
    chances[0] = chances[1:][played.ended[:-1]] = _SURE  # no throw before these has judged them
    drawn = np.flatnonzero(draws.bits(chances.shape) < chances)
    _shuffle(drawn, draws.bits(len(drawn)))
    return _lessons(played, targets, drawn, (_SURE / chances.take(drawn)).astype(np.float32))


def _lessons(played: Round, targets: Chances, drawn: Numbers, weights: Floats) -> Lessons:
    targets = targets.reshape(-1, CORNERS).take(drawn, axis=0)
    return Lessons(played.positions.take(drawn), targets, weights, drawn % len(played.pool))


@quick_kernel
def _look_ahead(
    targets: Chances, chances: Chances, ended: NDArray[np.bool_], errors: Numbers, lambda_256ths: int
) -> None:
    """Add to each target how far the later `chances` were off, the nearest counting most."""
    throws, games = ended.shape
    for throw in range(throws - 1, 0, -1):
        for game in range(games):
            if not ended[throw - 1, game]:
                for corner in range(CORNERS):
                    error = int(targets[throw, game, corner]) - int(chances[throw - 1, game, corner])
                    targets[throw - 1, game, corner] += error * lambda_256ths >> 8
                    errors[throw, game] += abs(error)


@quick_kernel
def _shuffle(items: Numbers, draws: Numbers) -> None:
    for index in range(1, len(items)):
        other = draws[index] * (index + 1) >> DRAW_BITS
        items[index], items[other] = items[other], items[index]
