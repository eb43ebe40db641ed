"""What surrounds all compiling: a word to the user, and a pause in garbage collection."""

import atexit
import gc
import math
import time
from typing import Any, ClassVar

from llvmlite.binding import ffi
from numba.core import compiler

from ludosim.plumbing.notices import explain_wait

_SAME_WAIT_SECONDS = 5  # kernels that follow each other so closely need no further word


@atexit.register
def _keep_other_threads_out_of_llvm() -> None:
    """After Ctrl-C one may still be compiling, and would crash as the process takes LLVM down."""
    ffi.lib._lock.__enter__()


class Compiler(compiler.Compiler):  # type: ignore[misc]
    notice: ClassVar[str] = (
        "Compiling for this machine, which takes some seconds. Later runs reuse the result."
    )
    _last_busy: ClassVar[float] = -math.inf

    def compile_extra(self, function: Any) -> Any:
        if time.monotonic() - Compiler._last_busy > _SAME_WAIT_SECONDS:
            explain_wait(self.notice)
        Compiler._last_busy, was_collecting = time.monotonic(), gc.isenabled()
        gc.disable()  # it would spend a tenth of the time on objects that are still in use
        try:
            return super().compile_extra(function)
        finally:
            Compiler._last_busy = time.monotonic()
            if was_collecting:
                gc.enable()
