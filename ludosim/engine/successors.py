"""Every move of many positions at once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT, Batch
from ludosim.engine.moves import generate_moves
from ludosim.engine.packed import BONUS, DICE, POSITION, PackedPositions, pack_batch, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.turn import has_nothing_to_spend, make_move, settle
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel
from ludosim.engine.vector.lanes import Block, RowArray, filled, first_lane, lanes_in, where
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.records import local_copy

Indices = NDArray[np.int64]
Bytes = NDArray[np.uint8]

_TO_SPEND = DICE.mask | BONUS.mask
_ROWS_TO_COPY = Batch.targets.index  # the position comes before the generated moves


class Successors(NamedTuple):
    """A row for each legal move, in order of position and slot."""

    parents: Indices
    slots: Bytes
    positions: PackedPositions  # settled


def successors(rulebook: CompiledRules, positions: PackedPositions) -> Successors:
    return successors_of_contiguous(rulebook, np.ascontiguousarray(positions))


@inlined
def successors_of_contiguous(rulebook: CompiledRules, positions: PackedPositions) -> Successors:
    most = len(positions) * int(rulebook[0].slots)
    parents, slots, children = np.empty(most, np.int64), np.empty(most, np.uint8), np.empty(most, POSITION)
    rows = _expand(rulebook, positions, parents, slots, children, np.empty(WIDTH, POSITION))
    return Successors(parents[:rows], slots[:rows], children[:rows])


def has_moves(positions: PackedPositions) -> NDArray[np.bool_]:
    return is_moving(positions["flags"])  # type: ignore[no-any-return]


@inlined
def is_moving(flags: Any) -> Any:
    """A settled position has a move just when it has something to spend."""
    return flags & _TO_SPEND != 0


@quick_kernel
def _expand(
    rulebook: CompiledRules,
    positions: PackedPositions,
    parents: Indices,
    slots: Bytes,
    children: PackedPositions,
    scratch: PackedPositions,
) -> int:
    rules, batch, rows = local_copy(rulebook[0]), Batch(), 0
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        write_successors(rules, batch, count, children, slots, rows, scratch)
        for lane in range(count):
            for move in range(rules.slots):  # later lanes overwrite any excess, which saves a branch
                parents[rows + move] = start + lane
            rows += batch.move_count[lane]
    return rows


@compiled_block
class _Places(Block):
    next_row = RowArray(1, np.uint32)


@inlined
def write_successors(
    rules: Rulebook,
    batch: Batch,
    count: int,
    children: PackedPositions,
    slots: Bytes,
    row: int,
    scratch: PackedPositions,
) -> None:
    """Write the successors of the first `count` lanes, from `row` on. `scratch` has room for a batch."""
    child, places = Batch(), _Places()
    in_use = (2 << (count - 1)) - 1  # a shift by all 64 bits would be undefined
    generate_moves(rules, batch)
    for lane in range(count):
        places.next_row[0, lane] = row
        row += batch.move_count[lane]
    for slot in range(rules.slots):
        lanes = in_use & lanes_in(batch.targets[slot] != 0)
        if lanes:
            _play_slot(rules, batch, child, slot)
            pack_batch(rules, child, scratch, 0)
        while lanes:
            lane = first_lane(lanes)
            row = places.next_row[0, lane]
            children[row], slots[row], places.next_row[0, lane] = scratch[lane], slot, row + 1
            lanes &= lanes - 1


@inlined
def _play_slot(rules: Rulebook, batch: Batch, child: Batch, slot: int) -> None:
    """Fill `child` with the settled positions after the move in a slot, in the lanes that have one."""
    for row in range(_ROWS_TO_COPY):
        child.cells[row] = batch.cells[row]
    legal = batch.targets[slot] != 0
    child.targets[slot] = batch.targets[slot]
    make_move(rules, child, where(legal, slot, NO_SLOT))
    stuck = filled(0)
    while True:
        settle(rules, child, stuck)
        spending = legal & ~has_nothing_to_spend(child)
        if not lanes_in(spending):
            return
        generate_moves(rules, child)
        stuck = spending & (child.move_count == 0)
        if not lanes_in(stuck):
            return
