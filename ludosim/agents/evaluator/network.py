"""The network at play. It computes in integers, so every CPU gets the same values."""

from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.inputs import BIAS, PART_ROWS, PARTS, Codes, active_rows, encode, input_of
from ludosim.agents.evaluator.units import SECOND_UNITS, Units, plus, rectified, row_of, write_products
from ludosim.engine.batch import PARTNER, Batch
from ludosim.engine.packed import Positions, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.vector.compiling import WIDTH, inlined, kernel
from ludosim.engine.vector.lanes import first_lane, local_copy
from ludosim.rules.board import CORNERS

FRACTION_BITS = 10  # of every weight and activation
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


@kernel
def chances(
    rulebook: CompiledRules,
    first: Shorts,
    second: Shorts,
    second_bias: Shorts,
    output: Shorts,
    output_bias: Shorts,
    offsets: NDArray[np.uint16],
    positions: Positions,
) -> Chances:
    """Each corner's chance to be the next to win, in positions that await a throw."""
    rules, batch, codes = local_copy(rulebook[0]), Batch(), Codes()
    products, result = np.empty(SECOND_UNITS, np.int32), np.empty((len(positions), CORNERS), np.int32)
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(positions, start, batch)
        encode(rules, batch, codes)
        for lane in range(count):
            write_products(second, _first_layer(first, offsets, codes, lane), products)
            logits = _logits(products, second_bias, output, output_bias)
            _write_chances(rules, codes, lane, logits, batch.mover[lane], result, start + lane)
    return result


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
def _logits(products: NDArray[np.int32], second_bias: Shorts, output: Shorts, output_bias: Shorts) -> Four:
    """Four scalars, because they stay in registers where an array would not."""
    own = following = opposite = preceding = 0
    for unit in range(SECOND_UNITS):
        activation = max((int(products[unit]) >> FRACTION_BITS) + int(second_bias[unit]), 0)
        own += activation * int(output[0, unit])
        following += activation * int(output[1, unit])
        opposite += activation * int(output[2, unit])
        preceding += activation * int(output[3, unit])
    return (
        (own >> FRACTION_BITS) + int(output_bias[0]),
        (following >> FRACTION_BITS) + int(output_bias[1]),
        (opposite >> FRACTION_BITS) + int(output_bias[2]),
        (preceding >> FRACTION_BITS) + int(output_bias[3]),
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
