"""With an empty cache, a second process compiles a part of the loop while this one compiles the rest."""

import atexit
import multiprocessing
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import joblib
import numba
import numpy as np

from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.vector.compiling import is_cached, python_command
from ludosim.loop.advance import advance
from ludosim.loop.counters import Counters
from ludosim.loop.games import GAME
from ludosim.loop.policy import compiled_policies

_HELPER = """
import sys
import numpy as np
from ludosim.loop.games import GAME, summarise
from ludosim.loop.scoring import SCORING
from ludosim.rules.rules import Rules
if sys.argv[1] == "True":
    SCORING.address()
summarise(Rules(), np.zeros(0, GAME), 1, 0)
"""

_first_thread = threading.Lock()  # never released


@contextmanager
def compiling_advance(rulebook: CompiledRules, counters: Counters | None, scores: bool) -> Iterator[None]:
    """Compile `advance` and run the block, while a helper process fills the cache with the other kernels."""
    arguments = rulebook, compiled_policies([]), 0, np.zeros(0, GAME), counters, None, np.arange(0), 0, 0
    helper = None
    if _first_thread.acquire(blocking=False) and _has_a_core_to_spare() and not is_cached(advance, arguments):
        with suppress(OSError):
            quiet = subprocess.DEVNULL
            helper = subprocess.Popen(helper_command(scores), stdin=quiet, stdout=quiet, stderr=quiet)
            atexit.register(helper.kill)  # Ctrl-C does not unwind a worker thread
    try:
        advance(*arguments)
        yield
        if helper:
            helper.wait()
    finally:
        if helper:
            helper.kill()
            helper.wait()


def helper_command(scores: bool) -> list[str]:
    return [*python_command(_HELPER), str(scores)]


def _has_a_core_to_spare() -> bool:
    is_worker = multiprocessing.parent_process() is not None
    return joblib.cpu_count() > 1 and not (is_worker or numba.config.DISABLE_JIT)
