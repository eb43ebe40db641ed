"""The opponents that the compiled loop cannot play by itself, answering in many games at once."""

import copy
from functools import partial

import numpy as np

from ludosim.agents.contract import Agent, Decider, Questions
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.faults.watchdog import Watchdog
from ludosim.arena.fixture import Fixture
from ludosim.engine.packed import Positions
from ludosim.loop.game_loop import Decide, GameLoop, Indices, Slots


class Opponents:
    """One that may remember a game plays only one at a time, so each further env gets a copy of it."""

    def __init__(self, fixture: Fixture, numbers: Indices) -> None:
        self._numbers = numbers  # of the game in each env; its owner keeps it up to date
        self._copies = [[entry.agent] for entry in fixture.lineup.entries]
        self._deciders: dict[int, list[Decider]] = {}  # by entry: one for all the envs, or one for each
        self.watchdog = Watchdog(fixture, {})

    def seat(self, fixture: Fixture) -> None:
        self.close()
        firsts = fixture.new_deciders()
        for entry, first in firsts.items():
            agent, copies = fixture.lineup.entries[entry].agent, self._copies[entry]
            agent.warm_up(fixture.rules)
            while first.follows_games and len(copies) < len(self._numbers):
                copies.append(_copy_of(agent))
            others = (each.decider(fixture.rules, fixture.seed) for each in copies[1:])
            self._deciders[entry] = [first, *filter(None, others)]
        self.watchdog = Watchdog(fixture, firsts)

    def begin(self, loop: GameLoop, envs: Indices) -> None:
        for entry, deciders in self._deciders.items():
            for env in envs[:, None] if deciders[0].follows_games else ():
                opening = Questions(loop.positions(env), self._numbers[env])
                self.watchdog.begin(entry, deciders[env.item()], opening)

    def deciders(self) -> dict[int, Decide]:
        return {entry: partial(self._decide, entry) for entry in self._deciders}

    def _decide(self, entry: int, positions: Positions, envs: Indices) -> Slots:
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
        while self._deciders:
            for decider in self._deciders.popitem()[1]:
                decider.close()


def _copy_of(agent: Agent) -> Agent:
    spelling = agent.spelling()
    return load_entries({"copy": spelling})[0].agent if spelling else copy.deepcopy(agent)
