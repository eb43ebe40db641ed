"""The ways through numba and LLVM: the full one, and a short one for plain code that makes no arrays.

Most of numba's passes serve parts of Python that the engine does not use, and most of LLVM's look for what
its vector code has already spelled out. Leaving them out halves the wait of a first run.
"""

import atexit
import gc
import math
import time
from typing import Any, ClassVar

import llvmlite.binding as llvm
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager

from ludosim.plumbing.notices import explain_wait

_SAME_WAIT_SECONDS = 5  # Kernels that follow each other so closely share one notice.
_NUMBA_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.DeadBranchPrune,  # for arguments that are None
    untyped_passes.GenericRewrites,  # for constant indices
    typed_passes.NopythonTypeInference,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)
# Tidying each helper once, before it is copied into its callers, leaves LLVM far less to do afterwards.
_LLVM_PASSES = (
    *("sroa", "instruction_combine", "simplify_cfg"),
    *("loop_simplify", "lcssa", "loop_rotate", "instruction_combine", "simplify_cfg"),
    *("loop_unroll", "instruction_combine", "simplify_cfg"),
    *("always_inliner", "global_dead_code_eliminate", "sroa", "simplify_cfg"),
)


@atexit.register
def _keep_other_threads_out_of_llvm() -> None:
    """After Ctrl-C a thread may still be compiling, and would crash as the process takes LLVM down."""
    llvm.ffi.lib._lock.__enter__()


class Compiler(compiler.Compiler):  # type: ignore[misc]
    """The way through numba for any kernel. It tells the user of the wait."""

    notice: ClassVar[str] = (
        "Compiling for this machine, which takes some seconds. Later runs reuse the result."
    )
    _last_busy: ClassVar[float] = -math.inf

    def compile_extra(self, function: Any) -> Any:
        if time.monotonic() - Compiler._last_busy > _SAME_WAIT_SECONDS:
            explain_wait(self.notice)
        Compiler._last_busy, was_collecting = time.monotonic(), gc.isenabled()
        gc.disable()  # the collector would spend a tenth of the time on objects that are still in use
        try:
            return super().compile_extra(function)
        finally:
            Compiler._last_busy = time.monotonic()
            if was_collecting:
                gc.enable()


class UnoptimisedLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass


class _KernelLibrary(UnoptimisedLibrary):
    def __init__(self, codegen: Any, name: str, level: int) -> None:
        super().__init__(codegen, name)
        self._level, self._kernels_called = level, dict[Any, None]()
        self.enable_object_caching()

    def add_linking_library(self, library: Any) -> None:
        """Another kernel has been optimised already, so only a higher level goes over it again."""
        if getattr(library, "is_kernel", False) and self._level == QuickCompiler.level:
            self._kernels_called[library] = None
        else:
            super().add_linking_library(library)

    def _optimize_final_module(self) -> None:
        passes = llvm.create_new_module_pass_manager()
        for name in _LLVM_PASSES:
            getattr(passes, f"add_{name}_pass")()
        passes.run(self._final_module, self._codegen._pass_builder())
        passes, builder = self._codegen._module_pass_manager(opt=self._level)
        passes.run(self._final_module, builder)
        for library in self._kernels_called:
            self._final_module.link_in(library._get_module_for_linking(), preserve=True)


class QuickCompiler(Compiler):
    level = 1  # of LLVM's optimisation
    replaced_passes: ClassVar[dict[Any, Any]] = {}

    def define_pipelines(self) -> list[PassManager]:
        state, pipeline = self.state, PassManager("short")
        if state.library is None:
            state.library = _KernelLibrary(state.targetctx.codegen(), state.func_id.func_qualname, self.level)
        for numba_pass in _NUMBA_PASSES:
            pipeline.add_pass(self.replaced_passes.get(numba_pass, numba_pass))
        pipeline.finalize()
        return [pipeline]
