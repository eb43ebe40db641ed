"""Compiled kernels on disk.

numba's own cache misses edits to callees in other files, fails on a damaged file or a full disk, and does
not read from a folder that it cannot write to. So this cache replaces it.
"""

import hashlib
import os
import pickle
import re
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from ludosim.plumbing.cache import cache_root, read_cached, write_cached
from ludosim.plumbing.storage import text_hash

TOOLS = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__

PACKAGE_PARENT = Path(__file__).parents[3]
_OWN_IMPORT = re.compile(rb"^from (ludosim[\w.]+) import", re.MULTILINE)
_FOLDER_NAME = re.compile(r"kernels-\d+-[0-9a-f]{16}")
_UNUSED_SECONDS = 30 * 24 * 3600  # after which a folder is removed


class KernelCache(NullCache):  # type: ignore[misc]
    """The cache of one kernel. numba's dispatcher calls `load_overload` and `save_overload`."""

    def __init__(self, function: Callable[..., Any], lanes: int) -> None:
        self._folder = kernel_folder(lanes, function.__module__)
        self._name = function.__name__

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if not (content := read_cached(self._path(signature, context.codegen()))):
            return None
        mark_used(self._folder)
        compiled = CompileResult._rebuild(context, *pickle.loads(content))
        compiled.library.is_kernel = True
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        compiled.library.is_kernel = True
        if compiled.library.has_dynamic_globals:  # the code holds addresses of this process
            return
        save_kernel(self._path(signature, compiled.codegen), dumps(compiled._reduce()))

    def holds(self, signature: Any, codegen: Any) -> bool:
        return os.path.exists(self._path(signature, codegen))

    def _path(self, signature: Any, codegen: Any) -> Path:
        cpu, checks_bounds = codegen.magic_tuple(), numba.config.BOUNDSCHECK
        key = hashlib.sha256(repr((signature, TOOLS, cpu, checks_bounds)).encode()).hexdigest()[:16]
        return self._folder / f"{self._name}-{key}.kernel"


def kernel_folder(lanes: int, *modules: str) -> Path:
    """The folder for what is compiled from these modules. An edit to them or their imports changes it."""
    sources = text_hash("".join(map(_sources_hash, modules)).encode())[:16]
    return cache_root() / f"kernels-{lanes}-{sources}"


def mark_used(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)


def save_kernel(path: Path, content: bytes) -> None:
    write_cached(path, content)
    _remove_unused_folders(path.parent.parent)


@cache
def _sources_hash(module: str) -> str:
    """A hash of a module and of all that it imports from ludosim, however indirectly."""
    source = (PACKAGE_PARENT / f"{module.replace('.', '/')}.py").read_bytes()
    imported = [_sources_hash(name.decode()) for name in _OWN_IMPORT.findall(source)]
    return text_hash(source + "".join(imported).encode())[:16]


@cache  # once is enough for a process
def _remove_unused_folders(root: Path) -> None:
    """Going by age spares the folders of another ludosim that shares the cache."""
    with suppress(OSError):
        for folder in root.iterdir():
            if _FOLDER_NAME.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
