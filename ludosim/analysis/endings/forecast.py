"""One position's chances: searched as far as is quick, and played out to the end from there."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.analysis.endings.best_play import BestPlay, Floats, best_play
from ludosim.analysis.endings.lines import Judge, Mask
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.streams import DRAW_BITS, splitmix
from ludosim.engine.successors import Indices
from ludosim.engine.throws import throw_in_place
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.rules.board import CORNERS
from ludosim.rules.values import FACES

_SIDES = len(FACES)
_DRAWS_FOR_A_FACE = (1 << DRAW_BITS) // _SIDES


class Effort(NamedTuple):
    turns: int  # an ending begins when all seats together have so many left
    playouts: int  # so many are played if the search has cut off every line, and fewer if it cut off some
    steps: int  # the budget of a search that may come to the game's end


QUICK = Effort(turns=4, playouts=1296, steps=20_000)  # for depth 1: batches, exports and embedded players


class Forecast(NamedTuple):
    wins: Floats  # by corner
    cut: float  # the chance of the lines that were played out
    playouts: int
    doubt: float  # as in `BestPlay`


@inlined
def forecast(
    rulebook: CompiledRules, judge: Judge, root: PackedPositions, steps: int, most_playouts: int
) -> Forecast:
    play = best_play(rulebook, judge, root, steps)
    cut = _sum_of(play.cut_chances)
    playouts = math.ceil(min(cut, 1.0) * most_playouts)
    if playouts:
        _add_playouts(rulebook, judge, play, playouts, cut / playouts)
    return Forecast(play.known, cut, playouts, play.doubt)


@quick_kernel
def _sum_of(chances: Floats) -> float:
    """The sum has a fixed order, so that Python and an embedded player get the same bits."""
    total = 0.0
    for index in range(len(chances)):
        total += chances[index]
    return total


@inlined
def _add_playouts(rulebook: CompiledRules, judge: Judge, play: BestPlay, playouts: int, share: float) -> None:
    """Add a `share` to the known wins for each playout. Every seat plays as `expectimax:depth=1` does."""
    positions, numbers, throw = np.empty(playouts, POSITION), np.empty(playouts, np.int64), 0
    draws = np.empty((playouts, int(rulebook[0].dice)), np.int64)
    _deal(play.cut, play.cut_chances, share, positions, numbers)
    while len(positions):
        _throw(rulebook, positions, numbers, throw, draws)
        positions, values = judge.finish_throws(judge.search, positions)
        has_ended = judge.is_known(judge.search, positions)
        positions = positions[: _keep_the_rest(has_ended, values, share, play.known, positions, numbers)]
        throw += 1


@quick_kernel
def _deal(
    starts: PackedPositions, chances: Floats, share: float, positions: PackedPositions, numbers: Indices
) -> None:
    """Give each start its part of the playouts, by its chance."""
    start, covered = np.int64(0), chances[0]
    for playout in range(len(positions)):
        while covered < (playout + 0.5) * share:
            start += 1
            covered += chances[start]
        positions[playout], numbers[playout] = starts[start], playout


@quick_kernel
def _throw(
    rulebook: CompiledRules,
    positions: PackedPositions,
    numbers: Indices,
    throw: int,
    draws: NDArray[np.int64],
) -> None:
    for row in range(len(positions)):
        for die in range(draws.shape[1]):
            draws[row, die] = playout_draw(numbers[row], throw, die)
    throw_in_place(rulebook[0], positions, draws)


@inlined
def playout_draw(playout: int, throw: int, die: int) -> int:
    """A playout's draws never change, so that moves are compared on the same dice.

    Each six playouts in a row have a draw from every sixth of the range, which takes out some of the luck.
    """
    key = splitmix(splitmix(np.uint64(throw), die), playout // _SIDES)
    sixth, swaps = playout % _SIDES, int(np.int64(key >> np.uint64(1)))
    for place in range(1, _SIDES):  # follow one item through a Fisher-Yates shuffle of the six
        other, swaps = swaps % (place + 1), swaps // (place + 1)
        sixth = other if sixth == place else place if sixth == other else sixth
    within = np.int64(splitmix(key, playout) >> np.uint64(1)) % (_DRAWS_FOR_A_FACE - _SIDES)
    return int(sixth * (_DRAWS_FOR_A_FACE + 1) + within)


@quick_kernel
def _keep_the_rest(
    has_ended: Mask, values: Chances, share: float, wins: Floats, positions: PackedPositions, numbers: Indices
) -> int:
    """Add up the playouts that have ended. Move the others to the front, and count them."""
    count = np.int64(0)
    for row in range(len(positions)):
        if has_ended[row]:
            for corner in range(CORNERS):
                wins[corner] += share * values[row, corner] / CERTAIN
        else:
            positions[count], numbers[count], count = positions[row], numbers[row], count + 1
    return int(count)
