"""From Python functions to a WebAssembly module, which JavaScript loads with no linker.

The module imports `env.__linear_memory` and `env.__stack_pointer`, and its constants lie from address 0 on.
In its code, `np.empty` takes memory from a heap that each call from JavaScript empties and may enlarge.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.callconv import CPUCallConv
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing import npydecl

from ludosim.engine.vector.lowering import define
from ludosim.engine.vector.standalone import (
    ARRAY_ALIGNMENT,
    NUMBER,
    argument_like,
    array_on,
    body_for,
    entry_context,
    item_bytes,
    optimised,
    parameters_for,
    target_named,
)

OUT_OF_MEMORY = -1  # what a function returns if it raises, which only a lack of room makes it do

_ADDRESS = ir.IntType(32)
_HEAP_TOP = "heap_top"
_PAGE_BITS, _MOST_BYTES = 16, 1 << 31
_LEVEL = 2  # of optimisation: a higher one makes the code larger, and no faster
_FEATURES = "+simd128"  # 128-bit vectors, for the network's layers


def wasm_of(functions: Mapping[Any, Sequence[Any]]) -> bytes:
    """Export each function by its name. It takes the heap's address, then arguments like its examples.

    Each returns a whole number. Call this through `in_compiler_process`, once.
    """
    define(np.empty, _type_of_empty, _emit_empty, (types.Type, types.DTypeSpec))
    # Nothing here reads an exception, and its details would put this machine's paths into the module.
    CPUCallConv.set_static_user_exc = lambda *_, **__: None
    target = target_named("wasm32-unknown-unknown")
    machine = target.create_target_machine(features=_FEATURES, opt=3, codemodel="default", reloc="static")
    with global_compiler_lock:
        context = entry_context()
        entries = context.create_module("entries")
        _heap_top(entries).initializer = NUMBER(0)
        bodies = [_add_entry(context, entries, *each) for each in functions.items()]
        module = optimised(str(entries), bodies, [each.__name__ for each in functions], machine, _LEVEL)
    if missing := [each.name for each in module.functions if each.is_declaration and "." not in each.name]:
        raise RuntimeError(f"the module would need a linker for {', '.join(missing)}")
    return bytes(machine.emit_object(module))


def with_sections(module: bytes, sections: Mapping[str, bytes]) -> bytes:
    """Append custom sections, which JavaScript reads with `WebAssembly.Module.customSections`."""
    custom = (b"\0" + _with_size(_with_size(name.encode()) + content) for name, content in sections.items())
    return module + b"".join(custom)


def _with_size(content: bytes) -> bytes:
    """The size is written as LEB128, padded to the five bytes that the format allows."""
    digits = [len(content) >> 7 * place & 0x7F for place in range(5)]
    return bytes([*(digit | 0x80 for digit in digits[:-1]), digits[-1]]) + content


class _ExportedAs(ir.FunctionAttributes):  # type: ignore[misc]
    """llvmlite knows only attributes without a value."""

    def __init__(self, name: str) -> None:
        super().__init__()
        set.add(self, f'"wasm-export-name"="{name}"')


def _add_entry(context: Any, module: ir.Module, function: Any, examples: Sequence[Any]) -> Any:
    body = body_for(function, examples)
    kind = ir.FunctionType(NUMBER, [NUMBER, *parameters_for(tuple(examples))])
    entry = ir.Function(module, kind, function.__name__)
    entry.attributes = _ExportedAs(function.__name__)
    builder, given = ir.IRBuilder(entry.append_basic_block()), iter(entry.args)
    builder.store(next(given), _heap_top(module))
    arguments = [argument_like(context, builder, example, given) for example in examples]
    status, result = context.call_internal_no_propagate(builder, body.fndesc, body.signature, arguments)
    result = context.cast(builder, result, body.signature.return_type, types.int64)
    builder.ret(builder.select(status.is_error, NUMBER(OUT_OF_MEMORY), result))
    return body


def _heap_top(module: ir.Module) -> Any:
    return module.globals.get(_HEAP_TOP) or ir.GlobalVariable(module, NUMBER, _HEAP_TOP)


def _type_of_empty(shape: Any, dtype: Any) -> Any:
    return types.Array(npydecl.parse_dtype(dtype), npydecl.parse_shape(shape), "C")


def _emit_empty(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, given = signature.return_type, signature.args[0]
    is_flat = isinstance(given, types.Integer)
    shape = (
        [context.cast(builder, values[0], given, types.intp)]
        if is_flat
        else cgutils.unpack_tuple(builder, values[0])
    )
    size = reduce(builder.mul, shape, NUMBER(item_bytes(context, kind)))
    start = builder.load(_heap_top(builder.module))
    end = builder.and_(
        builder.add(builder.add(start, size), NUMBER(ARRAY_ALIGNMENT)), NUMBER(-ARRAY_ALIGNMENT)
    )
    builder.store(end, _heap_top(builder.module))
    _emit_growth(context, builder, end)
    return array_on(context, builder, kind, builder.inttoptr(start, cgutils.voidptr_t), shape)


def _emit_growth(context: Any, builder: Any, end: Any) -> None:
    """Enlarge the memory so that it reaches the address `end`, or raise."""

    def call_memory(name: str, *arguments: Any) -> Any:
        kind = ir.FunctionType(_ADDRESS, [_ADDRESS] * (1 + len(arguments)))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.wasm.memory.{name}.i32")
        return builder.call(function, [_ADDRESS(0), *arguments])

    def raise_if(symbol: str, left: Any, right: Any) -> None:
        with builder.if_then(builder.icmp_signed(symbol, left, right), likely=False):
            context.call_conv.return_user_exc(builder, MemoryError)

    raise_if(">=", end, NUMBER(_MOST_BYTES))
    pages = builder.add(builder.trunc(builder.lshr(end, NUMBER(_PAGE_BITS)), _ADDRESS), _ADDRESS(1))
    lacking = builder.sub(pages, call_memory("size"))
    with builder.if_then(builder.icmp_signed(">", lacking, _ADDRESS(0)), likely=False):
        raise_if("<", call_memory("grow", lacking), _ADDRESS(0))
