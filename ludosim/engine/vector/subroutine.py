"""Calling compiled code by its address, so that it can be compiled apart from its caller, or not at all."""

from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import intrinsic, lower_builtin, type_callable

from ludosim.engine.vector.compiling import entry_point
from ludosim.engine.vector.pipeline import QuickCompiler

_BYTES = types.uint8[::1]
_addresses: dict[tuple[Any, ...], int] = {}
_entries: dict[tuple[Any, ...], Callable[..., Any]] = {}


class Subroutine:
    """A compiled function that returns nothing. In compiled code, `call(address, arguments)` runs it."""

    def __init__(self, function: Callable[..., None], *argument_types: Any) -> None:
        options = {"pipeline_class": QuickCompiler, "_nrt": False, "forceinline": True}
        self._dispatcher: Any = entry_point(function, no_cpython_wrapper=True, **options)
        self._types, self._address = argument_types, 0
        self.call: Any = intrinsic(
            lambda _, address, arguments: (types.none(address, arguments), self._emit_call)
        )
        # In compiled code this gives the address too, but lets LLVM inline the calls.
        self.linked_address: Any = intrinsic(lambda _: (types.intp(), self._emit_linked_address))
        if numba.config.DISABLE_JIT:
            self.call = lambda _, arguments: function(*arguments)

    def address(self) -> int:
        """The address of the code, which is compiled or loaded first if need be."""
        if not (self._address or numba.config.DISABLE_JIT):
            self._address = _address(self._compiled())
        return self._address

    def _compiled(self) -> Any:
        return _compiled(self._dispatcher, self._types)

    def _emit_call(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        if signature.args[1].types != self._types:
            raise TypeError(f"the subroutine takes {self._types}, not {signature.args[1].types}")
        arguments = cgutils.unpack_tuple(builder, values[1])
        _emit_call_at(context, builder, types.none(types.intp, *self._types), [values[0], *arguments])

    def _emit_linked_address(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compiled = self._compiled()
        context.add_linking_libs([compiled.library])
        return builder.ptrtoint(context.declare_function(builder.module, compiled.fndesc), cgutils.intp_t)


def _call_key(kernel: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """A key that tells a kernel's compiled forms apart, far faster than numba's `typeof`."""
    return kernel, *(getattr(each, "dtype", type(each)) for each in arguments)


def address_of(kernel: Any, *arguments: Any) -> int:
    """The address of a `quick_kernel`, compiled for arguments like these. Arrays must be contiguous."""
    key = _call_key(kernel, arguments)
    if key not in _addresses:
        _addresses[key] = _address(_compiled(kernel, tuple(map(numba.typeof, arguments))))
    return _addresses[key]


def direct(kernel: Any, *arguments: Any) -> Callable[..., Any]:
    """The kernel for arguments like these, with no check of the types of later arguments.

    numba's check would take as long as a step of a game.
    """
    if numba.config.DISABLE_JIT:
        return kernel  # type: ignore[no-any-return]
    key = _call_key(kernel, arguments)
    if key not in _entries:
        _entries[key] = kernel.compile(tuple(map(numba.typeof, arguments)))
    return _entries[key]


def caller(result: Any) -> Callable[..., Any]:
    """A function `call(callee, *arguments)`, for callees that return this numba type.

    In compiled code the callee is a helper, or an address from `address_of`, whose arguments nothing checks.
    From Python it is any function.
    """

    def call(callee: Any, *arguments: Any) -> Any:
        return callee(*arguments)

    def signature_for(_: Any, arguments: Any, keywords: Any) -> Any:
        return result(*map(types.unliteral, arguments))

    template = type("Caller", (templates.AbstractTemplate,), {"key": call, "generic": signature_for})
    templates.infer_global(call, types.Function(template))
    lower_builtin(call, types.Integer, types.VarArg(types.Any))(_emit_call_at)
    lower_builtin(call, types.Function, types.VarArg(types.Any))(_emit_call_of)
    return call


def array_at(address: Any) -> Any:
    """In compiled code, an argument for a callee that takes an array of one record, whatever its type.

    From Python, or if it is given an array, it returns its argument.
    """
    return address


def _compiled(dispatcher: Any, argument_types: tuple[Any, ...]) -> Any:
    dispatcher.compile(argument_types)
    return dispatcher.overloads[argument_types]


def _address(compiled: Any) -> int:
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _emit_call_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    result, argument_types = signature.return_type, signature.args[1:]
    kind = context.call_conv.get_function_type(result, argument_types)
    function = builder.inttoptr(values[0], kind.as_pointer())
    _, returned = context.call_conv.call_function(builder, function, result, argument_types, values[1:])
    return returned


def _emit_call_of(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    helper, *argument_types = signature.args
    own = context.typing_context.resolve_function_type(helper, tuple(argument_types), {})
    returned = context.get_function(helper, own)(builder, values[1:])
    return context.cast(builder, returned, own.return_type, signature.return_type)


def _emit_array_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, one = context.make_array(_BYTES)(context, builder), cgutils.intp_t(1)
    data = builder.inttoptr(values[0], array.data.type)
    context.populate_array(array, data=data, shape=[one], strides=[one], itemsize=one, meminfo=None)
    return array._getvalue()


type_callable(array_at)(lambda _: lambda address: address if isinstance(address, types.Array) else _BYTES)
lower_builtin(array_at, types.Integer)(_emit_array_at)
lower_builtin(array_at, types.Array)(lambda context, builder, signature, values: values[0])
