"""How the engine is compiled: the width of a vector, and the two decorators."""

import os
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba
from llvmlite import binding
from numba.extending import register_jitable

from ludosim.engine.vector.kernel_cache import KernelCache
from ludosim.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")


def _register_bytes() -> int:
    """The width of the target CPU's vector registers. A wider vector runs several times slower."""
    if forced := os.environ.get("LUDOSIM_LANES"):
        if forced not in ("16", "32", "64"):
            raise InputError(f"LUDOSIM_LANES must be 16, 32 or 64, not {forced!r}")
        return int(forced)
    features = numba.config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    if "+avx512bw" in features:
        return 64
    return 32 if "+avx2" in features or numba.config.CPU_NAME == "haswell" else 16


WIDTH = _register_bytes()


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile an entry point: it is called from Python, releases the GIL and is cached on disk."""
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = KernelCache(function, WIDTH)
    return cast(Callable[P, R], dispatcher)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call a helper at no cost. From Python it stays a plain function."""
    register_jitable(forceinline=True, error_model="numpy")(function)
    return function
