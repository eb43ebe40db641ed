"""Every move of many positions at once: one level of a search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT, Batch
from ludosim.engine.moves import generate_moves
from ludosim.engine.packed import BONUS, DICE, POSITION, RAW_POSITION, Positions, pack_batch, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.turn import has_nothing_to_spend, make_move, settle
from ludosim.engine.vector.compiling import WIDTH, inlined, kernel
from ludosim.engine.vector.lanes import filled, first_lane, lanes_in, local_copy, where

Indices = NDArray[np.int64]

_ROWS_TO_COPY = Batch.targets.index  # the position comes before the generated moves


class Successors(NamedTuple):
    """A row for each legal move, in order of position and slot."""

    parents: Indices
    slots: NDArray[np.uint8]
    positions: Positions  # settled
    firsts: Indices  # by parent: the row of its first move


def successors(rulebook: CompiledRules, positions: Positions) -> Successors:
    return Successors(*_expand(rulebook, positions))


def has_moves(positions: Positions) -> NDArray[np.bool_]:
    """A settled position has a move just when it has something to spend."""
    return positions["flags"] & (DICE.mask | BONUS.mask) != 0  # type: ignore[no-any-return]


def rows_of(positions: Positions, rows: Indices) -> Positions:
    """`positions[rows]`."""
    return positions.view(RAW_POSITION)[rows].view(POSITION)


@kernel
def _expand(
    rulebook: CompiledRules, positions: Positions
) -> tuple[Indices, NDArray[np.uint8], Positions, Indices]:
    rules, batch, child = local_copy(rulebook[0]), Batch(), Batch()
    most = len(positions) * rules.slots
    parents, slots, children = np.empty(most, np.int64), np.empty(most, np.uint8), np.empty(most, POSITION)
    firsts, next_rows, rows = np.empty(len(positions), np.int64), np.empty(WIDTH, np.int64), 0
    by_lane = np.empty(WIDTH, POSITION)
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(positions, start, batch)
        in_use = (2 << (count - 1)) - 1  # a shift by all 64 bits would be undefined
        generate_moves(rules, batch)
        for lane in range(count):
            firsts[start + lane] = next_rows[lane] = rows
            rows += batch.move_count[lane]
        for slot in range(rules.slots):
            lanes = in_use & lanes_in(batch.targets[slot] != 0)
            if lanes:
                _play_slot(rules, batch, child, slot)
                pack_batch(child, by_lane, 0)
            while lanes:
                lane = first_lane(lanes)
                row = next_rows[lane]
                parents[row], slots[row], next_rows[lane] = start + lane, slot, row + 1
                children[row] = by_lane[lane]
                lanes &= lanes - 1
    return parents[:rows], slots[:rows], children[:rows], firsts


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
