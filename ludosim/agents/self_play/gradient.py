"""Stochastic gradient descent on a large network in floats."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.chase import encode_chase
from ludosim.agents.evaluator.encoding import encode_basic, encode_further
from ludosim.agents.evaluator.inputs import (
    BASIC_DENSE,
    BASIC_SPARSE,
    BIAS,
    CHASE_SPARSE,
    FURTHER_SPARSE,
    ROWS,
    Codes,
    active_rows,
    entry_of,
)
from ludosim.agents.evaluator.network import (
    CERTAIN,
    FIRST_UNITS,
    NO_ODDS,
    SECOND_UNITS,
    Chances,
    Layers,
    odds_below,
)
from ludosim.engine.batch import Batch
from ludosim.engine.packed import PackedPositions, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel, unrolled
from ludosim.engine.vector.lanes import first_lane
from ludosim.engine.vector.records import local_copy, local_record
from ludosim.engine.vector.units import Units, dot, row_of, where_positive, write_row
from ludosim.engine.vector.upper_layers import FRACTION_BITS
from ludosim.rules.board import CORNERS

Floats = NDArray[np.float32]

_ONE = 1 << FRACTION_BITS
_LOWEST_LOGIT = np.float32(-1e30)

_SCRATCH = np.dtype(
    (
        np.record,
        [
            ("second", np.float32, SECOND_UNITS),  # the activations
            ("second_steps", np.float32, SECOND_UNITS),
            ("errors", np.float32, CORNERS),
            ("inputs", np.uint16, ROWS + 1),  # the active ones
            ("second_active", np.uint8, SECOND_UNITS + 1),
        ],
    )
)


@quick_kernel
def descend(
    rulebook: CompiledRules,
    layers: Layers,
    inputs: NDArray[np.uint16],
    roles: NDArray[np.int64],
    sees_the_chase: bool,
    positions: PackedPositions,
    targets: Chances,
    weights: Floats,
    rate: float,
    first_layer_gain: int,
) -> None:
    """Take one step of descent on the cross-entropy of each position in turn."""
    rules, batch, codes, scratch = local_copy(rulebook[0]), Batch(), Codes(), local_record(_SCRATCH)
    for start in range(0, len(positions), WIDTH):
        lanes = unpack_batch(rules, positions, start, batch)
        encode_basic(rules, batch, codes)
        encode_further(rules, positions[start:], lanes, batch, codes)
        if sees_the_chase:
            encode_chase(rules, batch, codes)
        for lane in range(lanes):
            count, row = _list_active(codes, lane, inputs, scratch.inputs), start + lane
            hidden = _first_layer(layers.first, scratch.inputs, count)
            second = _second_layer(layers.second, layers.second_bias, hidden, scratch.second)
            _softmax(layers.output, layers.output_bias, roles, codes, lane, second, scratch.errors)
            own_rate = rate * np.float64(weights[row])
            _less_targets(rules, scratch.errors, targets, row, batch.mover[lane], own_rate)
            steps = _step_output(layers.output, layers.output_bias, roles, scratch.errors, second)
            steps_of_first = _step_second(layers.second, layers.second_bias, steps, hidden, scratch)
            _step_first(layers.first, scratch.inputs, count, steps_of_first * first_layer_gain)


@unrolled
def _list_dense(codes: Codes, lane: int, inputs: NDArray[np.uint16], active: NDArray[np.uint16]) -> int:
    active[0], count = BIAS, 1
    for row in range(BASIC_DENSE, ROWS):
        active[np.uint64(count)] = inputs[np.uint64(entry_of(codes, lane, row))]
        count += codes.rows[row, lane] != 0
    return count


@inlined
def _list_active(codes: Codes, lane: int, inputs: NDArray[np.uint16], active: NDArray[np.uint16]) -> int:
    count = _list_dense(codes, lane, inputs, active)
    for word in (BASIC_SPARSE, FURTHER_SPARSE, CHASE_SPARSE):
        rows = active_rows(codes, word, lane)
        while rows:
            active[np.uint64(count)] = inputs[np.uint64(entry_of(codes, lane, word + first_lane(rows)))]
            rows, count = rows & (rows - 1), count + 1
    return count


@inlined
def _first_layer(weights: Floats, active: NDArray[np.uint16], count: int) -> Units:
    total = row_of(weights, active[0], FIRST_UNITS)
    for index in range(1, count):
        total += row_of(weights, active[index], FIRST_UNITS)
    return where_positive(total, total)


@inlined
def _second_layer(weights: Floats, bias: Floats, hidden: Units, sums: Floats) -> Units:
    for unit in range(SECOND_UNITS):
        sums[unit] = dot(row_of(weights, unit, FIRST_UNITS), hidden)
    total = row_of(sums, 0, SECOND_UNITS) + row_of(bias, 0, SECOND_UNITS)
    return where_positive(total, total)


@unrolled
def _softmax(
    weights: Floats,
    bias: Floats,
    roles: NDArray[np.int64],
    codes: Codes,
    lane: int,
    second: Units,
    out: Floats,
) -> None:
    """The network's own tables give exp, since the C library's differs between platforms."""
    highest, total = _LOWEST_LOGIT, np.float32(0)
    for colour in range(CORNERS):
        logit = bias[roles[colour]] + dot(row_of(weights, roles[colour], SECOND_UNITS), second)
        out[colour] = logit if codes.racing[colour, lane] else _LOWEST_LOGIT
        highest = max(highest, out[colour])
    for colour in range(CORNERS):
        below = (highest - out[colour]) * np.float32(_ONE)
        out[colour] = odds_below(int(below) if below < NO_ODDS else NO_ODDS)
        total += out[colour]
    for colour in range(CORNERS):
        out[colour] /= total


@unrolled
def _less_targets(
    rules: Rulebook, errors: Floats, targets: Chances, row: int, mover: int, rate: float
) -> None:
    """Turn the network's chances into a step for each logit. Partners each aim at half the team's chance."""
    whole = CERTAIN * (2 if rules.teams else 1)
    for colour in range(CORNERS):
        target = np.float64(targets[row, (mover + colour) % CORNERS]) / whole
        errors[colour] = rate * (target - np.float64(errors[colour]))


@unrolled
def _step_output(
    weights: Floats, bias: Floats, roles: NDArray[np.int64], errors: Floats, second: Units
) -> Units:
    """Update the output layer, and return the steps of the second layer's units."""
    steps = second * 0
    for colour in range(CORNERS):
        old = row_of(weights, roles[colour], SECOND_UNITS)
        steps += old * errors[colour]
        write_row(weights, roles[colour], old + second * errors[colour])
        bias[roles[colour]] += errors[colour]
    return where_positive(second, steps)


@inlined
def _step_second(weights: Floats, bias: Floats, steps: Units, hidden: Units, scratch: Any) -> Units:
    """Update the second layer, skipping its idle units, and return the steps of the first layer's units."""
    write_row(bias, 0, row_of(bias, 0, SECOND_UNITS) + steps)
    write_row(scratch.second_steps, 0, steps)
    count, steps_of_first = 0, hidden * 0
    for unit in range(SECOND_UNITS):
        scratch.second_active[np.uint64(count)] = unit
        count += scratch.second_steps[unit] != 0
    for index in range(count):
        active = scratch.second_active[index]
        old, step = row_of(weights, active, FIRST_UNITS), scratch.second_steps[active]
        steps_of_first += old * step
        write_row(weights, active, old + hidden * step)
    return where_positive(hidden, steps_of_first)


@inlined
def _step_first(weights: Floats, active: NDArray[np.uint16], count: int, steps: Units) -> None:
    for index in range(count):
        write_row(weights, active[index], row_of(weights, active[index], FIRST_UNITS) + steps)
