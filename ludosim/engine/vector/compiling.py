"""How the engine is compiled: the width of a vector, and the two decorators."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

import numba
import platformdirs
from llvmlite import binding
from numba.extending import register_jitable

from ludosim.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")

_PACKAGE_PARENT = Path(__file__).parents[3]
_OWN_IMPORT = re.compile(rb"^from (ludosim[\w.]+) import", re.MULTILINE)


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


def cache_root() -> Path:
    return Path(os.environ.get("LUDOSIM_CACHE_DIR") or platformdirs.user_cache_dir("ludosim"))


@cache
def _sources_hash(module: str) -> str:
    """A hash of a module and of all that it imports from ludosim, however indirectly."""
    source = (_PACKAGE_PARENT / f"{module.replace('.', '/')}.py").read_bytes()
    imported = [_sources_hash(name.decode()) for name in _OWN_IMPORT.findall(source)]
    return hashlib.sha256(source + "".join(imported).encode()).hexdigest()[:16]


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile an entry point: it is called from Python, releases the GIL and is cached on disk.

    numba's own cache misses edits to callees in other files, so the folder is keyed by all the sources.
    """
    folder = cache_root() / f"kernels-{WIDTH}-{_sources_hash(function.__module__)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        cached = os.access(folder, os.W_OK)
    except OSError:
        cached = False
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return cast(Callable[P, R], numba.njit(nogil=True, cache=cached, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual_folder


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call a helper at no cost. From Python it stays a plain function."""
    register_jitable(forceinline=True, error_model="numpy")(function)
    return function
