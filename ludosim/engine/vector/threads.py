"""What the threads of a GPU do together. Only code that is compiled for a GPU may call these."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from ludosim.engine.vector.lanes import Mask
from ludosim.engine.vector.lowering import LanesType, define

_WORD = ir.IntType(32)


def add_atomically(counts: NDArray[Any], index: int, amount: int) -> int:
    """No other thread comes between reading the item and writing it. Returns what it held before."""
    raise NotImplementedError("only a GPU runs this")


def count_in_warp(mask: Mask) -> int:
    """How many of the threads that execute this call together have a true mask."""
    raise NotImplementedError("only a GPU runs this")


def _emit_add(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, index_type, amount_type = signature.args
    index = context.cast(builder, values[1], index_type, types.intp)
    item = builder.gep(context.make_array(kind)(context, builder, values[0]).data, [index])
    amount = context.cast(builder, values[2], amount_type, kind.dtype)
    return context.cast(
        builder, builder.atomic_rmw("add", item, amount, "monotonic"), kind.dtype, types.int64
    )


def call_nvvm(builder: Any, name: str, *arguments: Any) -> Any:
    """Call one of LLVM's functions for NVIDIA's GPUs, which returns a word."""
    kind = ir.FunctionType(_WORD, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.nvvm.{name}"), arguments)


def _emit_count(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    is_true = cgutils.is_true(builder, builder.extract_element(values[0], _WORD(0)))
    votes = call_nvvm(builder, "vote.ballot.sync", call_nvvm(builder, "activemask"), is_true)
    return builder.zext(builder.ctpop(votes), ir.IntType(64))


define(add_atomically, lambda *_: types.int64, _emit_add, (types.Array, types.Integer, types.Integer))
define(count_in_warp, lambda _: types.int64, _emit_count, (LanesType,))
