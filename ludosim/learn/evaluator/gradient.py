"""The evaluator's network in floats, and stochastic gradient descent on it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.evaluator import SHAPES
from ludosim.agents.evaluator.inputs import (
    BIAS,
    ROWS,
    SPARSE_ROWS,
    TABLE_INPUTS,
    Codes,
    active_sparse_rows,
    encode,
    entry_of,
)
from ludosim.agents.evaluator.network import CERTAIN, Layers
from ludosim.agents.evaluator.upper_layers import FIRST_UNITS, FRACTION_BITS, SECOND_UNITS
from ludosim.engine.batch import Batch
from ludosim.engine.packed import Positions, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel, unrolled
from ludosim.engine.vector.lanes import first_lane
from ludosim.engine.vector.records import local_copy, local_record
from ludosim.engine.vector.units import Units, aligned_copy, dot, row_of, where_positive, write_row
from ludosim.rules.board import CORNERS

Floats = NDArray[np.float32]

_ONE = 1 << FRACTION_BITS
_PROGRESS_SPREAD, _CENSUS_SPREAD = 0.15, 0.2
_LARGEST_LOGIT = np.float32(40)


def fresh_layers(rng: np.random.Generator) -> Layers:
    """Random weights that already vary smoothly with progress, which one-hot inputs are slow to learn."""
    layers = Layers(**{name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()})
    for colour in range(CORNERS):
        direction = rng.normal(0, _PROGRESS_SPREAD, FIRST_UNITS)
        inputs = TABLE_INPUTS["progress", colour]
        layers.first[inputs] = np.outer(np.linspace(0.2, 1.2, len(inputs)), direction)
        inputs = TABLE_INPUTS["census", colour]
        layers.first[inputs] = np.outer(np.arange(len(inputs)) // 5 * 1.2 - 1, direction)
    layers.second[:] = rng.normal(0, FIRST_UNITS**-0.5, layers.second.shape)
    layers.second_bias[:] = 0.1
    layers.output[:] = rng.normal(0, 0.1, layers.output.shape)
    return layers


def in_integers(layers: Layers) -> Layers:
    limits = np.iinfo(np.int16)
    return Layers(*(np.rint(layer * _ONE).clip(limits.min, limits.max).astype(np.int16) for layer in layers))


def on_cache_lines(layers: Layers) -> Layers:
    return Layers(*map(aligned_copy, layers))


def in_floats(layers: Layers) -> Layers:
    return Layers(*(layer.astype(np.float32) / _ONE for layer in layers))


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
    positions: Positions,
    targets: Floats,
    weights: Floats,
    rate: float,
) -> None:
    """One step on the cross-entropy of each position in turn."""
    rules, batch, codes, scratch = local_copy(rulebook[0]), Batch(), Codes(), local_record(_SCRATCH)
    for start in range(0, len(positions), WIDTH):
        lanes = unpack_batch(positions, start, batch)
        encode(rules, batch, codes)
        for lane in range(lanes):
            count, row = _list_active(codes, lane, inputs, scratch.inputs), start + lane
            hidden = _first_layer(layers.first, scratch.inputs, count)
            second = _second_layer(layers.second, layers.second_bias, hidden, scratch.second)
            _softmax(layers.output, layers.output_bias, roles, codes, lane, second, scratch.errors)
            _less_targets(rules, scratch.errors, targets, row, batch.mover[lane], rate * weights[row])
            steps = _step_output(layers.output, layers.output_bias, roles, scratch.errors, second)
            steps_of_first = _step_second(layers.second, layers.second_bias, steps, hidden, scratch)
            _step_first(layers.first, scratch.inputs, count, steps_of_first)


@unrolled
def _list_dense(codes: Codes, lane: int, inputs: NDArray[np.uint16], active: NDArray[np.uint16]) -> int:
    active[0], count = BIAS, 1
    for row in range(SPARSE_ROWS, ROWS):
        active[np.uint64(count)] = inputs[np.uint64(entry_of(codes, lane, row))]
        count += codes.rows[row, lane] != 0
    return count


@inlined
def _list_active(codes: Codes, lane: int, inputs: NDArray[np.uint16], active: NDArray[np.uint16]) -> int:
    count, rows = _list_dense(codes, lane, inputs, active), active_sparse_rows(codes, lane)
    while rows:
        active[np.uint64(count)] = inputs[np.uint64(entry_of(codes, lane, first_lane(rows)))]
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
    total = np.float32(0)
    for colour in range(CORNERS):
        logit = bias[roles[colour]] + dot(row_of(weights, roles[colour], SECOND_UNITS), second)
        out[colour] = (
            math.exp(min(max(logit, -_LARGEST_LOGIT), _LARGEST_LOGIT)) if codes.racing[colour, lane] else 0
        )
        total += out[colour]
    for colour in range(CORNERS):
        out[colour] /= total


@unrolled
def _less_targets(
    rules: Rulebook, errors: Floats, targets: Floats, row: int, mover: int, rate: float
) -> None:
    """Turn the network's chances into the step for each logit. Partners each aim at half their team's."""
    whole = CERTAIN * (2 if rules.teams else 1)
    for colour in range(CORNERS):
        errors[colour] = rate * (targets[row, (mover + colour) % CORNERS] / whole - errors[colour])


@unrolled
def _step_output(
    weights: Floats, bias: Floats, roles: NDArray[np.int64], errors: Floats, second: Units
) -> Units:
    """Returns the steps of the second layer's units."""
    steps = second * 0
    for colour in range(CORNERS):
        old = row_of(weights, roles[colour], SECOND_UNITS)
        steps += old * errors[colour]
        write_row(weights, roles[colour], old + second * errors[colour])
        bias[roles[colour]] += errors[colour]
    return where_positive(second, steps)


@inlined
def _step_second(weights: Floats, bias: Floats, steps: Units, hidden: Units, scratch: Any) -> Units:
    """Returns the steps of the first layer's units. Many of the second's are idle, and are passed over."""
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
