"""Plays a run of a fixture's games, passing to deciders what the compiled loop cannot choose."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import cached_property, partial
from weakref import WeakValueDictionary

import numba
import numpy as np

from ludosim.agents.builtin.expectimax import SearchDecider
from ludosim.agents.builtin.rules_of_thumb import ThumbDecider
from ludosim.agents.contract import Decider, Questions
from ludosim.agents.search.rounds import SearchRounds
from ludosim.arena.fixture import Fixture
from ludosim.arena.tally import Tally, counter_sums
from ludosim.arena.watchdog import Observers, Watchdog
from ludosim.engine.packed import RAW_POSITION, PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.move import Step
from ludosim.game.state import State
from ludosim.loop.counters import new_counters
from ludosim.loop.decisions import DecisionLog
from ludosim.loop.first_run import compiling_advance
from ludosim.loop.game_loop import Decide, GameLoop, Indices, Slots
from ludosim.loop.games import Summaries, summarise
from ludosim.loop.steps import StepLog

_warmed_up: WeakValueDictionary[int, Fixture] = WeakValueDictionary()  # by id


def warm_up(fixture: Fixture) -> None:
    """Compile or load all the kernels that the fixture needs, by playing no games."""
    if id(fixture) in _warmed_up or fixture.needs_a_worker:  # a worker warms up for itself
        return
    rulebook, counters = compiled_rules(fixture.rules), new_counters(0) if fixture.counted else None
    policies = fixture.compiled_policies()
    with compiling_advance(rulebook, counters, scores=bool(policies["scores"].any())):
        games = fixture.deal(0, 0)
    loop = GameLoop(rulebook, policies, games, counters=counters)
    loop.warm_up()
    summarise(fixture.rules, games, 1, 0)
    for entry in fixture.lineup.entries:
        entry.agent.warm_up(fixture.rules)
    if _may_play_unseen(fixture) and (rounds := _search_rounds(fixture.new_deciders())):
        loop.play_in_rounds(rounds, fixture.max_rolls)
    _warmed_up[id(fixture)] = fixture


def _may_play_unseen(fixture: Fixture) -> bool:
    """The watchdog must see a plug-in's answers, and to add up the luck every answer is noted."""
    return not (fixture.has_plug_in or fixture.luck_adjusted)


def _search_rounds(deciders: Mapping[int, Decider]) -> SearchRounds | None:
    """None unless compiled code can answer for all the deciders."""
    searches, merits = {}, {}
    for entry, decider in deciders.items():
        if isinstance(decider, SearchDecider) and all(each.is_compiled for each in decider.searches):
            searches[entry] = decider.searches, decider.depth
        elif isinstance(decider, ThumbDecider) and not numba.config.DISABLE_JIT:
            merits[entry] = decider.merits
        else:
            return None
    return SearchRounds(searches, merits) if deciders else None


class GameRunner:
    """Games `start` to `start + count` of a fixture. With `starts`, each begins in a position of its own."""

    def __init__(
        self,
        fixture: Fixture,
        start: int,
        count: int,
        cancel: threading.Event | None = None,
        log: DecisionLog | None = None,
        starts: PackedPositions | None = None,
    ) -> None:
        self._fixture, self._start = fixture, start
        self._rulebook, self._policies = compiled_rules(fixture.rules), fixture.compiled_policies()
        self._deciders = fixture.new_deciders()
        self._watchdog = Watchdog(fixture, can_replay=starts is None)
        self._games = fixture.deal(start, count)
        if starts is not None:
            self._games["position"].view(RAW_POSITION)[:] = starts.view(RAW_POSITION)
        self._counters = new_counters(count) if fixture.counted else None
        self._loop = GameLoop(self._rulebook, self._policies, self._games, start, self._counters, cancel, log)

    def play(self, games_to_come: int = 0) -> Summaries:
        """Play all the games to their ends. So many more of the fixture are sure to follow."""
        if _may_play_unseen(self._fixture) and (rounds := _search_rounds(self._deciders)):
            self._loop.play_in_rounds(rounds, self._fixture.max_rolls)
        elif self._deciders:
            with self._closing():
                self._play_with_deciders()
        else:
            self._loop.play_unaided(self._fixture.rules, self._fixture.max_rolls, games_to_come)
        return self.summaries()

    def summaries(self) -> Summaries:
        return summarise(self._fixture.rules, self._games, len(self._fixture.lineup.seatings), self._start)

    def timeouts(self) -> Counter[int]:
        """The late decisions of each entry."""
        return +Counter({entry: decider.timeouts for entry, decider in self._deciders.items()})

    def tally(self, summaries: Summaries) -> Tally:
        """Call it once, with what `play` returned."""
        sums = counter_sums(self._fixture, self._counters, summaries)
        return Tally.of(self._fixture, summaries, self.timeouts(), sums)

    def step_by_step(self) -> Iterator[tuple[State, Step]]:
        """The first game's steps, each with the position before it."""
        deciders = {entry: partial(self._decide, entry) for entry in self._deciders}
        with self._closing():
            observers = self._begin(0)
            for steps in self._loop.follow(self.step_log, 0, self._fixture.max_rolls, deciders):
                yield from steps
                observers.observe(steps)
            observers.game_over(self._state(0))

    @cached_property
    def step_log(self) -> StepLog:
        return self._loop.step_log(self._fixture.rules)

    def _closing(self) -> ExitStack:
        stack = ExitStack()
        for decider in self._deciders.values():
            stack.callback(decider.close)
        return stack

    def _play_with_deciders(self) -> None:
        deciders = {entry: partial(self._decide, entry) for entry in self._deciders}
        if any(decider.follows_games for decider in self._deciders.values()):
            for index in range(len(self._games)):
                self._play_alone(index, deciders)
        else:
            self._loop.play(np.arange(len(self._games)), self._fixture.max_rolls, deciders)

    def _play_alone(self, index: int, deciders: Mapping[int, Decide]) -> None:
        observers, max_rolls = self._begin(index), self._fixture.max_rolls
        if observers.of_steps:
            for steps in self._loop.follow(self.step_log, index, max_rolls, deciders):
                observers.observe(steps)
        else:
            self._loop.play_alone(index, max_rolls, deciders)
        if observers.of_the_end:
            observers.game_over(self._state(index))

    def _state(self, index: int) -> State:
        return State._at(self._fixture.rules, self._loop.positions(slice(index, index + 1)))

    def _begin(self, index: int) -> Observers:
        alone = np.array([index])
        opening = Questions(self._loop.positions(alone), alone + self._start)
        for entry, decider in self._deciders.items():
            self._watchdog.begin(entry, decider, opening)
        return Observers(self._watchdog, self._deciders, self._start + index)

    def _decide(self, entry: int, positions: PackedPositions, games: Indices) -> Slots:
        return self._watchdog.ask(entry, self._deciders[entry], Questions(positions, games))
