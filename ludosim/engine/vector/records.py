"""Records on the stack or in the code, for compiled code that cannot make arrays."""

from functools import reduce
from typing import Any

import numpy as np
from numba import typeof, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable
from numpy.typing import NDArray

from ludosim.engine.vector.compiling import ALIGNMENT


def local_copy(record: Any) -> Any:
    """A record on the stack. No store to an array can change it, so the compiler reads its fields once."""
    return record.copy()


def local_record(dtype: np.dtype[Any]) -> Any:
    """Scratch space on the stack. It starts with whatever the stack held."""
    return np.zeros(1, dtype)[0]


def record_in(memory: bytearray, dtype: np.dtype[Any]) -> Any:
    """A view of the first bytes of the memory as a record."""
    return np.frombuffer(memory, dtype, 1)[0]


def one_row(array: NDArray[Any], index: int) -> NDArray[Any]:
    """A view of one row, which must exist. Its length is a constant, so LLVM drops loops over it."""
    return array[index : index + 1]


def constant(array: NDArray[Any]) -> Any:
    """A function that gives a constant to compiled code. A global would have a read-only type."""
    kind = typeof(array)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_constant_array(builder, kind, array)

    return intrinsic(lambda _: (kind(), emit))


def _emit_local_copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.alloca_once_value(builder, builder.load(values[0]))


def _emit_local_record(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The space is taken as bytes, or else numba would fill it with zeros."""
    memory = cgutils.alloca_once(builder, cgutils.int8_t, size=signature.return_type.size)
    memory.align = ALIGNMENT
    return builder.bitcast(memory, context.get_value_type(signature.return_type))


def _emit_record_in(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(data, context.get_value_type(signature.return_type))


def _emit_one_row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    view, zero = context.make_array(kind)(context, builder, values[0]), cgutils.intp_t(0)
    view.data = cgutils.get_item_pointer(context, builder, kind, view, [values[1], *[zero] * (kind.ndim - 1)])
    view.shape = builder.insert_value(view.shape, cgutils.intp_t(1), 0)
    view.nitems = reduce(builder.mul, cgutils.unpack_tuple(builder, view.shape))
    return view._getvalue()


type_callable(one_row)(lambda _: lambda array, index: array)
lower_builtin(one_row, types.Array, types.intp)(_emit_one_row)
type_callable(local_copy)(lambda _: lambda record: record)
type_callable(local_record)(lambda _: lambda dtype: dtype.dtype)
type_callable(record_in)(lambda _: lambda memory, dtype: dtype.dtype)
lower_builtin(local_copy, types.Record)(_emit_local_copy)
lower_builtin(local_record, types.DType)(_emit_local_record)
lower_builtin(record_in, types.Buffer, types.DType)(_emit_record_in)
