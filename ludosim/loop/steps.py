"""The compiled loop's steps, as throws and moves, each with the `State` before it."""

from functools import lru_cache, partial
from struct import Struct
from typing import Any

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import PIECE_ROWS, POSITION, PackedPosition
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.single_step import POSITION_BYTES, ROW_BYTES, SLOT, step
from ludosim.engine.vector.compiling import inlined, quick_kernel, unrolled
from ludosim.engine.vector.records import local_copy, record_in
from ludosim.engine.vector.subroutine import address_of, caller, direct
from ludosim.game.move import Step
from ludosim.game.state import State, states_with
from ludosim.game.stepper import BEARS_ON_MOVES, KEPT_MOVES, Stepper
from ludosim.loop.advance import advance
from ludosim.loop.counters import Counters
from ludosim.loop.decisions import Page
from ludosim.loop.games import PLAYING, Games
from ludosim.loop.policy import Policies
from ludosim.rules.values import MAX_DICE

Steps = list[tuple[State, Step]]

# A move is logged as its row from `step`, with the flags that bear on it. A throw's row is NO_SLOT and faces.
_WHAT = np.dtype((np.record, [("flags", np.uint32), ("row", np.uint8, ROW_BYTES)]))
# The position's flags are repeated, so that Python gets them as a number in the same reading.
_LOGGED = np.dtype((np.record, [("before", POSITION), ("flags", np.int64), ("what", _WHAT)]))
_read_log = Struct(f"={POSITION_BYTES}sq{_WHAT.itemsize}s").iter_unpack
_read_what = Struct(f"=I{ROW_BYTES}s").unpack
_MOST_LOGGED = 256

_call_advance, _call_step = caller(types.boolean), caller(types.int64)


class StepLog:
    """Plays one game at a time and logs its steps. `arguments` are those of `advance`, but the last three."""

    def __init__(self, stepper: Stepper, *arguments: Any) -> None:
        self._stepper, self._known = stepper, _known_steps(stepper)
        log, memory = np.zeros(_MOST_LOGGED, _LOGGED), bytearray(stepper.memory_bytes)
        self._bytes = log.view(np.uint8).data
        any_game = np.arange(0), 0
        of_advance = _callee(advance, *arguments, *any_game, 0)
        of_step = _callee(step, stepper.rulebook, memory, 0, 0, 0, 0)
        fixed = of_advance, of_step, memory, log, *arguments
        self._kernel = partial(direct(_advance_and_log, *fixed, *any_game), *fixed)

    def advance(self, alone: NDArray[np.int64], max_rolls: int) -> Steps:
        """Play the one game in `alone` until it ends or waits. If the log fills first, it is left PLAYING."""
        used = self._kernel(alone, max_rolls) * _LOGGED.itemsize
        return states_with(self._stepper, _read_log(self._bytes[:used]), self._known)


def _callee(kernel: Any, *arguments: Any) -> Any:
    return kernel if numba.config.DISABLE_JIT else address_of(kernel, *arguments)


class _KnownSteps(dict[bytes, Step]):
    """A cache of steps by the bytes of a _WHAT. `lru_cache` would take twice as long for a look-up."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper

    def __missing__(self, what: bytes) -> Step:
        if len(self) >= KEPT_MOVES:
            self.clear()
        flags, row = _read_what(what)
        faces = tuple(row[1 : 1 + self._stepper.rules.dice])
        step = self[what] = faces if row[SLOT] == NO_SLOT else self._stepper.move(row, flags)
        return step


_known_steps = lru_cache(maxsize=8)(_KnownSteps)


@quick_kernel
def _advance_and_log(
    of_advance: int,
    of_step: int,
    memory: bytearray,
    log: NDArray[Any],
    rulebook: CompiledRules,
    policies: Policies,
    scoring: int,
    games: Games,
    counters: Counters | None,
    decisions: Page | None,
    alone: NDArray[np.int64],
    max_rolls: int,
) -> int:
    """Return how many throws and moves were logged. `memory` is the room that `step` needs."""
    game, position, count = games[alone[0]], record_in(memory, POSITION), 0
    while count + 2 <= len(log):
        before = local_copy(game.position)
        _call_advance(
            of_advance, rulebook, policies, scoring, games, counters, decisions, alone, max_rolls, 1
        )
        if game.faces[0]:
            _log_throw(before, game.faces, log[count])
            count += 1
        if game.slot != NO_SLOT:
            # The loop keeps neither the position between a throw and its move, nor what the move captured.
            _copy(before, position)
            first, second, third = np.int64(game.faces[0]), np.int64(game.faces[1]), np.int64(game.faces[2])
            used = _call_step(of_step, rulebook, memory, NO_SLOT, first, second, third)
            _log_move(position, memory, used, game.slot, log[count])
            count += 1
        if game.status != PLAYING:
            break
    return count


@unrolled
def _copy(source: PackedPosition, target: PackedPosition) -> None:
    for row in range(PIECE_ROWS):
        target.pieces[row] = source.pieces[row]
    target["flags"] = source["flags"]


@unrolled
def _log_throw(before: PackedPosition, faces: NDArray[np.uint8], logged: Any) -> None:
    logged.before = before
    logged["flags"], logged.what["flags"] = before["flags"], 0
    for byte in range(ROW_BYTES):
        logged.what.row[byte] = faces[byte - 1] if 0 < byte <= MAX_DICE else 0
    logged.what.row[SLOT] = NO_SLOT


@inlined
def _log_move(before: PackedPosition, memory: bytearray, used: int, slot: int, logged: Any) -> None:
    """Find the move among the rows in `memory` and log it. Then clear the rows for the next `step`."""
    logged.before = before
    logged["flags"], logged.what["flags"] = before["flags"], before["flags"] & BEARS_ON_MOVES
    for row in range(POSITION_BYTES, used, ROW_BYTES):
        if memory[row + SLOT] == slot:
            for byte in range(ROW_BYTES):
                logged.what.row[byte] = memory[row + byte]
    for byte in range(POSITION_BYTES, used):
        memory[byte] = 0
