"""An agent in one game at the board: how it is asked for a move, and kept apart from other games."""

import threading
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from functools import partial

from ludosim.agents.contract import Agent, Questions, Workers
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.agents.plugins.user_code import within
from ludosim.arena.faults.watchdog import fault_words
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import draw_seed
from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import Positions
from ludosim.engine.rulebook import compiled_rules
from ludosim.errors import AgentError, located
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.loop.game_loop import GameLoop, Indices, Slots
from ludosim.rules.rules import Rules

_NO_LOCK = nullcontext()


class OfferedAgent:
    """An agent that several games may use at once, each from a thread of its own."""

    def __init__(self, label: str, agent: Agent) -> None:
        self.label, self.agent, self._lock = label, agent, threading.Lock()

    def new_bot(self, rules: Rules) -> "Bot":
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


class Bot:
    """An agent in all its seats of one game. It plays as in a match: by a step of the same loop.

    Its seed has nothing to do with the game's secret, so it can learn nothing of the dice.
    """

    def __init__(
        self, agent: Agent, rules: Rules, name: str, lock: AbstractContextManager[object] = _NO_LOCK
    ) -> None:
        fixture = Fixture(rules, Lineup.of((Entry(name, agent),), rules), draw_seed())
        self.name, self._lock = name, lock
        self._is_plug_in, self._seconds = agent.is_plug_in, fixture.seconds_until_hung
        self._decider, self._has_begun = fixture.new_deciders().get(0), False
        self._games = fixture.deal(0, 1)
        self._loop = GameLoop(compiled_rules(rules), fixture.compiled_policies(), self._games)
        agent.warm_up(rules)

    @property
    def timeouts(self) -> int:
        return self._decider.timeouts if self._decider else 0

    def choose(self, state: State) -> Move:
        self._games["position"] = state._position
        steps = self._loop.step_by_step(0, {0: partial(self._ask, state)})
        slot = next(game["slot"] for game in steps if game["slot"] != NO_SLOT)
        return next(move for move in state.moves if state._slot_of(move) == slot)

    def _ask(self, state: State, positions: Positions, games: Indices) -> Slots:
        decide = partial(self._decide, Questions(positions, games))
        if not self._is_plug_in:
            return decide()
        try:
            with self._lock:  # outside the clocks, since waiting is no fault of the agent
                return within(self._seconds, decide)
        except (Exception, SystemExit) as error:
            if self._decider and self._decider.is_outside:
                self.close()  # it may be dead or stuck, so the next try starts it again
            raise AgentError(f"{self.name} {fault_words(error, self._seconds)}\nat '{state}'") from error

    def _decide(self, questions: Questions) -> Slots:
        assert self._decider
        if not self._has_begun:
            self._decider.begin(0)
            self._has_begun = True
        return self._decider.decide(questions)

    def close(self) -> None:
        self._has_begun = False
        if self._decider:
            self._decider.close()
