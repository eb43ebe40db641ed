"""`advance`, compiled again with one rulebook and one line-up's policies as constants.

LLVM then drops the rules and features that are not in use. That takes seconds, so only long runs get it.
"""

import hashlib
import threading
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.vector.compiling import entry_point, inlined, is_cached
from ludosim.engine.vector.pipeline import QuickCompiler
from ludosim.engine.vector.records import constant
from ludosim.loop.advance import advance
from ludosim.loop.counters import Counters
from ludosim.loop.games import Games
from ludosim.loop.policy import Policies
from ludosim.loop.scoring import SCORING, scoring_address
from ludosim.rules.rules import Rules

# So many seconds of play, past and to come, repay the cost of loading or compiling a kernel.
WORTH_LOADING, WORTH_COMPILING, WORTH_COMPILING_WITH_SCORES = 0.1, 3.0, 6.0
_MOST_IN_A_PROCESS = 32  # LLVM never frees a kernel's memory
_MOST_REMEMBERED = 1024

Advance = Callable[[NDArray[np.int64], int, int], bool]  # takes the queue, `max_rolls` and the steps

_candidates: dict[tuple[str, Rules], "Specialisation"] = {}
_compiled: dict[str, "Specialisation"] = {}
_compiling = threading.Lock()


class Specialisation:
    """A special kernel for one rulebook and line-up, which is compiled once the play repays it."""

    def __init__(self, name: str, rulebook: CompiledRules, policies: Policies) -> None:
        self._name, self._rulebook, self._policies = name, rulebook, policies
        self._seconds_past = self._seconds_to_come = 0.0

    def note_play(self, seconds: float, seconds_to_come: float) -> None:
        self._seconds_past += seconds
        self._seconds_to_come = seconds_to_come

    def advance_for(self, games: Games, counters: Counters | None) -> Advance:
        """Return the best kernel so far. While one thread compiles, the others use the general kernel."""
        if self._name not in _compiled and _compiling.acquire(blocking=False):
            try:
                self._compile_if_it_pays(games, counters, np.arange(0), 0, 0)
            finally:
                _compiling.release()
        if self._name in _compiled:
            return partial(_compiled[self._name]._kernel, games, counters)
        return partial(
            advance, self._rulebook, self._policies, scoring_address(self._policies), games, counters, None
        )

    def _compile_if_it_pays(self, *arguments: Any) -> None:
        seconds = self._seconds_past + self._seconds_to_come
        if seconds < WORTH_LOADING or len(_compiled) >= _MOST_IN_A_PROCESS or numba.config.DISABLE_JIT:
            return
        worth = WORTH_COMPILING_WITH_SCORES if self._policies["scores"].any() else WORTH_COMPILING
        if seconds >= worth or is_cached(self._kernel, arguments):
            self._kernel(*arguments)
            _compiled[self._name] = self

    @cached_property
    def _kernel(self) -> Callable[..., bool]:
        rulebook, policies = constant(self._rulebook), constant(self._policies)
        scoring = SCORING.linked_address if scoring_address(self._policies) else _no_address

        def kernel(games: Games, counters: Any, queue: Any, max_rolls: int, steps: int) -> bool:
            return advance(rulebook(), policies(), scoring(), games, counters, None, queue, max_rolls, steps)

        # Under one name, kernels with different constants would be taken for each other.
        kernel.__name__ = kernel.__qualname__ = self._name
        return entry_point(kernel, pipeline_class=_ThoroughCompiler, _nrt=False)


def specialisation(rules: Rules, policies: Policies, counted: bool) -> Specialisation:
    """Variants that share a rulebook count their play apart, or a sweep's short runs would add up."""
    rulebook = compiled_rules(rules)
    digest = hashlib.sha256(rulebook.tobytes() + policies.tobytes() + bytes([counted])).hexdigest()
    name = f"advance_{digest[:24]}"
    if len(_candidates) >= _MOST_REMEMBERED:
        _candidates.clear()
    return _candidates.setdefault((name, rules), Specialisation(name, rulebook, policies))


class _ThoroughCompiler(QuickCompiler):
    level = 3
    notice = "Compiling a faster loop for these rules and agents, since the run is long."


@inlined
def _no_address() -> Any:
    return np.int64(0)  # a plain 0 would be a type of its own
