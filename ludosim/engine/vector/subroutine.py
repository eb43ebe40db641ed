"""Code that kernels call by its address, so that it can be compiled apart from them, or not at all."""

from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ludosim.engine.vector.compiling import entry_point
from ludosim.engine.vector.pipeline import QuickCompiler


class Subroutine:
    """Of a function that returns nothing. In compiled code, `call(address, arguments)` runs it."""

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
        """It compiles or loads the code."""
        if not (self._address or numba.config.DISABLE_JIT):
            compiled = self._compiled()
            self._address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        return self._address

    def _compiled(self) -> Any:
        self._dispatcher.compile(self._types)
        return self._dispatcher.overloads[self._types]

    def _emit_call(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        if signature.args[1].types != self._types:
            raise TypeError(f"the subroutine takes {self._types}, not {signature.args[1].types}")
        kind = context.call_conv.get_function_type(types.none, self._types)
        function, arguments = (
            builder.inttoptr(values[0], kind.as_pointer()),
            cgutils.unpack_tuple(builder, values[1]),
        )
        context.call_conv.call_function(builder, function, types.none, self._types, arguments)

    def _emit_linked_address(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compiled = self._compiled()
        context.add_linking_libs([compiled.library])
        return builder.ptrtoint(context.declare_function(builder.module, compiled.fndesc), cgutils.intp_t)
