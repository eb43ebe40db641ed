"""The WebAssembly of the engine. The rules and the agents are data, so it is compiled once and cached."""

import numba

from ludosim.embedding.exports import EXPORTS
from ludosim.embedding.memory import memory_example
from ludosim.engine.vector.helpers import WASM
from ludosim.engine.vector.kernel_cache import TOOLS, kernel_folder, mark_used, save_kernel
from ludosim.engine.vector.standalone import in_compiler_process
from ludosim.engine.vector.wasm import wasm_of
from ludosim.plumbing.cache import read_cached
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import explain_wait
from ludosim.plumbing.storage import text_hash


def engine_wasm() -> bytes:
    if numba.config.DISABLE_JIT:  # the rulebook then has another layout than compiled code reads
        raise InputError("a module cannot be made while NUMBA_DISABLE_JIT is set; unset it")
    path = kernel_folder(1, __name__) / f"engine-{text_hash(repr(TOOLS).encode())[:16]}.wasm"
    if wasm := read_cached(path):
        mark_used(path.parent)
        return wasm
    explain_wait("Compiling to WebAssembly, which takes some seconds. Later runs reuse the result.")
    wasm = in_compiler_process(WASM, _compile)
    save_kernel(path, wasm)
    return wasm


def _compile() -> bytes:
    """Every parameter after the memory is a whole number."""
    memory = memory_example()
    return wasm_of({each: [memory] + [0] * (each.__code__.co_argcount - 1) for each in EXPORTS})
