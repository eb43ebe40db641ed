"""The kernels by which the agent `habits` chooses among the moves that its habits leave."""

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import Chances
from ludosim.engine.packed import POSITION, TURN, PackedPositions, flag
from ludosim.engine.streams import splitmix
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.features.move_features import FEATURE_COUNT
from ludosim.features.move_list import MoveList, Numbers, end_of_decision

_DRAW_BITS = 32
_SLOT_BITS = 5
_HABITS_KEY = 2  # outputs 0 and 1 of the match's seed belong to the games and the playouts
_WORDS = POSITION.itemsize // np.dtype(np.int64).itemsize  # in a position


@quick_kernel
def write_weighted_sums(moves: MoveList, weights: NDArray[np.int32], scores: Numbers) -> None:
    for index in range(len(moves)):
        total = 0
        for feature in range(FEATURE_COUNT):
            total += int(moves[index].features[feature]) * int(weights[feature])
        scores[index] = total


@quick_kernel
def write_own_chances(moves: MoveList, positions: PackedPositions, chances: Chances, scores: Numbers) -> None:
    """Score each move by the chance that the deciding seat has after it."""
    for index in range(len(moves)):
        scores[index] = chances[index, flag(positions[moves[index].decision]["flags"], TURN)]


@quick_kernel
def write_choices(
    moves: MoveList,
    scores: Numbers,
    words: Numbers,
    games: Numbers,
    seed: int,
    epsilon: float,
    slots: NDArray[np.uint8],
) -> None:
    """Pick each decision's best slot, or any with the chance `epsilon`. `words` hold the positions."""
    first = 0
    while first < len(moves):
        stop, decision = end_of_decision(moves, first), moves[first].decision
        key = _key(seed, games[decision], words, decision)
        at_random = _draw(key) < epsilon * 2**_DRAW_BITS
        best = np.int64(0)
        for index in range(first, stop):
            slot = np.int64(moves[index].slot)
            score = _draw(splitmix(key, int(slot))) if at_random else scores[index]
            rank = score << _SLOT_BITS | slot  # a tie goes to the last slot
            best = rank if index == first else max(best, rank)
        slots[decision] = best & (1 << _SLOT_BITS) - 1
        first = stop


@inlined
def _key(seed: int, game: int, words: Numbers, decision: int) -> np.uint64:
    """Hash only the game and the position, so that agents with other habits draw the same numbers."""
    key = splitmix(splitmix(np.uint64(seed), _HABITS_KEY), game)
    for word in range(_WORDS):
        key = splitmix(key, words[_WORDS * decision + word])
    return key


@inlined
def _draw(bits: np.uint64) -> np.int64:
    return np.int64(bits >> np.uint64(_DRAW_BITS))
