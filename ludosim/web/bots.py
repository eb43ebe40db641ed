"""The agents that can sit at the board, and how each is kept apart from other games."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from typing import Any

from ludosim.agents.contract import Agent, Place, Workers
from ludosim.agents.loading.entries import Entry, copy_of
from ludosim.agents.plugins.worker_pool import Kept, hosted, in_a_worker
from ludosim.arena.lone_agent import History, LoneAgent
from ludosim.arena.options import draw_seed
from ludosim.game.move import Move, Step
from ludosim.game.state import State
from ludosim.plumbing.errors import located
from ludosim.rules.rules import Rules

_NO_LOCK = nullcontext()


class Bot:
    """An agent in one game. Its seed is unrelated to the game's secret, so it cannot foresee the dice."""

    def __init__(
        self, agent: Agent, rules: Rules, name: str, lock: AbstractContextManager[object] = _NO_LOCK
    ) -> None:
        self.timeouts, self._lock, self._remembers = 0, lock, agent.remembers
        self._steps_sent = 0
        make, is_in_a_worker = partial(_Seat, Entry(name, agent), rules), agent.place is Place.WORKER
        with ExitStack() as cleanup:
            self._call: Callable[..., Any]
            if is_in_a_worker and not agent.remembers:  # any worker will do, so games share a large model
                self._call = partial(in_a_worker, Kept(make).apply)
            else:
                self._call = cleanup.enter_context(hosted(make, is_in_a_worker))
            self._call(_Seat.new_game)
            if not is_in_a_worker:
                cleanup.callback(self._call, _Seat.close)
            self.close = cleanup.pop_all().close

    def choose(self, state: State, history: History = ()) -> Move:
        move, was_late = self._ask(_Seat.move_and_lateness, state, history)
        self.timeouts += was_late
        return move  # type: ignore[no-any-return]

    def game_over(self, state: State, history: History) -> None:
        if self._remembers:
            self._ask(_Seat.game_over, state, history)

    def _ask(self, method: Callable[..., Any], state: State, history: History) -> Any:
        """Only new steps are sent. After a fault all are, since the worker may be a new one."""
        start, self._steps_sent = self._steps_sent, 0
        steps = history[start:] if self._remembers else ()
        with self._lock:
            answer = self._call(_Seat.answer, method, state, start, steps)
        self._steps_sent = len(history)
        return answer


class _Seat(LoneAgent):
    """The side of a `Bot` that is in the agent's own process."""

    def __init__(self, entry: Entry, rules: Rules) -> None:
        super().__init__(entry, rules, draw_seed())
        self._history: list[tuple[State, Step]] = []

    def answer(self, method: Callable[..., Any], state: State, start: int, steps: History) -> Any:
        self._history[start:] = steps
        return method(self, state, self._history)

    def move_and_lateness(self, state: State, history: History) -> tuple[Move, bool]:
        timeouts = self.timeouts
        return self.choose(state, history), self.timeouts > timeouts


class OfferedAgent:
    """An agent that several games may use at once, each from a thread of its own."""

    def __init__(self, label: str, agent: Agent) -> None:
        self.label, self.agent, self._lock = label, agent, threading.Lock()

    def new_bot(self, rules: Rules) -> Bot:
        """Each game gets its own copy of a bot that may remember it. Other Python code is called in turn."""
        if self.agent.remembers:
            with located(self.label):
                copy = copy_of(self.agent)
            return Bot(copy, rules, self.label)
        is_python = self.agent.workers >= Workers.PROCESSES
        return Bot(self.agent, rules, self.label, self._lock if is_python else _NO_LOCK)
