"""The kernels of one rulebook: compiled by another process, cached on disk, and loaded onto the GPU."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.vector.helpers import PTX
from ludosim.engine.vector.kernel_cache import TOOLS, kernel_folder, mark_used, save_kernel
from ludosim.engine.vector.ptx import ptx_of
from ludosim.engine.vector.standalone import CompilerError, in_compiler_process
from ludosim.gpu.driver import Array, Gpu, GpuError
from ludosim.gpu.kernel import ENTRY, Kernel
from ludosim.plumbing.cache import read_cached
from ludosim.plumbing.notices import explain_wait
from ludosim.plumbing.storage import text_hash
from ludosim.rules.rules import Rules

_MOST_RULEBOOKS = 64  # whose kernels stay loaded


class Program:
    """The loaded kernels of one set of rules. Call its methods within `Gpu.in_use`."""

    def __init__(self, gpu: Gpu, rules: Rules) -> None:
        self.gpu, self.rulebook = gpu, compiled_rules(rules)
        self._loaded = _loaded_kernels(gpu, self.rulebook.tobytes())

    def load(self, kernels: Sequence[Kernel]) -> None:
        missing = [kernel for kernel in kernels if kernel not in self._loaded]
        for kernel, ptx in zip(missing, ptx_for(missing, self.rulebook, self.gpu.architecture), strict=True):
            self._loaded[kernel] = self.gpu.load(ptx)

    def threads_at_once(self, kernel: Kernel) -> int:
        return self.gpu.threads_at_once(self._loaded[kernel])

    def launch(self, kernel: Kernel, threads: int, *arguments: Any) -> None:
        self.gpu.launch(self._loaded[kernel], threads, *arguments)

    def read_count(self, count: Array) -> int:
        """Read a counter once the kernels that add to it have ended, and set it back to zero."""
        number = int(self.gpu.download(count)[0])
        self.gpu.cleared(count)
        return number


@lru_cache(maxsize=_MOST_RULEBOOKS)
def _loaded_kernels(gpu: Gpu, rulebook: bytes) -> dict[Kernel, Any]:
    return {}


def are_compiled(kernels: Sequence[Kernel], rulebook: CompiledRules, architecture: str) -> bool:
    return all(_path(kernel, rulebook, architecture).exists() for kernel in kernels)


def ptx_for(kernels: Sequence[Kernel], rulebook: CompiledRules, architecture: str) -> list[bytes]:
    paths = {kernel: _path(kernel, rulebook, architecture) for kernel in kernels}
    found = {kernel: ptx for kernel, path in paths.items() if (ptx := read_cached(path))}
    for kernel in found:
        mark_used(paths[kernel].parent)
    if missing := [kernel for kernel in kernels if kernel not in found]:
        for kernel, ptx in zip(missing, _compile(missing, rulebook, architecture), strict=True):
            save_kernel(paths[kernel], ptx)
            found[kernel] = ptx
    return [found[kernel] for kernel in kernels]


def _path(kernel: Kernel, rulebook: CompiledRules, architecture: str) -> Path:
    folder = kernel_folder(1, kernel.function.__module__, __name__)
    key = text_hash(repr((rulebook.tobytes(), architecture, TOOLS)).encode())[:16]
    return folder / f"{kernel.name}-{key}.ptx"


def _compile(kernels: Sequence[Kernel], rulebook: CompiledRules, architecture: str) -> list[bytes]:
    explain_wait("Compiling these rules for the GPU, which takes some seconds. Later runs reuse the result.")
    try:
        return in_compiler_process(PTX, _ptx_of_each, kernels, rulebook, architecture)
    except CompilerError as error:
        raise GpuError(f"compiling for the GPU failed ({error})") from None


def _ptx_of_each(kernels: Sequence[Kernel], rulebook: CompiledRules, architecture: str) -> list[bytes]:
    return [ptx_of(each.function, ENTRY, rulebook, each.examples(), architecture) for each in kernels]
