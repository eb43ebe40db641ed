"""A network's second layer and outputs, as vector code. Each function says in NumPy what it means."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from ludosim.engine.vector.compiling import WIDTH
from ludosim.engine.vector.interleaving import REGISTER_OF_WORDS, joined, multiply_and_add, repeated
from ludosim.engine.vector.units import memory_of
from ludosim.rules.board import CORNERS

# Rows that are computed together share the loads of the weights, and their sums need not wait for each other.
ROWS_AT_ONCE = min(WIDTH, 4)
FRACTION_BITS = 10  # of every weight and activation

Rows: TypeAlias = NDArray[np.int16]  # of first units, with no space between them
Words: TypeAlias = NDArray[np.int32]


def paired(weights: NDArray[np.int16]) -> NDArray[np.int16]:
    """Arrange the second layer's weights for `write_second_layer`: by pair of first units, then by unit."""
    return weights.reshape(len(weights), -1, 2).transpose(1, 0, 2)


def write_second_layer(weights: NDArray[np.int16], bias: Words, rows: Rows, index: int, out: Words) -> None:
    """From row `index` on, ROWS_AT_ONCE rows of `out` get the activations that follow from those of `rows`.

    The weights are an array within a record. Their shape gives the length of the rows.
    """
    first = rows.reshape(-1, len(weights), 1, 2)[index : index + ROWS_AT_ONCE].astype(np.int32)
    products = (weights * first).sum(axis=(1, 3), dtype=np.int32)
    activations = np.maximum((products >> FRACTION_BITS) + bias, 0)
    out.reshape(-1, len(bias))[index : index + ROWS_AT_ONCE] = activations


def output_sums(weights: NDArray[np.int64], activations: Words, index: int) -> tuple[int, int, int, int]:
    """Return the output sums for row `index` of the activations. Weights go by second unit and colour."""
    return tuple((activations.reshape(-1, len(weights))[index].astype(np.int64) @ weights).tolist())


_WORD = ir.IntType(32)
_OUTPUT_SUMS = ir.VectorType(ir.IntType(64), CORNERS)


def _item(builder: Any, pointer: Any, index: int) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, pointer, index), align=2)


def _emit_second_layer(context: Any, builder: Any, signature: Any, values: Any) -> None:
    kinds, index = signature.args, values[3]
    pair_count, second_units, _ = kinds[0].shape
    second_words = ir.VectorType(_WORD, second_units)
    weights = memory_of(context, builder, kinds[0], values[0], REGISTER_OF_WORDS)
    pairs = memory_of(context, builder, kinds[2], values[2], _WORD)
    pairs = builder.gep(pairs, [builder.mul(index, index.type(pair_count))])
    bias = _item(builder, memory_of(context, builder, kinds[1], values[1], second_words), 0)
    out = builder.gep(memory_of(context, builder, kinds[4], values[4], second_words), [index])
    zeros = ir.Constant(second_words, None)
    for row, total in enumerate(_products(builder, weights, pairs, pair_count, second_units)):
        sums = builder.add(builder.ashr(total, ir.Constant(second_words, FRACTION_BITS)), bias)
        activations = builder.select(builder.icmp_signed(">", sums, zeros), sums, zeros)
        builder.store(activations, cgutils.gep_inbounds(builder, out, row), align=2)


def _products(builder: Any, weights: Any, pairs: Any, pair_count: int, second_units: int) -> list[Any]:
    """Emit each row's sums. A pair of first units is multiplied into all second units at once."""
    parts, zeros = second_units // REGISTER_OF_WORDS.count, ir.Constant(REGISTER_OF_WORDS, None)
    totals = [[cgutils.alloca_once_value(builder, zeros) for _ in range(parts)] for _ in range(ROWS_AT_ONCE)]
    with _for_each_pair(builder, pairs, pair_count) as index:
        own_weights = builder.gep(weights, [builder.mul(index, index.type(parts))])
        for row, own_totals in enumerate(totals):
            pair = _item(builder, builder.gep(pairs, [index]), row * pair_count)
            both = repeated(builder, pair, REGISTER_OF_WORDS.count)
            for part, total in enumerate(own_totals):
                more = multiply_and_add(builder, both, _item(builder, own_weights, part))
                builder.store(builder.add(builder.load(total), more), total)
    return [joined(builder, [builder.load(total) for total in own_totals]) for own_totals in totals]


@contextmanager
def _for_each_pair(builder: Any, pairs: Any, pair_count: int) -> Iterator[Any]:
    """Emit a loop over the pairs in use. A GPU's threads skip none, so all read the same weights at once."""
    if WIDTH == 1:
        with cgutils.for_range(builder, cgutils.intp_t(pair_count)) as loop:
            yield loop.index
    else:
        with _for_each_bit(builder, _pairs_in_use(builder, pairs, pair_count)) as index:
            yield index


def _pairs_in_use(builder: Any, pairs: Any, pair_count: int) -> Any:
    """Emit a word with a bit for each pair of units that is not zero in all rows. Many pairs are zero."""
    rows = builder.bitcast(pairs, ir.VectorType(_WORD, pair_count).as_pointer())
    in_any = reduce(builder.or_, (_item(builder, rows, row) for row in range(ROWS_AT_ONCE)))
    bits = builder.bitcast(builder.icmp_unsigned("!=", in_any, in_any.type(None)), ir.IntType(pair_count))
    return builder.zext(bits, ir.IntType(64))


@contextmanager
def _for_each_bit(builder: Any, bits: Any) -> Iterator[Any]:
    left = cgutils.alloca_once_value(builder, bits)
    with cgutils.for_range(builder, builder.ctpop(bits)):
        now = builder.load(left)
        builder.store(builder.and_(now, builder.sub(now, now.type(1))), left)
        yield builder.cttz(now, cgutils.true_bit)


def _low_word(builder: Any, numbers: Any) -> Any:
    """Emit the low 32 bits of each number with their sign, which CPUs multiply in one instruction."""
    shift = ir.Constant(numbers.type, _WORD.width)
    return builder.ashr(builder.shl(numbers, shift), shift)


def _emit_output_sums(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kinds, index, second_units = signature.args, values[2], signature.args[0].shape[0]
    weights = memory_of(context, builder, kinds[0], values[0], _OUTPUT_SUMS)
    units = memory_of(context, builder, kinds[1], values[1], _WORD)
    units = builder.gep(units, [builder.mul(index, index.type(second_units))])
    total = ir.Constant(_OUTPUT_SUMS, None)
    for unit in range(second_units):
        activation = builder.bitcast(
            repeated(builder, _item(builder, units, unit), 2 * CORNERS), _OUTPUT_SUMS
        )
        factors = (_low_word(builder, each) for each in (activation, _item(builder, weights, unit)))
        total = builder.add(total, builder.mul(*factors))
    sums = [builder.extract_element(total, _WORD(colour)) for colour in range(CORNERS)]
    return context.make_tuple(builder, signature.return_type, sums)


type_callable(write_second_layer)(lambda _: lambda weights, bias, rows, index, out: types.none)
type_callable(output_sums)(lambda _: lambda weights, activations, index: types.UniTuple(types.int64, CORNERS))
lower_builtin(write_second_layer, types.VarArg(types.Any))(_emit_second_layer)
lower_builtin(output_sums, types.VarArg(types.Any))(_emit_output_sums)
