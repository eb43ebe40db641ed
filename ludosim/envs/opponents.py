"""The opponents that the compiled loop cannot play by itself, answering on many boards at once."""

import copy
from collections.abc import Callable

import numpy as np

from ludosim.agents.contract import Agent, Decider, Questions
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.faults.watchdog import Watchdog
from ludosim.arena.fixture import Fixture
from ludosim.arena.runner import Indices, watchdog_of
from ludosim.loop.games import PLAYING, WAITING, Games


class Opponents:
    """One that may remember a game plays only one at a time, so each further board gets a copy of it."""

    def __init__(self, fixture: Fixture, boards: int) -> None:
        self._boards = boards
        self._copies = [[entry.agent] for entry in fixture.lineup.entries]
        self._deciders: dict[int, list[Decider]] = {}  # by entry: one for all the boards, or one for each
        self._plug_ins: dict[int, Decider] = {}  # by entry: the one that the referee is to call
        self._watchdog: Watchdog | None = None

    def seat(self, fixture: Fixture) -> None:
        self.close()
        for entry, (label, agent) in enumerate(fixture.lineup.entries):
            if not (first := agent.decider(fixture.rules, fixture.seed, label)):
                continue
            agent.warm_up(fixture.rules)
            copies = self._copies[entry]
            while first.follows_games and len(copies) < self._boards:
                copies.append(_copy_of(agent))
            others = (each.decider(fixture.rules, fixture.seed, label) for each in copies[1:])
            self._deciders[entry] = [first, *filter(None, others)]
            if agent.is_plug_in:
                self._plug_ins[entry] = first
        self._watchdog = watchdog_of(fixture, self._plug_ins) if self._plug_ins else None

    def watched(self, play: Callable[[], None]) -> None:
        """Run something that calls `begin` and `answer`, with a plug-in's faults reported as in a match."""
        if self._watchdog:
            self._watchdog.watch(play)
        else:
            play()

    def begin(self, games: Games, numbers: Indices, boards: Indices) -> None:
        for entry, deciders in self._deciders.items():
            for board in boards.tolist() if deciders[0].follows_games else ():
                if watchdog := self._referee_for(entry, deciders[board]):
                    watchdog.begin(entry, _questions(games, numbers, np.array([board])))
                else:
                    deciders[board].begin(int(numbers[board]))

    def answer(self, games: Games, numbers: Indices, queue: Indices) -> None:
        """Let those of the games in `queue` that wait for an opponent play on."""
        for entry, deciders in self._deciders.items():
            waiting = queue[(games["status"][queue] == WAITING) & (games["asked"][queue] == entry)]
            if deciders[0].follows_games:
                turns = [(deciders[boards[0]], boards) for boards in waiting[:, None]]
            else:
                turns = [(deciders[0], waiting)] if len(waiting) else []
            for decider, boards in turns:
                watchdog, asked = self._referee_for(entry, decider), _questions(games, numbers, boards)
                games["answer"][boards] = watchdog.ask(entry, asked) if watchdog else decider.decide(asked)
            games["status"][waiting] = PLAYING

    def _referee_for(self, entry: int, decider: Decider) -> Watchdog | None:
        if entry not in self._plug_ins:
            return None
        self._plug_ins[entry] = decider
        return self._watchdog

    def timeouts(self) -> int:
        return sum(decider.timeouts for deciders in self._deciders.values() for decider in deciders)

    def close(self) -> None:
        while self._deciders:
            for decider in self._deciders.popitem()[1]:
                decider.close()


def _copy_of(agent: Agent) -> Agent:
    spelling = agent.spelling()
    return load_entries({"copy": spelling})[0].agent if spelling else copy.deepcopy(agent)


def _questions(games: Games, numbers: Indices, boards: Indices) -> Questions:
    return Questions(games.take(boards)["position"].copy(), numbers[boards])
