"""`ludosim.agent`: any entry as an object that can be asked for moves."""

import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from ludosim.agents.contract import Place
from ludosim.agents.loading.entries import Entry, load_entry
from ludosim.arena.lone_agent import LoneAgent
from ludosim.game.move import Move, Step
from ludosim.game.state import State, check_turns_are_given
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.interrupts import unwrapping_interrupts
from ludosim.plumbing.notices import warn_caller
from ludosim.rules.rules import Rules


class LoadedAgent:
    """What `ludosim.agent` returns. It has the methods of a Python bot, and plays one game at a time."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._seated: LoneAgent | None = None
        self._close: Callable[[], object] = lambda: None
        self._history: list[tuple[State, Step]] = []

    def choose(self, state: State, rng: np.random.Generator | int | None = None) -> Move:
        """One of `state.moves`. Any luck is drawn from `rng`, a NumPy generator or a seed."""
        if not isinstance(state, State):
            raise InputError(f"a position must be a State, such as State.parse(text), not {state!r:.200}")
        if not state.moves:
            raise InputError("the game is over" if state.over else "a throw is due, not a move; see .roll")
        check_turns_are_given(state)
        if len(state.moves) == 1:
            return state.moves[0]
        if not (self._seated and self._seated.rules == state.rules):
            warn_caller(self._entry.agent.warnings(state.rules))
        with unwrapping_interrupts():
            return self._seated_for(state.rules).choose(state, self._history, np.random.default_rng(rng))

    def reset(self) -> None:
        """Begin a new game. This and the next two matter only to a bot that remembers its game."""
        self._history = []
        if self._seated:
            self._seated.new_game()

    def observe(self, state: State, step: Step) -> None:
        """Note a throw or a move. The bot sees it before its next decision."""
        self._history.append((state, step))

    def game_over(self, state: State) -> None:
        """Tell the bot of the game's last position."""
        self._seated_for(state.rules).game_over(state, self._history)

    def _seated_for(self, rules: Rules) -> LoneAgent:
        if not (self._seated and self._seated.rules == rules):
            seated = LoneAgent(self._entry, rules, seed=0)
            self._close()
            self._seated = seated
            self._close = weakref.finalize(self, seated.close)  # a program ends with this object
        return self._seated

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._entry,), {"_history": list(self._history)}


def agent(entry: Any) -> LoadedAgent:
    """Any entry of a match, as an object whose `choose(state, rng)` gives the move that it plays there.

    It has the methods of a Python bot, so another bot or another program's loop can ask it for moves.

        state = ludosim.State.parse("classic players=2: 0,0,10,30/0,0,0,42 dice=6")
        ludosim.agent("heuristic").choose(state)
    """
    return LoadedAgent(load_entry(entry, Place.CALLER))  # asking a worker would take longer than most moves
