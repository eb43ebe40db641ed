"""Calling a kernel without numba's look at the arguments' types, which takes as long as a step of a game."""

from collections.abc import Callable
from typing import Any

import numba

from ludosim.engine.vector.subroutine import call_key

_entries: dict[tuple[Any, ...], Callable[..., Any]] = {}


def direct(kernel: Any, *arguments: Any) -> Callable[..., Any]:
    """The kernel, compiled or loaded for arguments like these. Nothing checks the types of later ones."""
    if numba.config.DISABLE_JIT:
        return kernel  # type: ignore[no-any-return]
    key = call_key(kernel, arguments)
    if key not in _entries:
        _entries[key] = kernel.compile(tuple(map(numba.typeof, arguments)))
    return _entries[key]
