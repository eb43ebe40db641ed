"""The opponents that the compiled loop cannot play by itself, answering in many games at once."""

from functools import partial

import numpy as np

from ludosim.agents.contract import Decider, Questions
from ludosim.agents.loading.entries import copy_of
from ludosim.arena.fixture import Fixture
from ludosim.arena.watchdog import Observers, Watchdog
from ludosim.engine.packed import PackedPositions
from ludosim.game.state import State
from ludosim.loop.game_loop import Decide, GameLoop, Indices, Slots


class Opponents:
    """An opponent that may remember a game plays only one at a time, so each env gets its own copy."""

    def __init__(self, fixture: Fixture, numbers: Indices) -> None:
        self._numbers = numbers  # of the game in each env; its owner keeps it up to date
        self._copies = [[entry.agent] for entry in fixture.lineup.entries]
        self._deciders: dict[int, list[Decider]] = {}  # by entry: one for all the envs, or one for each
        self._rules = fixture.rules
        self._observers: dict[int, Observers] = {}  # by env, while its game lasts
        self.watchdog = Watchdog(fixture)

    def seat(self, fixture: Fixture) -> None:
        self.close()
        firsts = fixture.new_deciders()
        for entry, first in firsts.items():
            agent, copies = fixture.lineup.entries[entry].agent, self._copies[entry]
            agent.warm_up(fixture.rules)
            while first.follows_games and len(copies) < len(self._numbers):
                copies.append(copy_of(agent))
            others = (each.decider(fixture.rules, fixture.seed) for each in copies[1:])
            self._deciders[entry] = [first, *filter(None, others)]
        self.watchdog = Watchdog(fixture)

    def begin(self, loop: GameLoop, envs: Indices) -> None:
        followers = {entry: each for entry, each in self._deciders.items() if each[0].follows_games}
        for env in envs.tolist() if followers else ():
            own = {entry: deciders[env] for entry, deciders in followers.items()}
            opening = Questions(loop.positions(np.array([env])), self._numbers[[env]])
            for entry, decider in own.items():
                self.watchdog.begin(entry, decider, opening)
            observers = Observers(self.watchdog, own, self._numbers.item(env))
            if observers.of_steps or observers.of_the_end:
                self._observers[env] = observers

    def play(self, loop: GameLoop, envs: Indices, max_rolls: int) -> None:
        """Play until the game in each of these envs has ended or waits for the learner."""
        if any(observers.of_steps for observers in self._observers.values()):
            self._play_observed(loop, envs, max_rolls)
        else:
            loop.play(envs, max_rolls, self.deciders())
        for env in loop.ended(envs).tolist() if self._observers else ():
            if observers := self._observers.pop(env, None):
                observers.game_over(self._state(loop, env))

    def deciders(self) -> dict[int, Decide]:
        return {entry: partial(self._decide, entry) for entry in self._deciders}

    def _play_observed(self, loop: GameLoop, envs: Indices, max_rolls: int) -> None:
        log, deciders = loop.step_log(self._rules), self.deciders()
        for env in envs.tolist():
            for steps in loop.follow(log, env, max_rolls, deciders):
                if observers := self._observers.get(env):
                    observers.observe(steps)

    def _state(self, loop: GameLoop, env: int) -> State:
        return State._at(self._rules, loop.positions(slice(env, env + 1)))

    def _decide(self, entry: int, positions: PackedPositions, envs: Indices) -> Slots:
        deciders, ask, numbers = self._deciders[entry], self.watchdog.ask, self._numbers[envs]
        if not deciders[0].follows_games:
            return ask(entry, deciders[0], Questions(positions, numbers))
        one_by_one = map(Questions, positions[:, None], numbers[:, None])
        return np.concatenate(
            [ask(entry, deciders[env], asked) for env, asked in zip(envs, one_by_one, strict=True)]
        )

    def timeouts(self) -> int:
        return sum(decider.timeouts for deciders in self._deciders.values() for decider in deciders)

    def close(self) -> None:
        self._observers.clear()
        while self._deciders:
            for decider in self._deciders.popitem()[1]:
                decider.close()
