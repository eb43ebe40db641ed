"""An agent in a game that is played outside the compiled loop, and so is asked for one move at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ludosim.agents.contract import Questions
from ludosim.agents.loading.entries import Entry
from ludosim.agents.plugins.python_bot import BotDecider
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.options import MAX_GAMES
from ludosim.arena.runner import warm_up
from ludosim.arena.watchdog import Observers, Watchdog
from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.move import Move, Step
from ludosim.game.state import State
from ludosim.loop.game_loop import GameLoop, Indices, Slots
from ludosim.plumbing.errors import AgentError
from ludosim.rules.rules import Rules

R = TypeVar("R")
History = Sequence[tuple[State, Step]]  # a game's steps so far, each with the position before it


class LoneAgent:
    """An agent in all its seats of one game. It plays as in a match: by a step of the same loop.

    An agent that observes catches up with the history before it is asked, so that after a fault it can go on.
    """

    def __init__(self, entry: Entry, rules: Rules, seed: int) -> None:
        self._fixture = fixture = Fixture(rules, Lineup.of((entry,), rules), seed)
        self._watchdog, self._decider = Watchdog(fixture, can_replay=False), fixture.new_deciders().get(0)
        self._observers: Observers | None = None  # once a game has begun
        self._observed = 0
        self._games, self._number = fixture.deal(0, 1), 0
        self._loop = GameLoop(compiled_rules(rules), fixture.compiled_policies(), self._games)
        warm_up(fixture)

    @property
    def rules(self) -> Rules:
        return self._fixture.rules

    @property
    def timeouts(self) -> int:
        return self._decider.timeouts if self._decider else 0

    def observes(self) -> bool:
        """Whether it wants to hear of steps or of a game's end. A program says so only once it has begun."""
        if not self._decider:
            return False
        if self._decider.is_outside:
            self._catch_up(State.start(self.rules), ())
        return bool(self._decider.observe or self._decider.game_over)

    def choose(self, state: State, history: History = (), rng: np.random.Generator | None = None) -> Move:
        """Its luck comes from `rng`, or else from its seed."""
        self._catch_up(state, history)
        if rng and isinstance(self._decider, BotDecider):
            self._decider.draw_from(rng)
        elif rng:  # any other agent has its luck from the game's number
            self._number = int(rng.integers(MAX_GAMES))
            self._games[:] = self._fixture.deal(self._number, 1)
        self._games["position"] = state._position
        steps = self._loop.step_by_step(0, {0: self._ask})
        played = next(game["slot"] for game in steps if game["slot"] != NO_SLOT)
        return next(move for move, slot in state._slots_by_move().items() if slot == played)

    def game_over(self, state: State, history: History) -> None:
        self._catch_up(state, history)
        if self._observers:
            self._call(self._observers.game_over, state)

    def new_game(self) -> None:
        self._observers, self._observed = None, 0

    def close(self) -> None:
        self.new_game()
        if self._decider:
            self._decider.close()

    def _catch_up(self, state: State, history: History) -> None:
        if not (self._decider and self._decider.follows_games):
            return
        if not self._observers:
            opening = Questions(state._position, np.zeros(1, np.int64))
            self._call(self._watchdog.begin, 0, self._decider, opening)
            self._observers = Observers(self._watchdog, {0: self._decider}, 0)
        for step in history[self._observed :] if self._decider.observe else ():
            self._call(self._observers.observe, [step])
            self._observed += 1

    def _ask(self, positions: PackedPositions, games: Indices) -> Slots:
        return self._call(self._watchdog.ask, 0, self._decider, Questions(positions, games + self._number))

    def _call(self, call: Callable[..., R], *arguments: object) -> R:
        try:
            return call(*arguments)
        except AgentError:
            if self._decider and self._decider.is_outside:
                self.close()  # the program may be dead or stuck, so the next try starts it again
            raise
