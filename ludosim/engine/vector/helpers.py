"""How numba compiles a helper: to plain LLVM code, and no further.

`register_jitable` would optimise each helper, with all that it calls, and make machine code of it. A helper
only ever runs inlined in a kernel, so that work, which is most of the compiler's time, would go unused.
"""

import os
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, ClassVar

from llvmlite import ir
from numba import typeof, types
from numba.core import compiler
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target
from numba.core.typed_passes import NopythonTypeInference
from numba.core.typing import templates
from numba.core.utils import pysignature
from numba.extending import lower_builtin

from ludosim.engine.vector.pipeline import QuickCompiler, UnoptimisedLibrary

# Only `in_compiler_process` sets this variable, for code that is to run elsewhere than on this CPU.
TARGET_VARIABLE = "_LUDOSIM_TARGET"
PTX, WASM = "ptx", "wasm"
TARGET = os.environ.get(TARGET_VARIABLE)

# Loops over the dice or the slots are short, so copies for many turns at once would only be in the way.
ROLLED_LOOPS = "llvm.loop.unroll.runtime.disable"
UNROLLED_LOOPS = "llvm.loop.unroll.full"


def register_helper(function: Callable[..., Any], loop_hint: str) -> None:
    """Let compiled code call the function."""

    def signature_for(_: Any, arguments: Any, keywords: Any) -> Any:
        parameters = pysignature(function)
        bound = parameters.bind(*arguments, **keywords)
        bound.apply_defaults()
        given = (each if isinstance(each, types.Type) else typeof(each) for each in bound.args)
        helper = compiled_helper(function, loop_hint, tuple(map(types.unliteral, given)))
        return helper.signature.replace(pysig=parameters)

    def emit_call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        helper = compiled_helper(function, loop_hint, signature.args)
        context.add_linking_libs([helper.library, *helper.library.callees])
        return context.call_internal(builder, helper.fndesc, signature, values)

    template = type("Helper", (templates.AbstractTemplate,), {"key": function, "generic": signature_for})
    templates.infer_global(function, types.Function(template))
    lower_builtin(function, types.VarArg(types.Any))(emit_call)


@cache
def compiled_helper(function: Callable[..., Any], loop_hint: str, argument_types: tuple[Any, ...]) -> Any:
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _HelperLibrary(target.codegen(), function.__qualname__, loop_hint)
    return compiler.compile_extra(
        typing, target, function, argument_types, None, _HelperFlags(), {}, library, _HelperCompiler
    )


@register_pass(mutates_CFG=True, analysis_only=False)
class _HelperInference(NopythonTypeInference):  # type: ignore[misc]
    """numba lets only code that counts references return an array. A helper's arrays have no owner."""

    _name = "helper_type_inference"

    def run_pass(self, state: Any) -> Any:
        context, state.targetctx = state.targetctx, state.targetctx.subtarget(enable_nrt=True)
        try:
            return super().run_pass(state)
        finally:
            state.targetctx = context


class _HelperCompiler(QuickCompiler):
    replaced_passes: ClassVar = {NopythonTypeInference: _HelperInference}


class _HelperFlags(compiler.Flags):  # type: ignore[misc]
    """numba hashes and compares the flags for every operator that it meets, which is slow with its own."""

    def __init__(self, copy_from: Any = None) -> None:
        super().__init__(copy_from)
        self.no_compile = self.no_cpython_wrapper = self.no_cfunc_wrapper = True
        self.forceinline = TARGET != WASM  # a download is a third of the size with calls, and no slower
        self.error_model = "numpy"
        self.nrt = False  # a helper owns no arrays, and so need not count references to them

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _HelperFlags)


class _HelperLibrary(UnoptimisedLibrary):
    """A helper's code, which can be linked into a kernel's library but cannot be run."""

    def __init__(self, codegen: Any, name: str, loop_hint: str) -> None:
        super().__init__(codegen, name)
        self._loop_hint = loop_hint
        # Only the kernel links the callees, each after one of its callers, or LLVM would drop it as unused.
        self.callees: dict[Any, None] = {}

    def add_linking_library(self, library: Any) -> None:
        self.callees[library] = None

    def add_ir_module(self, module: ir.Module) -> None:
        for function in module.functions:
            for branch in _branches_back(function):
                branch.set_metadata("llvm.loop", _LoopNode(module, self._loop_hint))
        super().add_ir_module(module)

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _branches_back(function: ir.Function) -> Iterator[ir.Instruction]:
    """A branch back always closes a loop, because numba keeps blocks in the order of the source."""
    passed = set()
    for block in function.blocks:
        passed.add(block)
        if block.terminator and passed.intersection(block.terminator.operands):
            yield block.terminator


class _LoopNode(ir.MDValue):  # type: ignore[misc]
    """LLVM tells loops apart by nodes that name themselves first."""

    def __init__(self, module: ir.Module, hint: str) -> None:
        named_hint = module.add_metadata([hint])
        super().__init__(module, [named_hint], name=str(len(module.metadata)))
        self.operands = (self, named_hint)

    __hash__, __eq__ = object.__hash__, object.__eq__
