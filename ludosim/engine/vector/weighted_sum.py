"""The sum of many rows of bytes, each times its weight.

CPUs multiply two neighbouring 16-bit numbers and add the products in one instruction. So rows are weighed in
pairs, and a weight is kept in two parts of 16 bits, of which most need only the low one.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from ludosim.engine.vector.compiling import WIDTH
from ludosim.engine.vector.holding import plain
from ludosim.engine.vector.interleaving import (
    REGISTER_OF_BYTES,
    REGISTER_OF_WORDS,
    emit_widened,
    interleaved,
    multiply_and_add,
    repeated,
    words_of,
)
from ludosim.engine.vector.lanes import Lanes, Rows
from ludosim.engine.vector.lowering import WORDS, RowsType
from ludosim.engine.vector.units import memory_of

# By part (the high one first) and pair: two weights, then their two rows. A pair with no weights ends a part.
Terms = NDArray[np.int16]

_PART_BITS = 16


def terms_shape(weight_count: int) -> tuple[int, int, int, int]:
    return 2, (weight_count + 1) // 2 + 1, 2, 2


@lru_cache
def terms_of(weights: tuple[int, ...]) -> Terms:
    low = np.array(weights).astype(np.int16)  # the conversion wraps round
    terms = np.zeros(terms_shape(len(weights)), np.int16)
    for pairs, part in zip(terms, [(np.array(weights) - low) >> _PART_BITS, low], strict=True):
        rows = np.flatnonzero(part)
        pair, side = np.divmod(np.arange(len(rows)), 2)
        pairs[pair, 0, side], pairs[pair, 1, side] = part[rows], rows
    return terms


def weighted_sum(rows: Rows, first: int, weights: NDArray[np.int32], terms: Terms) -> Lanes:
    """The weighted sum of the rows from `first` on, as words in two's complement.

    `terms` are those of the `weights`, and both must be fields of a record.
    """
    return Lanes((weights.astype(np.int64) @ rows.cells[first : first + len(weights)]).astype(np.uint32))


def _weighed_pair(builder: Any, rows: Any, pair: Any, both_weights: Any) -> list[Any]:
    """Four registers of words, as `words_of` takes them."""
    indices = (builder.load(cgutils.gep_inbounds(builder, pair, place)) for place in (2, 3))
    first, second = (builder.load(builder.gep(rows, [index], inbounds=True)) for index in indices)
    weights = repeated(builder, both_weights, REGISTER_OF_WORDS.count)
    return [
        multiply_and_add(builder, shorts, weights)
        for half in interleaved(builder, first, second)
        for shorts in interleaved(builder, half, ir.Constant(REGISTER_OF_BYTES, None))
    ]


def _add_part(builder: Any, rows: Any, first_pair: Any, totals: list[Any]) -> None:
    cursor = cgutils.alloca_once_value(builder, first_pair)
    test, body, done = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    pair = builder.load(cursor)
    both_weights = builder.load(builder.bitcast(pair, REGISTER_OF_WORDS.element.as_pointer()), align=2)
    builder.cbranch(cgutils.is_true(builder, both_weights), body, done)
    builder.position_at_end(body)
    for total, more in zip(totals, _weighed_pair(builder, rows, pair, both_weights), strict=True):
        builder.store(builder.add(builder.load(total), more), total)
    builder.store(cgutils.gep_inbounds(builder, pair, 4), cursor)
    builder.branch(test)
    builder.position_at_end(done)


def _emit_by_terms(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    rows, kind = builder.gep(values[0], [values[1]]), signature.args[3]
    high = context.make_array(kind)(context, builder, values[3]).data
    totals = [cgutils.alloca_once(builder, REGISTER_OF_WORDS, zfill=True) for _ in range(4)]
    _add_part(builder, rows, high, totals)
    for total in totals:
        builder.store(builder.shl(builder.load(total), ir.Constant(REGISTER_OF_WORDS, _PART_BITS)), total)
    _add_part(builder, rows, cgutils.gep_inbounds(builder, high, kind.nitems // 2), totals)
    return words_of(builder, list(map(builder.load, totals)))


def _emit_row_by_row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """This is for a GPU, which keeps the rows in registers and so cannot look them up by number."""
    rows, kind = builder.gep(values[0], [values[1]]), signature.args[2]
    weights = memory_of(context, builder, kind, values[2], WORDS.vector)
    total = ir.Constant(WORDS.vector, None)
    for index in range(kind.nitems):
        row, weight = (builder.load(cgutils.gep_inbounds(builder, each, index)) for each in (rows, weights))
        total = builder.add(total, builder.mul(emit_widened(builder, plain(builder, row)), weight))
    return total


type_callable(weighted_sum)(lambda _: lambda rows, first, weights, terms: WORDS)
lower_builtin(weighted_sum, RowsType, types.intp, types.NestedArray, types.NestedArray)(
    _emit_row_by_row if WIDTH == 1 else _emit_by_terms
)
