"""Every throw that a position can see, its chance, and drawing one."""

from collections import Counter
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import Batch
from ludosim.engine.dice import KINDS_OF_DIE, USUAL, face_drawn, kinds_of_die, possible_face, weight_of
from ludosim.engine.packed import POSITION, PackedPositions, pack_batch, unpack_batch
from ludosim.engine.positions import Actions, Bytes, act
from ludosim.engine.rulebook import CompiledRules, Rulebook, compiled_rules
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel
from ludosim.engine.vector.lanes import Block, RowArray
from ludosim.engine.vector.lowering import compiled_block
from ludosim.rules.rules import Rules
from ludosim.rules.values import FACES, MAX_DICE

Numbers = NDArray[np.int64]


@cache
def _orders(dice: int) -> Counter[tuple[int, ...]]:
    """Count the orders in which each set of faces can be thrown."""
    return Counter(tuple(sorted(faces)) for faces in product(FACES, repeat=dice))


@cache
def distinct_throws(dice: int) -> Bytes:
    """The faces of each throw that differs but for the order, padded with zeros."""
    return np.array([faces + (0,) * (MAX_DICE - dice) for faces in _orders(dice)], np.uint8)


def throw_numbers(faces: NDArray[Any]) -> Numbers:
    """Find each throw among `distinct_throws`. `faces` goes by throw and die."""
    dice = faces.shape[1]
    return _throw_numbers(dice)[(faces - 1) @ len(FACES) ** np.arange(dice)]  # type: ignore[no-any-return]


@cache
def _throw_numbers(dice: int) -> Numbers:
    distinct = list(_orders(dice))
    return np.array([distinct.index(tuple(sorted(faces))) for faces in product(FACES, repeat=dice)])


def _by_dice(tables: list[NDArray[Any]]) -> NDArray[Any]:
    """Join the tables for each number of dice into one for kernels, padded with zeros."""
    joined = np.zeros((len(tables), *tables[-1].shape), tables[-1].dtype)
    for rows, table in zip(joined, tables, strict=True):
        rows[: len(table)] = table
    return joined


_FACES = _by_dice([distinct_throws(dice) for dice in range(MAX_DICE + 1)])
_ORDERS = _by_dice([np.array([*_orders(dice).values()]) for dice in range(MAX_DICE + 1)])
THROW_COUNTS = np.count_nonzero(_ORDERS, axis=1)


@inlined
def ways_of(rules: Rulebook, kind: int, throw: int) -> int:
    """The chance of one of `distinct_throws` with this kind of die is in proportion to this."""
    ways: int = _ORDERS[rules.dice, throw]
    if rules.has_unfair_dice:
        for die in range(rules.dice):
            ways *= weight_of(rules, kind, np.int64(_FACES[rules.dice, throw, die]))  # type: ignore[arg-type]
    return ways


@lru_cache(maxsize=256)
def ways_by_kind(rules: Rules) -> Numbers:
    """Return `ways_of`, by kind of die and throw."""
    rulebook, throws = compiled_rules(rules)[0], range(THROW_COUNTS[rules.dice])
    return np.array([[ways_of(rulebook, kind, throw) for throw in throws] for kind in KINDS_OF_DIE])


@lru_cache(maxsize=256)
def face_weights_by_kind(rules: Rules) -> Numbers:
    rulebook = compiled_rules(rules)[0]
    return np.array([[weight_of(rulebook, kind, face) for face in FACES] for kind in KINDS_OF_DIE])


def throw_ways(rules: Rules, positions: PackedPositions) -> Numbers:
    """Return whole numbers in proportion to the chances, by position and by each of `distinct_throws`."""
    return ways_by_kind(rules).take(die_kinds(rules, positions), axis=0)


def face_weights(rules: Rules, positions: PackedPositions) -> Numbers:
    """Return whole numbers in proportion to the chances of one die, by position and face."""
    return face_weights_by_kind(rules).take(die_kinds(rules, positions), axis=0)


def cannot_come(rules: Rules, positions: PackedPositions, faces: NDArray[Any]) -> NDArray[np.bool_]:
    """Say whether each position's face has no chance. The answer for a face of 0 means nothing."""
    weights = face_weights(rules, positions)[np.arange(len(positions)), faces.astype(np.int64) - 1]
    return weights == 0  # type: ignore[no-any-return]


def mean_over_throws(ways: Numbers, values: NDArray[Any]) -> Numbers:
    """Average whole numbers that go by position, throw and seat, and round down."""
    means = np.empty((len(values), values.shape[2]), np.int64)
    _write_means(ways, np.ascontiguousarray(values, np.int64), means)
    return means


@quick_kernel
def _write_means(ways: Numbers, values: Numbers, means: Numbers) -> None:
    for position in range(len(means)):
        for seat in range(means.shape[1]):
            total = all_ways = 0
            for throw in range(ways.shape[1]):
                total += ways[position, throw] * values[position, throw, seat]
                all_ways += ways[position, throw]
            means[position, seat] = total // all_ways


def die_kinds(rules: Rules, positions: PackedPositions) -> Bytes:
    """Return the kind of die that each position throws next."""
    rulebook, kinds = compiled_rules(rules), np.full(len(positions), USUAL, np.uint8)
    if rulebook["dice_vary"].item():
        _write_kinds(rulebook, np.ascontiguousarray(positions), kinds)
    return kinds


@quick_kernel
def _write_kinds(rulebook: CompiledRules, positions: PackedPositions, kinds: Bytes) -> None:
    rules, batch = rulebook[0], Batch()
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        found = kinds_of_die(rules, batch)
        for lane in range(count):
            kinds[start + lane] = found[lane]


def drawn_faces(rules: Rules, positions: PackedPositions, draws: Numbers) -> Bytes:
    """Turn uniform numbers of DRAW_BITS bits, by position and die, into faces for `after_throws`."""
    faces = np.zeros((len(positions), MAX_DICE), np.uint8)
    _write_faces(compiled_rules(rules), np.ascontiguousarray(positions), np.ascontiguousarray(draws), faces)
    return faces


@compiled_block
class _Draws(Block):
    numbers = RowArray(1, np.uint32)


@inlined
def _draw(rules: Rulebook, batch: Batch, draws: Numbers, count: int, actions: Actions) -> None:
    kinds, drawn = kinds_of_die(rules, batch), _Draws()
    for die in range(rules.dice):
        for lane in range(count):
            drawn.numbers[0, lane] = draws[lane, die]
        actions.faces[die] = face_drawn(rules, kinds, drawn.numbers[0])


@quick_kernel
def _write_faces(rulebook: CompiledRules, positions: PackedPositions, draws: Numbers, faces: Bytes) -> None:
    rules, batch, actions = rulebook[0], Batch(), Actions()
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        _draw(rules, batch, draws[start:], count, actions)
        for lane in range(count):
            for die in range(rules.dice):
                faces[start + lane, die] = actions.faces[die, lane]


@inlined
def throw_in_place(rules: Rulebook, positions: PackedPositions, draws: Numbers) -> None:
    """Throw the `drawn_faces` in positions that all await a throw, in a form that other kernels can call."""
    batch, actions = Batch(), Actions()
    for start in range(0, len(positions), WIDTH):
        _draw(rules, batch, draws[start:], unpack_batch(rules, positions, start, batch), actions)
        act(rules, batch, actions, False)
        pack_batch(rules, batch, positions, start)


def after_every_throw(rules: Rules, positions: PackedPositions) -> PackedPositions:
    """The settled positions after each throw: by position, and then in the order of `distinct_throws`.

    A throw that cannot come gets the position after one that can, so all are positions that play could reach.
    """
    return throws_and_kinds(compiled_rules(rules), np.ascontiguousarray(positions))[0]


@inlined
def throws_and_kinds(rulebook: CompiledRules, positions: PackedPositions) -> tuple[PackedPositions, Bytes]:
    """Return the positions of `after_every_throw`, and the kind of die that led to each."""
    count = len(positions) * THROW_COUNTS[rulebook[0].dice]
    thrown, kinds = np.empty(count, POSITION), np.empty(count, np.uint8)
    kinds[:] = USUAL
    _throw_all(rulebook, positions, thrown, kinds)
    return thrown, kinds


@quick_kernel
def _throw_all(
    rulebook: CompiledRules, positions: PackedPositions, thrown: PackedPositions, kinds: Bytes
) -> None:
    write_every_throw(rulebook[0], positions, thrown, kinds)


@inlined
def write_every_throw(
    rules: Rulebook, positions: PackedPositions, thrown: PackedPositions, kinds: Bytes
) -> None:
    """If the dice vary with the position, `kinds` gets the kind of die that led to each of `thrown`."""
    batch, actions, throws = Batch(), Actions(), THROW_COUNTS[rules.dice]
    for index in range(len(positions)):
        for row in range(index * throws, (index + 1) * throws):
            thrown[row] = positions[index]
    throw = 0
    for start in range(0, len(thrown), WIDTH):
        count = unpack_batch(rules, thrown, start, batch)
        for lane in range(count):
            for die in range(MAX_DICE):
                actions.faces[die, lane] = _FACES[rules.dice, throw, die]
            throw = throw + 1 if throw + 1 < throws else 0
        if rules.dice_vary:
            found = kinds_of_die(rules, batch)
            actions.faces[0] = possible_face(found, actions.faces[0])
            for lane in range(count):
                kinds[start + lane] = found[lane]
        act(rules, batch, actions, False)
        pack_batch(rules, batch, thrown, start)
