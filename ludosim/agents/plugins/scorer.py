"""A numba function that scores each move from its features and the position.

One cached kernel measures the moves into plain arrays. Only a short loop over those is compiled for the user.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Agent, Decider, Fault, Place, Questions
from ludosim.agents.signatures import all_parameters, without_hints
from ludosim.engine.batch import NO_SLOT, PIECES
from ludosim.engine.packed import POSITION
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.vector.compiling import jit_options_of
from ludosim.features.move_features import Bytes, measure_positions
from ludosim.plumbing.errors import InputError
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules

Numbers = NDArray[np.int64]

_LOOP_SIGNATURE = "void(u1[:,::1], u1[:,::1], u1[:,:,::1], u1[::1], i8[::1])"


class Scorer(Agent):
    is_plug_in = True
    place = Place.CALLER

    def __init__(self, score: Any) -> None:
        self._score = getattr(score, "py_func", score)
        self._jit_options = jit_options_of(score)
        self._loop: Callable[..., None] | None = None
        self._compiled_loop()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loop": None}

    def _compiled_loop(self) -> Callable[..., None]:
        self._loop = self._loop or _compile(self._score, self._jit_options)
        return self._loop

    def identity(self, rules: Rules) -> str:
        return f"{self._score.__module__}.{self._score.__qualname__}"

    def decider(self, rules: Rules, seed: int) -> Decider:
        return _ScorerDecider(self._score, self._compiled_loop(), rules)

    def warm_up(self, rules: Rules) -> None:
        self._compiled_loop()
        measure_positions(compiled_rules(rules), np.empty(0, POSITION))

    def chunk_games(self, rules: Rules) -> int:
        return 8192


def _compile(function: Any, jit_options: dict[str, Any]) -> Callable[..., None]:
    parameters = all_parameters(function)
    count = len(parameters)
    if count not in (2, 3) or any(each.default is not each.empty for each in parameters):
        raise InputError(
            "a scorer must be score(features, position) or score(features, position, move), with no options"
        )
    # Compiled anew with bounds checks, so that a wrong index is an error and not a wrong number.
    jit = numba.jit(**jit_options | {"boundscheck": True, "nopython": True, "forceinline": True})
    given = jit(without_hints(function))
    score = (
        given
        if count == 3
        else numba.njit(forceinline=True)(lambda features, position, move: given(features, position))
    )

    def choose_slots(pieces: Bytes, targets: Bytes, values: Bytes, slots: Bytes, current: Numbers) -> None:
        features, move = np.empty(values.shape[2], np.int64), np.empty(2, np.int64)
        position = np.empty((CORNERS, PIECES), np.int64)
        for index in range(len(slots)):
            best = -np.inf
            for slot in range(targets.shape[1]):
                if targets[index, slot]:
                    current[0], current[1] = index, slot
                    for feature in range(len(features)):
                        features[feature] = values[index, slot, feature]
                    for colour in range(CORNERS):
                        for piece in range(PIECES):
                            position[colour, piece] = pieces[index, PIECES * colour + piece]
                    move[0], move[1] = position[0, slot % PIECES], targets[index, slot]
                    worth = float(score(features, position, move))
                    if np.isnan(worth):
                        slots[index] = NO_SLOT
                        return
                    if worth >= best:  # a tie goes to the last slot, as the heuristic's does
                        best, slots[index] = worth, slot

    try:
        return numba.njit(_LOOP_SIGNATURE, nogil=True)(choose_slots)  # type: ignore[no-any-return]
    except numba.NumbaError as error:
        raise InputError(f"numba cannot compile {function.__name__} to give a number: {error}") from None


class _ScorerDecider(Decider):
    def __init__(self, score: Callable[..., float], loop: Callable[..., None], rules: Rules) -> None:
        self._score, self._loop, self._rulebook = score, loop, compiled_rules(rules)
        self._current = np.zeros(2, np.int64)  # the question and the slot

    @property
    def busy_with(self) -> int:  # type: ignore[override]
        return int(self._current[0])

    def decide(self, questions: Questions) -> Bytes:
        self._current[0], slots = 0, np.zeros(len(questions.games), np.uint8)
        arrays = measure_positions(self._rulebook, questions.positions)
        try:
            self._loop(*arrays, slots, self._current)
        except Exception:
            # Compiled code keeps no traceback. Plain Python finds the line, from the same arguments.
            with np.errstate(all="raise"):
                self._score(*self._arguments(*arrays)[: len(all_parameters(self._score))])
            raise
        if slots[self.busy_with] == NO_SLOT:
            source, target = self._arguments(*arrays)[-1]
            raise Fault(f"gave the move {source}>{target} a score that is not a number (NaN)")
        return slots

    def _arguments(self, pieces: Bytes, targets: Bytes, values: Bytes) -> list[Numbers]:
        """The arguments of the last call."""
        index, slot = self._current
        move = pieces[index, slot % PIECES], targets[index, slot]
        arguments = values[index, slot], pieces[index].reshape(CORNERS, PIECES), move
        return [np.array(each, np.int64) for each in arguments]
