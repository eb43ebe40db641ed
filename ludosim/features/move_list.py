"""The legal moves of many positions as one list of records, and the kernels that go through it.

The moves of one position, its *decision*, lie side by side in the order of their slots.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import MAX_SLOTS, PIECES, Batch, is_rival
from ludosim.engine.landing import aim
from ludosim.engine.moves import generate_moves
from ludosim.engine.packed import PackedPositions, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel
from ludosim.engine.vector.lanes import TRUE, Block, Row, RowArray, filled, maximum
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.records import local_copy
from ludosim.features.move_features import FEATURE_COUNT, Features, measure_moves
from ludosim.features.threats import Rivals
from ludosim.rules.board import CORNERS

Flags = NDArray[np.bool_]
Numbers = NDArray[np.int64]
ListedMove: TypeAlias = Any
MoveList: TypeAlias = NDArray[Any]

_MOVE = np.dtype(
    (
        np.record,
        [
            ("decision", np.int32),
            ("slot", np.uint8),
            ("source", np.uint8),
            ("target", np.uint8),
            ("end", np.uint8),
            ("features", np.uint8, FEATURE_COUNT),
            ("rivals", np.uint8, CORNERS),  # by colour: a mask of those that still play
            ("leader_standing", np.uint8),
        ],
    ),
    align=True,
)


@compiled_block
class _Details(Block):
    """The rows that a listed move needs besides its features."""

    ends = RowArray(MAX_SLOTS)
    rivals = RowArray(CORNERS)
    leader_standing = Row()


def list_moves(rulebook: CompiledRules, positions: PackedPositions) -> MoveList:
    room = np.empty(len(positions) * rulebook["slots"].item(), _MOVE)
    return room[: _write_moves(rulebook, positions, room)]


@quick_kernel
def _write_moves(rulebook: CompiledRules, positions: PackedPositions, moves: MoveList) -> int:
    rules, listed = local_copy(rulebook[0]), 0
    batch, features, rivals, details = Batch(), Features(), Rivals(), _Details()
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        generate_moves(rules, batch)
        measure_moves(rules, batch, features, rivals, filled(TRUE), True)
        _find_details(rules, batch, rivals, details)
        for lane in range(count):
            for slot in range(rules.slots):
                if batch.targets[slot, lane]:
                    moves[listed].decision = start + lane
                    _write_move(batch, features, details, slot, lane, moves[listed])
                    listed += 1
    return listed


@inlined
def _find_details(rules: Rulebook, batch: Batch, rivals: Rivals, details: _Details) -> None:
    for slot in range(rules.slots):
        details.ends[slot] = aim(rules, batch, batch.pieces[slot % PIECES], batch.targets[slot])
    details.leader_standing = filled(0)
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            plays = batch.finished[colour] == 0
            details.rivals[colour] = plays
            details.leader_standing = maximum(details.leader_standing, rivals.standing[colour] & plays)


@inlined
def _write_move(
    batch: Batch, features: Features, details: _Details, slot: int, lane: int, move: ListedMove
) -> None:
    move.slot, move.source = slot, batch.pieces[slot % PIECES, lane]
    move.target, move.end = batch.targets[slot, lane], details.ends[slot, lane]
    for feature in range(FEATURE_COUNT):
        move.features[feature] = features.values[FEATURE_COUNT * slot + feature, lane]
    for colour in range(CORNERS):
        move.rivals[colour] = details.rivals[colour, lane]
    move.leader_standing = details.leader_standing[lane]


@inlined
def end_of_decision(moves: MoveList, first: int) -> int:
    """Return the index after the last move of the decision that begins at `first`."""
    stop = first + 1
    while stop < len(moves) and moves[stop].decision == moves[first].decision:
        stop += 1
    return stop


@quick_kernel
def write_greatest(moves: MoveList, values: NDArray[Any], greatest: NDArray[Any]) -> None:
    """For each move, write the greatest of the values in its decision."""
    first = 0
    while first < len(moves):
        stop, most = end_of_decision(moves, first), values[first]
        for index in range(first, stop):
            most = max(most, values[index])
        for index in range(first, stop):
            greatest[index] = most
        first = stop


@quick_kernel
def write_wanted(moves: MoveList, flags: Flags, wanted: bool, kept: MoveList) -> int:
    """Copy the moves whose flag is wanted, or all moves of a decision with none, and count them."""
    first, count = 0, 0
    while first < len(moves):
        stop, has_wanted = end_of_decision(moves, first), False
        for index in range(first, stop):
            has_wanted |= flags[index] == wanted
        for index in range(first, stop):
            kept[count] = moves[index]
            count += flags[index] == wanted or not has_wanted
        first = stop
    return count
