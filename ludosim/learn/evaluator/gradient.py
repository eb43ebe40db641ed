"""The evaluator's network in floats, and stochastic gradient descent on it."""

import numpy as np
from numba.extending import register_jitable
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
from ludosim.agents.evaluator.network import CERTAIN, Chances, Layers
from ludosim.agents.evaluator.units import FIRST_UNITS, FRACTION_BITS, SECOND_UNITS
from ludosim.engine.batch import Batch
from ludosim.engine.packed import Positions, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.vector.compiling import WIDTH, inlined, kernel, unrolled
from ludosim.engine.vector.lanes import first_lane
from ludosim.engine.vector.records import local_copy
from ludosim.rules.board import CORNERS

Floats = NDArray[np.float32]

_ONE = 1 << FRACTION_BITS
_PROGRESS_SPREAD, _CENSUS_SPREAD = 0.15, 0.2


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


def in_floats(layers: Layers) -> Layers:
    return Layers(*(layer.astype(np.float32) / _ONE for layer in layers))


@kernel
def descend(
    rulebook: CompiledRules,
    layers: Layers,
    inputs: NDArray[np.uint16],
    roles: NDArray[np.int64],
    positions: Positions,
    targets: Chances,
    rate: float,
) -> None:
    """One step on the cross-entropy of each position in turn."""
    rules, batch, codes = local_copy(rulebook[0]), Batch(), Codes()
    active = np.empty(ROWS + 1, np.uint16)
    hidden, hidden_step = np.empty(FIRST_UNITS, np.float32), np.empty(FIRST_UNITS, np.float32)
    second, errors = np.empty(SECOND_UNITS, np.float32), np.empty(CORNERS, np.float32)
    for start in range(0, len(positions), WIDTH):
        lanes = unpack_batch(positions, start, batch)
        encode(rules, batch, codes)
        for lane in range(lanes):
            count = _list_active(codes, lane, inputs, active)
            _first_layer(layers.first, active, count, hidden)
            _second_layer(layers.second, layers.second_bias, hidden, second)
            _softmax(layers.output, layers.output_bias, roles, codes, lane, second, errors)
            _less_targets(rules, errors, targets, start + lane, batch.mover[lane], rate)
            _step_output(layers.output, layers.output_bias, roles, errors, second)
            _step_second(layers.second, layers.second_bias, second, hidden, hidden_step)
            _step_first(layers.first, active, count, hidden_step)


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
def _first_layer(weights: Floats, active: NDArray[np.uint16], count: int, hidden: Floats) -> None:
    for unit in range(FIRST_UNITS):
        hidden[unit] = 0
    for index in range(count):
        row = active[index]
        for unit in range(FIRST_UNITS):
            hidden[unit] += weights[row, unit]
    for unit in range(FIRST_UNITS):
        hidden[unit] = max(hidden[unit], np.float32(0))


def _second_layer(weights: Floats, bias: Floats, hidden: Floats, second: Floats) -> None:
    for unit in range(SECOND_UNITS):
        total = bias[unit]
        for source in range(FIRST_UNITS):
            total += weights[unit, source] * hidden[source]
        second[unit] = max(total, np.float32(0))


register_jitable(forceinline=True, fastmath=True)(_second_layer)  # lets its sums use vectors


@inlined
def _softmax(
    weights: Floats,
    bias: Floats,
    roles: NDArray[np.int64],
    codes: Codes,
    lane: int,
    second: Floats,
    out: Floats,
) -> None:
    total = 0.0
    for colour in range(CORNERS):
        logit = bias[roles[colour]]
        for unit in range(SECOND_UNITS):
            logit += weights[roles[colour], unit] * second[unit]
        out[colour] = (
            np.exp(min(max(logit, np.float32(-40)), np.float32(40))) if codes.racing[colour, lane] else 0
        )
        total += out[colour]
    for colour in range(CORNERS):
        out[colour] /= total


@inlined
def _less_targets(
    rules: Rulebook, errors: Floats, targets: Chances, row: int, mover: int, rate: float
) -> None:
    """Turn the network's chances into the step for each logit. Partners each aim at half their team's."""
    whole = CERTAIN * (2 if rules.teams else 1)
    for colour in range(CORNERS):
        errors[colour] = rate * (targets[row, (mover + colour) % CORNERS] / whole - errors[colour])


@inlined
def _step_output(
    weights: Floats, bias: Floats, roles: NDArray[np.int64], errors: Floats, second: Floats
) -> None:
    """Leaves the second layer's own step in `second`."""
    for unit in range(SECOND_UNITS):
        step = np.float32(0)
        for colour in range(CORNERS):
            step += errors[colour] * weights[roles[colour], unit]
            weights[roles[colour], unit] += errors[colour] * second[unit]
        second[unit] = step if second[unit] > 0 else 0
    for colour in range(CORNERS):
        bias[roles[colour]] += errors[colour]


@inlined
def _step_second(weights: Floats, bias: Floats, steps: Floats, hidden: Floats, hidden_step: Floats) -> None:
    for source in range(FIRST_UNITS):
        hidden_step[source] = 0
    for unit in range(SECOND_UNITS):
        step = steps[unit]
        bias[unit] += step
        for source in range(FIRST_UNITS):
            hidden_step[source] += step * weights[unit, source]
            weights[unit, source] += step * hidden[source]
    for source in range(FIRST_UNITS):
        hidden_step[source] = hidden_step[source] if hidden[source] > 0 else np.float32(0)


@inlined
def _step_first(weights: Floats, active: NDArray[np.uint16], count: int, hidden_step: Floats) -> None:
    for index in range(count):
        row = active[index]
        for unit in range(FIRST_UNITS):
            weights[row, unit] += hidden_step[unit]
