"""The features of the moves of many positions, as plain arrays."""

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import Batch
from ludosim.engine.moves import generate_moves
from ludosim.engine.packed import PIECE_ROWS, PackedPositions, unpack_batch
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.vector.compiling import WIDTH, kernel
from ludosim.engine.vector.lanes import TRUE, filled
from ludosim.engine.vector.records import local_copy
from ludosim.features.move_features import FEATURE_COUNT, Features, measure_moves
from ludosim.features.threats import Rivals

Bytes = NDArray[np.uint8]


@kernel
def measure_positions(rulebook: CompiledRules, positions: PackedPositions) -> tuple[Bytes, Bytes, Bytes]:
    """By position: its pieces, the target in each slot, and the features of each slot that has one."""
    rules = local_copy(rulebook[0])
    batch, features, rivals = Batch(), Features(), Rivals()
    pieces = np.empty((len(positions), PIECE_ROWS), np.uint8)
    targets = np.empty((len(positions), rules.slots), np.uint8)
    values = np.empty((len(positions), rules.slots, FEATURE_COUNT), np.uint8)
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(positions, start, batch)
        generate_moves(rules, batch)
        measure_moves(rules, batch, features, rivals, filled(TRUE), True)
        for lane in range(count):
            index = start + lane
            for row in range(PIECE_ROWS):
                pieces[index, row] = batch.pieces[row, lane]
            for slot in range(rules.slots):
                targets[index, slot] = batch.targets[slot, lane]
                if targets[index, slot]:
                    for feature in range(FEATURE_COUNT):
                        values[index, slot, feature] = features.values[FEATURE_COUNT * slot + feature, lane]
    return pieces, targets, values


def best_slots(scores: NDArray[np.int64]) -> Bytes:
    """From scores by position and slot. A tie goes to the last slot, as it does in the compiled loop."""
    return (scores.shape[1] - 1 - scores[:, ::-1].argmax(axis=1)).astype(np.uint8)  # type: ignore[no-any-return]
