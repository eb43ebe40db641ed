"""Every throw that a position can see."""

from collections import Counter
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import Batch
from ludosim.engine.packed import POSITION, PackedPositions, pack_batch, unpack_batch
from ludosim.engine.positions import Actions, act
from ludosim.engine.rulebook import CompiledRules, Rulebook, compiled_rules
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel
from ludosim.rules.rules import FACES, MAX_DICE, Rules


@cache
def distinct_throws(dice: int) -> tuple[NDArray[np.uint8], NDArray[Any]]:
    """The faces of each throw that differs but for the order, and the number of ways to throw it."""
    ways = Counter(tuple(sorted(faces)) for faces in product(FACES, repeat=dice))
    padded = [faces + (0,) * (MAX_DICE - dice) for faces in ways]
    return np.array(padded, np.uint8), np.array(list(ways.values()))


def throw_numbers(faces: NDArray[Any]) -> NDArray[np.int64]:
    """Find each throw among `distinct_throws`. `faces` goes by throw and die."""
    dice = faces.shape[1]
    return _throw_numbers(dice)[(faces - 1) @ len(FACES) ** np.arange(dice)]  # type: ignore[no-any-return]


@cache
def _throw_numbers(dice: int) -> NDArray[np.int64]:
    distinct = distinct_throws(dice)[0][:, :dice].tolist()
    return np.array([distinct.index(sorted(faces)) for faces in product(FACES, repeat=dice)])


def _by_dice(column: int) -> NDArray[Any]:
    """A table for kernels, with a column of `distinct_throws` for each number of dice, padded with 0."""
    table = np.zeros((MAX_DICE + 1, *distinct_throws(MAX_DICE)[column].shape), np.uint8)
    for dice, rows in enumerate(table):
        rows[: len(distinct_throws(dice)[column])] = distinct_throws(dice)[column]
    return table


_FACES, WAYS = _by_dice(0), _by_dice(1).astype(np.int64)
THROW_COUNTS, ALL_WAYS = np.count_nonzero(WAYS, axis=1), WAYS.sum(axis=1)


def after_every_throw(rules: Rules, positions: PackedPositions) -> PackedPositions:
    """The settled positions after each throw: by position, and then in the order of `distinct_throws`."""
    thrown = np.empty(len(positions) * THROW_COUNTS[rules.dice], POSITION)
    _throw_all(compiled_rules(rules), np.ascontiguousarray(positions), thrown)
    return thrown


@quick_kernel
def _throw_all(rulebook: CompiledRules, positions: PackedPositions, thrown: PackedPositions) -> None:
    write_every_throw(rulebook[0], positions, thrown)


@inlined
def write_every_throw(rules: Rulebook, positions: PackedPositions, thrown: PackedPositions) -> None:
    batch, actions, throws = Batch(), Actions(), THROW_COUNTS[rules.dice]
    for index in range(len(positions)):
        for row in range(index * throws, (index + 1) * throws):
            thrown[row] = positions[index]
    throw = 0
    for start in range(0, len(thrown), WIDTH):
        for lane in range(unpack_batch(thrown, start, batch)):
            for die in range(MAX_DICE):
                actions.faces[die, lane] = _FACES[rules.dice, throw, die]
            throw = throw + 1 if throw + 1 < throws else 0
        act(rules, batch, actions, False)
        pack_batch(batch, thrown, start)
