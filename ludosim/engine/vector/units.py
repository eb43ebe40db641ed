"""Some numbers as one value, such as the units of a network's layer, which compiled code keeps in registers.

Each function says in NumPy what it means. Units add with `+`, and floats are scaled with `*`.
LLVM's own vectors take half the time of numba's loops. Floats come out the same on every CPU, since sums
have a fixed order and are never fused with a product.
"""

import operator
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model
from numpy.typing import NDArray

from ludosim.engine.vector.interleaving import repeated, shuffled
from ludosim.engine.vector.lowering import define

Units: TypeAlias = NDArray[Any]

_CACHE_LINE = 64


def aligned_copy(array: NDArray[Any]) -> NDArray[Any]:
    """The copy starts on a cache line, so that no load of a row straddles two."""
    memory = np.empty(array.nbytes + _CACHE_LINE, np.uint8)
    copy = memory[-memory.ctypes.data % _CACHE_LINE :][: array.nbytes]
    copy[:] = array.ravel().view(np.uint8)
    return copy.view(array.dtype).reshape(array.shape)


def row_of(rows: NDArray[Any], index: int, count: int | None = None) -> Units:
    """The array must be contiguous, and `count`, the length of its rows, a constant power of two.

    An array within a record needs no `count`.
    """
    return rows.reshape(-1, count or rows.shape[-1])[index].copy()  # type: ignore[no-any-return]


def write_row(rows: NDArray[Any], index: int, units: Units) -> None:
    rows.reshape(-1, len(units))[index] = units


def where_positive(tested: Units, units: Units) -> Units:
    """The units where `tested` is positive, and 0 elsewhere."""
    return np.where(tested > 0, units, 0).astype(units.dtype)


def units_at(items: NDArray[Any], first: int, count: int) -> Units:
    """So many items from `first` on. `count` must be a constant."""
    return items[first : first + count].copy()


def where_equal(tested: Units, number: int, units: Units) -> Units:
    """The units where `tested` is this number, and 0 elsewhere."""
    return np.where(tested == number, units, 0).astype(units.dtype)


def larger(left: Units, right: Units) -> Units:
    """The larger of each two signed integers."""
    return np.maximum(left, right)


def converted(units: Units, item: Any) -> Units:
    """Signed integers as floats, or floats as integers, with their fractions cut off."""
    return units.astype(item)


def dot(left: Units, right: Units) -> np.float32:
    terms = left * right
    while (half := len(terms) // 2) > 0:
        terms = terms[:half] + terms[half:]
    return np.float32(terms[0])


class UnitsType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any, count: int) -> None:
        self.item, self.count = item, count
        super().__init__(f"Units({item}, {count})")


register_model(UnitsType)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, ir.VectorType(manager.lookup(kind.item).get_value_type(), kind.count)
    )
)


def memory_of(context: Any, builder: Any, kind: Any, array: Any, item: Any) -> Any:
    """An array's memory, seen as items of another type."""
    return builder.bitcast(context.make_array(kind)(context, builder, array).data, item.as_pointer())


def _row(context: Any, builder: Any, signature: Any, values: Any, units: UnitsType) -> Any:
    rows = memory_of(context, builder, signature.args[0], values[0], context.get_value_type(units))
    return builder.gep(rows, [context.cast(builder, values[1], signature.args[1], types.intp)])


def _emit_row_of(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_row(context, builder, signature, values, signature.return_type), align=2)


def _emit_write_row(context: Any, builder: Any, signature: Any, values: Any) -> None:
    builder.store(values[2], _row(context, builder, signature, values, signature.args[2]), align=2)


def _emit_sum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    is_float = isinstance(signature.return_type.item, types.Float)
    return builder.fadd(*values) if is_float else builder.add(*values)


def _emit_scaled(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    units, factor = signature.args
    factors = repeated(builder, context.cast(builder, values[1], factor, units.item), units.count)
    return builder.fmul(values[0], factors)


def _emit_where_positive(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    compare = builder.fcmp_ordered if isinstance(signature.args[0].item, types.Float) else builder.icmp_signed
    zeros = cgutils.get_null_value(values[0].type)
    return builder.select(compare(">", values[0], zeros), values[1], zeros)


def _emit_units_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    items = context.make_array(signature.args[0])(context, builder, values[0]).data
    first = builder.gep(items, [context.cast(builder, values[1], signature.args[1], types.intp)])
    units = context.get_value_type(signature.return_type)
    return builder.load(
        builder.bitcast(first, units.as_pointer()), align=signature.return_type.item.bitwidth // 8
    )


def _emit_where_equal(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    tested, number, _ = signature.args
    numbers = repeated(builder, context.cast(builder, values[1], number, tested.item), tested.count)
    zeros = cgutils.get_null_value(values[2].type)
    return builder.select(builder.icmp_unsigned("==", values[0], numbers), values[2], zeros)


def _emit_larger(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.select(builder.icmp_signed(">", *values), *values)


def _emit_converted(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    convert = builder.sitofp if isinstance(signature.return_type.item, types.Float) else builder.fptosi
    return convert(values[0], context.get_value_type(signature.return_type))


def _emit_dot(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    terms = builder.fmul(*values)
    while (half := terms.type.count // 2) > 0:
        halves = (shuffled(builder, terms, terms, range(first, first + half)) for first in (0, half))
        terms = builder.fadd(*halves)
    return builder.extract_element(terms, cgutils.int32_t(0))


def _type_of_row(rows: Any, index: Any, count: Any = None) -> UnitsType:
    return UnitsType(rows.dtype, count.literal_value if count else rows.shape[-1])


def _type_of_converted(units: UnitsType, item: Any) -> UnitsType:
    return UnitsType(item.instance_type, units.count)


_ROW_FORMS = (types.Array, types.Integer, types.Integer), (types.NestedArray, types.Integer)
define(row_of, _type_of_row, _emit_row_of, *_ROW_FORMS)
define(write_row, lambda *_: types.none, _emit_write_row, (types.Array, types.Integer, UnitsType))
define(where_positive, lambda _, units: units, _emit_where_positive, (UnitsType, UnitsType))
define(units_at, _type_of_row, _emit_units_at, _ROW_FORMS[0])
define(where_equal, lambda *kinds: kinds[2], _emit_where_equal, (UnitsType, types.Integer, UnitsType))
define(larger, lambda units, _: units, _emit_larger, (UnitsType, UnitsType))
define(converted, _type_of_converted, _emit_converted, (UnitsType, types.NumberClass))
define(dot, lambda units, _: units.item, _emit_dot, (UnitsType, UnitsType))
define(operator.add, lambda units, _: units, _emit_sum, (UnitsType, UnitsType))
define(operator.iadd, lambda units, _: units, _emit_sum, (UnitsType, UnitsType))
define(operator.mul, lambda units, _: units, _emit_scaled, (UnitsType, types.Number))
