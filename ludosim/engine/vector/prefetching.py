"""A hint to the CPU that an item of an array will soon be read."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from ludosim.engine.vector.compiling import WIDTH

_TO_READ, _KEEP_NEAR, _AS_DATA = 0, 3, 1


def prefetch(array: NDArray[Any], index: int) -> None:
    """A prefetch changes only the speed, so in Python it does nothing."""


def _emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
    if WIDTH == 1:  # a GPU has no such hint
        return
    array = context.make_array(signature.args[0])(context, builder, values[0])
    item = builder.gep(array.data, [context.cast(builder, values[1], signature.args[1], types.intp)])
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(
        hint,
        [builder.bitcast(item, cgutils.voidptr_t), *map(cgutils.int32_t, (_TO_READ, _KEEP_NEAR, _AS_DATA))],
    )


type_callable(prefetch)(lambda _: lambda array, index: types.none)
lower_builtin(prefetch, types.Array, types.Integer)(_emit)
