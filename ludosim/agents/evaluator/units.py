"""The first layer's units as one value, which compiled code keeps in vector registers.

Each function says in NumPy what it means. LLVM's own vectors took half the time of numba's loops.
"""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from ludosim.engine.vector.interleaving import neighbouring_products

FIRST_UNITS, SECOND_UNITS = 64, 16

Units: TypeAlias = NDArray[np.int16]
Rows: TypeAlias = NDArray[np.int16]  # contiguous, each of FIRST_UNITS


def row_of(rows: Rows, index: int) -> Units:
    return rows[index]  # type: ignore[no-any-return]


def plus(left: Units, right: Units) -> Units:
    return left + right


def rectified(units: Units) -> Units:
    return np.maximum(units, 0)


def write_products(rows: Rows, units: Units, products: NDArray[np.int32]) -> None:
    """The dot product with each of SECOND_UNITS rows."""
    products[:] = rows.astype(np.int32) @ units.astype(np.int32)


class _UnitsType(types.Type):  # type: ignore[misc]
    pass


_UNITS = _UnitsType("Units")
_SHORTS = ir.VectorType(ir.IntType(16), FIRST_UNITS)
_HALF_WORDS = ir.VectorType(ir.IntType(32), FIRST_UNITS // 2)
register_model(_UnitsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _SHORTS))


def _load_row(context: Any, builder: Any, kind: Any, rows: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, rows).data
    return builder.load(builder.gep(builder.bitcast(data, _SHORTS.as_pointer()), [index]), align=2)


def _emit_row_of(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return _load_row(context, builder, signature.args[0], values[0], index)


def _emit_rectified(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    zeros = ir.Constant(_SHORTS, None)
    return builder.select(builder.icmp_signed(">", values[0], zeros), values[0], zeros)


def _emit_products(context: Any, builder: Any, signature: Any, values: Any) -> None:
    """Unrolled, so that LLVM finds the multiply-and-add instructions."""
    total_type = ir.FunctionType(_HALF_WORDS.element, [_HALF_WORDS])
    name = f"llvm.vector.reduce.add.v{_HALF_WORDS.count}i32"
    total_of = cgutils.get_or_insert_function(builder.module, total_type, name)
    products = context.make_array(signature.args[2])(context, builder, values[2]).data
    for index in map(cgutils.intp_t, range(SECOND_UNITS)):
        row = _load_row(context, builder, signature.args[0], values[0], index)
        pairs = neighbouring_products(builder, row, values[1])
        builder.store(builder.call(total_of, [pairs]), builder.gep(products, [index]))


type_callable(row_of)(lambda _: lambda rows, index: _UNITS)
type_callable(plus)(lambda _: lambda left, right: _UNITS)
type_callable(rectified)(lambda _: lambda units: _UNITS)
type_callable(write_products)(lambda _: lambda rows, units, products: types.none)
lower_builtin(row_of, types.Array, types.Integer)(_emit_row_of)
lower_builtin(plus, _UnitsType, _UnitsType)(lambda _, builder, __, values: builder.add(*values))
lower_builtin(rectified, _UnitsType)(_emit_rectified)
lower_builtin(write_products, types.Array, _UnitsType, types.Array)(_emit_products)
