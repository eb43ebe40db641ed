"""The rules applied to arrays of packed positions, a batch at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT, Batch
from ludosim.engine.ending import colour_of, figure_of, is_over, write_places
from ludosim.engine.moves import generate_moves
from ludosim.engine.packed import PackedPositions, pack_batch, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.turn import has_nothing_to_spend, make_move, settle, throw
from ludosim.engine.vector.compiling import WIDTH, inlined, kernel
from ludosim.engine.vector.lanes import Block, RowArray, filled, lanes_in
from ludosim.engine.vector.lowering import compiled_block
from ludosim.rules.board import CORNERS
from ludosim.rules.values import MAX_DICE

Bytes = NDArray[np.uint8]

_NO_FACES = np.empty((0, MAX_DICE), np.uint8)
_NO_SLOTS = np.empty(0, np.uint8)


class Settled(NamedTuple):
    """Positions that await a throw, have a legal move, or are over."""

    positions: PackedPositions
    targets: Bytes  # by position and slot; 0 where there is no legal move


def settled(rulebook: CompiledRules, positions: PackedPositions) -> Settled:
    return Settled(*_step(rulebook, positions, _NO_FACES, _NO_SLOTS))


def after_throws(rulebook: CompiledRules, positions: PackedPositions, faces: Bytes) -> Settled:
    """Each position, which must await a throw, after its row of MAX_DICE faces (padded with zeros)."""
    return Settled(*_step(rulebook, positions, faces, _NO_SLOTS))


def after_moves(rulebook: CompiledRules, positions: PackedPositions, slots: Bytes) -> Settled:
    """Each position after the move in its slot, which must be legal."""
    return Settled(*_step(rulebook, positions, _NO_FACES, slots))


@compiled_block
class Actions(Block):
    faces = RowArray(MAX_DICE)
    slot = RowArray(1)


@kernel
def _step(
    rulebook: CompiledRules, positions: PackedPositions, faces: Bytes, slots: Bytes
) -> tuple[PackedPositions, Bytes]:
    rules, batch, actions = rulebook[0], Batch(), Actions()
    results = np.empty_like(positions)
    targets = np.empty((len(positions), rules.slots), np.uint8)
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        actions.slot[0] = filled(NO_SLOT)
        actions.faces[0] = filled(0)
        for lane in range(count):
            if len(slots):
                actions.slot[0, lane] = slots[start + lane]
            for die in range(MAX_DICE if len(faces) else 0):
                actions.faces[die, lane] = faces[start + lane, die]
        act(rules, batch, actions, len(slots) > 0)
        pack_batch(rules, batch, results, start)
        for lane in range(count):
            for slot in range(rules.slots):
                targets[start + lane, slot] = batch.targets[slot, lane]
    return results, targets


@inlined
def act(rules: Rulebook, batch: Batch, actions: Actions, moving: bool) -> None:
    """Throw or move, then settle until every lane has a legal move or nothing to spend."""
    batch.over |= is_over(rules, batch)  # a position that was set up by hand may be over already
    batch.throw_owed &= ~batch.over
    throw(rules, batch, actions.faces, actions.faces[0] != 0)
    while True:
        generate_moves(rules, batch)
        stuck = (batch.move_count == 0) & ~has_nothing_to_spend(batch)
        if moving:
            make_move(rules, batch, actions.slot[0])
        settle(rules, batch, stuck)
        if not (moving or lanes_in(stuck)):
            return
        moving = False


@kernel
def places_in(rulebook: CompiledRules, positions: PackedPositions) -> Bytes:
    """The places, by position and seat."""
    rules = rulebook[0]
    places = np.empty((len(positions), rules.players), np.uint8)
    for index in range(len(positions)):
        write_places(rules, positions[index], places[index])
    return places


@kernel
def figures_in(rulebook: CompiledRules, positions: PackedPositions) -> NDArray[np.uint16]:
    """Return the distance, score or points by which the rules rank each seat, by position and seat."""
    rules, figures = rulebook[0], np.zeros((len(positions), CORNERS), np.uint16)
    for index in range(len(positions)):
        position = positions[index]
        for seat in range(rules.players):
            figures[index, seat] = figure_of(rules, position, colour_of(rules, position, seat))
    return figures
