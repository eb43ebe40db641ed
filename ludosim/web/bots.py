"""The agents that can sit at the board, and how each is kept apart from other games."""

import threading
from contextlib import AbstractContextManager
from copy import deepcopy

from ludosim.agents.contract import Agent, Workers
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.arena.lone_agent import NO_LOCK, LoneAgent
from ludosim.arena.options import draw_seed
from ludosim.plumbing.errors import located
from ludosim.rules.rules import Rules


class Bot(LoneAgent):
    """An agent at the board. Its seed is unrelated to the game's secret, so it cannot foresee the dice."""

    def __init__(
        self, agent: Agent, rules: Rules, name: str, lock: AbstractContextManager[object] = NO_LOCK
    ) -> None:
        super().__init__(Entry(name, agent), rules, draw_seed(), lock)


class OfferedAgent:
    """An agent that several games may use at once, each from a thread of its own."""

    def __init__(self, label: str, agent: Agent) -> None:
        self.label, self.agent, self._lock = label, agent, threading.Lock()

    def new_bot(self, rules: Rules) -> Bot:
        """A Python bot may remember a game, so each game gets a copy. Other Python code is called in turn."""
        with located(self.label):
            self.agent.check_suits(rules)
            decider = self.agent.decider(rules, seed=0) if self.agent.workers != Workers.THREADS else None
        if decider is None or decider.is_outside:
            return Bot(self.agent, rules, self.label)
        if decider.follows_games:
            return Bot(self._copy(), rules, self.label)
        return Bot(self.agent, rules, self.label, self._lock)

    def _copy(self) -> Agent:
        """Loading a file again gives the copy global variables of its own too."""
        spelling = self.agent.spelling()
        return load_entries(spelling)[0].agent if spelling else deepcopy(self.agent)
