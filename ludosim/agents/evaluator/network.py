"""The network at play. It computes in integers, so every CPU gets the same values."""

from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.inputs import (
    BIAS,
    INPUTS,
    PART_ROWS,
    PARTS,
    Codes,
    active_rows,
    encode,
    input_of,
    roles_for,
    row_offsets,
)
from ludosim.agents.evaluator.units import (
    FIRST_UNITS,
    FRACTION_BITS,
    SECOND_UNITS,
    Units,
    output_sums,
    paired,
    plus,
    rectified,
    row_of,
    write_row,
    write_second_layer,
)
from ludosim.engine.batch import PARTNER, Batch
from ludosim.engine.packed import Positions, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel
from ludosim.engine.vector.lanes import first_lane, local_copy, local_record
from ludosim.rules.board import CORNERS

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


# All that the kernel needs of a network, in one record because each argument slows a call.
_NETWORK = np.dtype(
    (
        np.record,
        [
            ("first", np.int16, (INPUTS, FIRST_UNITS)),
            ("second", np.int16, (FIRST_UNITS // 2, SECOND_UNITS, 2)),
            ("second_bias", np.int32, SECOND_UNITS),
            ("output", np.int32, (SECOND_UNITS, CORNERS)),
            ("output_bias", np.int32, CORNERS),
            ("offsets", np.uint16, row_offsets(roles_for(CORNERS)).shape),
        ],
    )
)
_ACTIVATIONS = np.dtype(
    (np.record, [("first", np.int16, (WIDTH, FIRST_UNITS)), ("second", np.int32, (WIDTH, SECOND_UNITS))])
)
_CACHE_LINE = 64

CompiledNetwork: TypeAlias = NDArray[Any]  # of one such record


def compiled_network(layers: Layers, players: int) -> CompiledNetwork:
    """It starts on a cache line, so that no load of a row straddles two."""
    memory, roles = np.empty(_NETWORK.itemsize + _CACHE_LINE, np.uint8), list(roles_for(players))
    network = memory[-memory.ctypes.data % _CACHE_LINE :][: _NETWORK.itemsize].view(_NETWORK)
    network["first"], network["offsets"] = layers.first, row_offsets(tuple(roles))
    network["second"], network["second_bias"] = paired(layers.second), layers.second_bias
    network["output"], network["output_bias"] = layers.output[roles].T, layers.output_bias[roles]
    return network


def chances(rulebook: CompiledRules, network: CompiledNetwork, positions: Positions) -> Chances:
    """Each corner's chance to be the next to win, in positions that await a throw."""
    result = np.empty((len(positions), CORNERS), np.int32)
    _evaluate(rulebook, network, positions, result)
    return result


@quick_kernel
def _evaluate(
    rulebook: CompiledRules, networks: CompiledNetwork, positions: Positions, result: Chances
) -> None:
    """A layer at a time, so that the CPU can work on several positions at once."""
    rules, network, batch, codes = local_copy(rulebook[0]), networks[0], Batch(), Codes()
    units = local_record(_ACTIVATIONS)
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(positions, start, batch)
        encode(rules, batch, codes)
        for lane in range(count):
            write_row(units.first, lane, _first_layer(network.first, network.offsets, codes, lane))
        for lane in range(count):
            write_second_layer(network.second, network.second_bias, units.first, lane, units.second)
        for lane in range(count):
            logits = _logits(output_sums(network.output, units.second, lane), network.output_bias)
            _write_chances(rules, codes, lane, logits, batch.mover[lane], result, start + lane)


@inlined
def _first_layer(weights: Shorts, offsets: NDArray[np.uint16], codes: Codes, lane: int) -> Units:
    total = row_of(weights, BIAS)
    for part in range(PARTS):
        rows = active_rows(codes, lane, part)
        while rows:
            total = plus(
                total, row_of(weights, input_of(codes, lane, offsets, PART_ROWS * part + first_lane(rows)))
            )
            rows &= rows - 1
    return rectified(total)


@inlined
def _logits(sums: Four, bias: NDArray[np.int32]) -> Four:
    return (
        (sums[0] >> FRACTION_BITS) + bias[0],
        (sums[1] >> FRACTION_BITS) + bias[1],
        (sums[2] >> FRACTION_BITS) + bias[2],
        (sums[3] >> FRACTION_BITS) + bias[3],
    )


@inlined
def _write_chances(
    rules: Rulebook, codes: Codes, lane: int, logits: Four, mover: int, result: Chances, row: int
) -> None:
    """A softmax over the colours that still race."""
    highest, total = -(1 << 62), 0
    for colour in range(CORNERS):
        highest = max(highest, logits[colour] if codes.racing[colour, lane] else highest)
    for colour in range(CORNERS):
        total += _odds(codes, lane, logits, highest, colour)
    reciprocal = (CERTAIN << _CERTAIN_BITS) // max(total, 1)
    for colour in range(CORNERS):
        odds = _odds(codes, lane, logits, highest, colour)
        if rules.teams:
            odds += _odds(codes, lane, logits, highest, colour ^ PARTNER)
        result[row, (mover + colour) & (CORNERS - 1)] = odds * reciprocal >> _CERTAIN_BITS


@inlined
def _odds(codes: Codes, lane: int, logits: Four, highest: int, colour: int) -> int:
    below = min(max(highest - logits[colour], 0), _EXP_ENTRIES**2 - 1)
    odds: int = _EXP_COARSE[below >> _EXP_BITS] * _EXP_FINE[below & (_EXP_ENTRIES - 1)] >> _CERTAIN_BITS
    return odds * (codes.racing[colour, lane] & 1)
