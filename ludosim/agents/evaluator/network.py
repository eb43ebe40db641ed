"""The network at play. It computes in integers, so every CPU gets the same values."""

from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.chase import encode_chase
from ludosim.agents.evaluator.encoding import encode_basic, encode_further
from ludosim.agents.evaluator.inputs import (
    ALL_ENTRIES,
    ALL_INPUTS,
    BASIC_DENSE,
    BASIC_SPARSE,
    BIAS,
    CHASE_SPARSE,
    FURTHER_SPARSE,
    INPUTS_BEFORE_THE_CHASE,
    NO_INPUT,
    ROWS,
    Codes,
    active_rows,
    entry_of,
    inputs_by_entry,
    roles_for,
)
from ludosim.engine.batch import PARTNER, Batch
from ludosim.engine.packed import PackedPositions, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel, unrolled
from ludosim.engine.vector.lanes import Block, RowArray, filled, first_lane, maximum, minimum, where, widened
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.records import local_copy, local_record
from ludosim.engine.vector.units import Units, aligned_copy, row_of, where_positive, write_row
from ludosim.engine.vector.upper_layers import (
    FRACTION_BITS,
    ROWS_AT_ONCE,
    output_sums,
    paired,
    write_second_layer,
)
from ludosim.rules.board import CORNERS

FIRST_UNITS, SECOND_UNITS = 128, 16

_CERTAIN_BITS = 24
CERTAIN = 1 << _CERTAIN_BITS  # a chance of 1

# exp(-x) is the product of two look-ups. Decimal makes the tables exact on any platform.
_EXP_BITS = 7
_EXP_ENTRIES = 1 << _EXP_BITS
_EXP_COARSE, _EXP_FINE = (
    np.array(
        [round(CERTAIN * (Decimal(-entry * step) / 2**FRACTION_BITS).exp()) for entry in range(_EXP_ENTRIES)]
    )
    for step in (_EXP_ENTRIES, 1)
)
_EXP_COARSE, NO_ODDS = np.append(_EXP_COARSE, 0), _EXP_ENTRIES**2
_ZERO_LOGIT = 1 << 31  # words are unsigned, and no weights can take a logit so far from zero

_USUAL_BASIC_ROWS, _USUAL_FURTHER_ROWS = 4, 2  # most positions have about so many sparse rows active
_LAST_BIT = -(1 << 63)  # of a word, so that an empty set still has a first row

Shorts = NDArray[np.int16]
Four = tuple[int, int, int, int]  # by colour
Chances = NDArray[np.int32]  # by position and corner; partners share their team's


class Layers(NamedTuple):
    """Two hidden layers with ReLU, then a logit for each colour. The first layer's bias is an input."""

    first: NDArray[Any]  # by input and unit
    second: NDArray[Any]  # by unit and first unit
    second_bias: NDArray[Any]
    output: NDArray[Any]  # by colour and second unit
    output_bias: NDArray[Any]


def shapes_for(inputs: int, first_units: int) -> dict[str, tuple[int, ...]]:
    return {
        "first": (inputs, first_units),
        "second": (SECOND_UNITS, first_units),
        "second_bias": (SECOND_UNITS,),
        "output": (CORNERS, SECOND_UNITS),
        "output_bias": (CORNERS,),
    }


SHAPES = shapes_for(ALL_INPUTS, FIRST_UNITS)

# All that the kernel needs of a network, in one record because each argument slows a call.
NETWORK = np.dtype(
    (
        np.record,
        [
            ("first", np.int16, (ALL_ENTRIES, FIRST_UNITS)),
            ("second", np.int16, (FIRST_UNITS // 2, SECOND_UNITS, 2)),
            ("second_bias", np.int32, SECOND_UNITS),
            ("output", np.int64, (SECOND_UNITS, CORNERS)),
            ("output_bias", np.int32, CORNERS),
            ("sees_the_chase", np.int64),  # if not, those inputs have no weights, and are left out
        ],
    )
)
_ACTIVATIONS = np.dtype(
    (
        np.record,
        [("first", np.int16, WIDTH * FIRST_UNITS), ("second", np.int32, WIDTH * SECOND_UNITS)],
    )
)
_ENTRY_LIST = np.dtype((np.record, [("entries", np.uint16, ROWS)]))

CompiledNetwork: TypeAlias = NDArray[Any]  # of one NETWORK


def compiled_network(layers: Layers, players: int) -> CompiledNetwork:
    roles = list(roles_for(players))
    network = aligned_copy(np.zeros(1, NETWORK))
    inputs = inputs_by_entry(tuple(roles))
    network["first"] = layers.first.take(inputs, axis=0)
    network["first"][0, inputs == NO_INPUT] = 0
    network["second"], network["second_bias"] = paired(layers.second), layers.second_bias
    network["output"], network["output_bias"] = layers.output[roles].T, layers.output_bias[roles]
    network["sees_the_chase"] = layers.first[INPUTS_BEFORE_THE_CHASE:].any()
    return network


def chances(rulebook: CompiledRules, network: CompiledNetwork, positions: PackedPositions) -> Chances:
    """Return each corner's chance to be the next to win, in positions that await a throw."""
    result = np.empty((len(positions), CORNERS), np.int32)
    write_chances(rulebook, network, positions, result)
    return result


@quick_kernel
def write_chances(
    rulebook: CompiledRules, networks: CompiledNetwork, positions: PackedPositions, result: Chances
) -> None:
    """Compute a layer at a time for a batch, so that the CPU can work on several positions at once."""
    rules, network, batch, codes = local_copy(rulebook[0]), networks[0], Batch(), Codes()
    units, softmax = local_record(_ACTIVATIONS), _Softmax()
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        encode_basic(rules, batch, codes)
        encode_further(rules, positions[start:], count, batch, codes)
        if network.sees_the_chase:
            encode_chase(rules, batch, codes)
        for lane in range(count):
            write_row(units.first, lane, _first_layer(network.first, codes, lane))
        for lane in range(0, count, ROWS_AT_ONCE):
            write_second_layer(network.second, network.second_bias, units.first, lane, units.second)
        for lane in range(count):
            _write_logits(output_sums(network.output, units.second, lane), network.output_bias, softmax, lane)
        _measure_from_highest(codes, softmax)
        for lane in range(count):
            _write_softmax(rules, softmax, lane, batch.mover[lane], result, start + lane)


@unrolled
def _first_layer_by_list(weights: Shorts, codes: Codes, lane: int) -> Units:
    """A GPU's thread lists the active entries first, which leaves its registers free for the units."""
    entries, count = local_record(_ENTRY_LIST).entries, 0
    for row in range(BASIC_DENSE, ROWS):
        entries[count], count = entry_of(codes, lane, row), count + 1
    for row in range(BASIC_DENSE):
        if codes.rows[row, lane]:
            entries[count], count = entry_of(codes, lane, row), count + 1
    total = _with_entries(row_of(weights, BIAS), weights, entries[:count])
    return where_positive(total, total)


@inlined
def _with_entries(total: Units, weights: Shorts, entries: NDArray[np.uint16]) -> Units:
    for index in range(len(entries)):
        total += row_of(weights, entries[index])
    return total


@inlined
def _first_layer_by_bits(weights: Shorts, codes: Codes, lane: int) -> Units:
    total = _with_dense_rows(row_of(weights, BIAS), weights, codes, lane)
    total, basic = _with_usual_rows(total, weights, codes, lane, BASIC_SPARSE, _USUAL_BASIC_ROWS)
    total, further = _with_usual_rows(total, weights, codes, lane, FURTHER_SPARSE, _USUAL_FURTHER_ROWS)
    total = _with_rows(total, weights, codes, lane, CHASE_SPARSE, active_rows(codes, CHASE_SPARSE, lane))
    total = _with_rows(total, weights, codes, lane, FURTHER_SPARSE, further)
    total = _with_rows(total, weights, codes, lane, BASIC_SPARSE, basic)
    return where_positive(total, total)


_first_layer = _first_layer_by_list if WIDTH == 1 else _first_layer_by_bits


@unrolled
def _with_dense_rows(total: Units, weights: Shorts, codes: Codes, lane: int) -> Units:
    """Add every dense row, since adding zeros costs less than a branch that the CPU cannot foresee."""
    for row in range(BASIC_DENSE, ROWS):
        total += row_of(weights, entry_of(codes, lane, row))
    return total


@unrolled
def _with_usual_rows(
    total: Units, weights: Shorts, codes: Codes, lane: int, word: int, count: int
) -> tuple[Units, int]:
    """Add the first `count` sparse rows without a branch. Return the total and the rows that are left."""
    rows = active_rows(codes, word, lane)
    for _ in range(count):
        entry = entry_of(codes, lane, word + first_lane(rows | _LAST_BIT))
        total += row_of(weights, entry if rows else NO_INPUT)
        rows &= rows - 1
    return total, rows


@inlined
def _with_rows(total: Units, weights: Shorts, codes: Codes, lane: int, word: int, rows: int) -> Units:
    while rows:
        total += row_of(weights, entry_of(codes, lane, word + first_lane(rows)))
        rows &= rows - 1
    return total


@compiled_block
class _Softmax(Block):
    logits = RowArray(CORNERS, np.uint32)  # by colour, counted from _ZERO_LOGIT
    below = RowArray(CORNERS, np.uint32)  # how far each logit lies below the highest


@unrolled
def _write_logits(sums: Four, bias: NDArray[np.int32], softmax: _Softmax, lane: int) -> None:
    for colour in range(CORNERS):
        softmax.logits[colour, lane] = (sums[colour] >> FRACTION_BITS) + int(bias[colour]) + _ZERO_LOGIT


@inlined
def _measure_from_highest(codes: Codes, softmax: _Softmax) -> None:
    """Measure each logit from the highest one. Only the colours that still race take part."""
    highest = widened(filled(0))
    for colour in range(CORNERS):
        highest = maximum(highest, where(codes.racing[colour], softmax.logits[colour], 0))
    for colour in range(CORNERS):
        below = minimum(highest - softmax.logits[colour], NO_ODDS - 1)
        softmax.below[colour] = where(codes.racing[colour], below, NO_ODDS)


@unrolled
def _write_softmax(
    rules: Rulebook, softmax: _Softmax, lane: int, mover: int, result: Chances, row: int
) -> None:
    odds = _odds(softmax, 0, lane), _odds(softmax, 1, lane), _odds(softmax, 2, lane), _odds(softmax, 3, lane)
    total = odds[0] + odds[1] + odds[2] + odds[3]
    reciprocal = np.int64(np.uint64(CERTAIN << _CERTAIN_BITS) // np.uint64(total + (total == 0)))
    for colour in range(CORNERS):
        own = odds[colour] + odds[colour ^ PARTNER] * rules.teams
        result[row, (mover + colour) & (CORNERS - 1)] = own * reciprocal >> _CERTAIN_BITS


@inlined
def _odds(softmax: _Softmax, colour: int, lane: int) -> int:
    return odds_below(softmax.below[colour, lane])


@inlined
def odds_below(below: int) -> int:
    """Return exp(-below) as a share of CERTAIN. `below` has FRACTION_BITS, and is at most NO_ODDS."""
    odds: int = _EXP_COARSE[below >> _EXP_BITS] * _EXP_FINE[below & (_EXP_ENTRIES - 1)] >> _CERTAIN_BITS
    return odds
