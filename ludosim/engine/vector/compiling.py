"""How the engine is compiled: the width of a vector, and the decorators."""

import os
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core.codegen import get_host_cpu_features

from ludosim.engine.vector.helpers import ROLLED_LOOPS, TARGET, UNROLLED_LOOPS, register_helper
from ludosim.engine.vector.kernel_cache import PACKAGE_PARENT, KernelCache
from ludosim.engine.vector.pipeline import Compiler, QuickCompiler
from ludosim.plumbing.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")


def _register_bytes() -> int:
    """The width of the target CPU's vector registers."""
    features = numba.config.CPU_FEATURES
    if features is None:
        features = get_host_cpu_features()
    if "+avx512bw" in features:
        return 64
    return 32 if "+avx2" in features or numba.config.CPU_NAME == "haswell" else 16


def _lanes() -> int:
    """A vector that is wider than the registers runs several times slower. A GPU's threads have one lane."""
    forced = os.environ.get("LUDOSIM_LANES")
    if forced and forced not in ("1", "16", "32", "64"):
        raise InputError(f"LUDOSIM_LANES must be 1, 16, 32 or 64, not {forced!r}")
    return int(forced or REGISTER_BYTES)


REGISTER_BYTES = _register_bytes()
WIDTH = _lanes()
ALIGNMENT = max(WIDTH, 16)  # of what lies on the stack


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile an entry point: it is called from Python, releases the GIL and is cached on disk."""
    return entry_point(function, pipeline_class=Compiler)


def quick_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that compiles in half the time, and is cheaper to call. It cannot make or return arrays."""
    return entry_point(function, pipeline_class=QuickCompiler, _nrt=False, forceinline=True)


def entry_point(function: Callable[P, R], **options: Any) -> Callable[P, R]:
    if TARGET:  # code for another machine cannot call what was compiled for this one
        return inlined(function)
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    dispatcher._cache = KernelCache(function, WIDTH)
    return cast(Callable[P, R], dispatcher)


def is_cached(compiled: Any, arguments: tuple[Any, ...]) -> bool:
    """Whether a kernel is on disk, for arguments like these."""
    return bool(compiled._cache.holds(tuple(map(numba.typeof, arguments)), compiled.targetctx.codegen()))


def jit_options_of(function: Any) -> dict[str, Any]:
    """The options that a user gave to `numba.jit`. A plain function has none."""
    return getattr(function, "targetoptions", {})


def python_command(code: str) -> list[str]:
    """The command for another process that compiles, with this very copy of ludosim from any folder."""
    return [sys.executable, "-P", "-c", f"import sys; sys.path.insert(0, {str(PACKAGE_PARENT)!r})\n{code}"]


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call a helper at no cost. From Python it stays a plain function."""
    register_helper(function, ROLLED_LOOPS)
    return function


def unrolled(function: Callable[P, R]) -> Callable[P, R]:
    """Like `inlined`, and its loops are written out in full. Their counts must be constants."""
    register_helper(function, UNROLLED_LOOPS)
    return function
