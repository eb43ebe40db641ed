"""Playing one game of a match again, and making sure that it is the game that was counted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ludosim.agents.plugins.worker_pool import hosted
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.runner import GameRunner, warm_up
from ludosim.game.move import Step
from ludosim.game.record import Record
from ludosim.game.state import State
from ludosim.game.stepper import stepper_for
from ludosim.loop.games import Summaries
from ludosim.plumbing.errors import AgentError

_MAX_BLOCKS = 65_536
_PLAYS_OTHERWISE = (
    "an agent now plays otherwise; a plug-in must depend only on the state, its rng and what reset() clears, "
    "and must not be late"
)


class CountedGames(NamedTuple):
    """Games `start` up to, but without, `stop`, and the sum of the fingerprints that they had."""

    start: int
    stop: int
    signature: int


class Fingerprints:
    """The fingerprints of a match's games, summed in a bounded number of blocks so that memory stays flat."""

    def __init__(self, games: int) -> None:
        self._games = games
        self._block_games = -(-games // _MAX_BLOCKS)
        self._sums = np.zeros(-(-games // self._block_games), np.uint64)

    def add(self, start: int, summaries: Summaries) -> None:
        blocks = np.arange(start, start + len(summaries)) // self._block_games
        np.add.at(self._sums, blocks, summaries["fingerprint"])

    def block_of(self, game: int) -> CountedGames:
        block = game // self._block_games
        start, stop = block * self._block_games, min((block + 1) * self._block_games, self._games)
        return CountedGames(start, stop, int(self._sums[block]))


def replay(
    fixture: Fixture, game: int, counted: CountedGames | None = None, jobs: int | None = 1, cause: str = ""
) -> Record:
    """Where an agent may play otherwise, the other `counted` games are played too, to check their sum.

    `cause` is what is known to have changed since they were counted.
    """
    record, fingerprint = fixture.in_its_place(_played, fixture, game)
    if counted:
        executor, plain = Executor(jobs), replace(fixture, luck_adjusted=False)
        before = executor.tally(plain, counted.start, game).signature
        after = executor.tally(plain, game + 1, counted.stop).signature
        if (before + fingerprint + after) % 2**64 != counted.signature:
            raise AgentError(f"game {game} cannot be replayed, because {cause or _PLAYS_OTHERWISE}")
    return record


def _played(fixture: Fixture, game: int) -> tuple[Record, int]:
    """A game's record and its fingerprint."""
    warm_up(fixture)
    rules, runner = fixture.rules, GameRunner(fixture, game, 1)
    steps: list[Step] = []
    late: set[int] = set()
    for _, step in runner.step_by_step():
        steps.append(step)
        if runner.timeouts().total() > len(late):
            late.add(len(steps))
    summary = runner.summaries()[0]
    places = tuple(summary["places"][: rules.players].tolist())
    agents = seated(fixture, game)
    first = int(summary["first"])
    record = Record(rules, first, tuple(steps), places, agents, timeouts=frozenset(late), start=fixture.start)
    return record, int(summary["fingerprint"])


class ShownGame:
    """A game whose steps come as they are played, so that those before a fault can be shown."""

    def __init__(self, fixture: Fixture, game: int) -> None:
        self._fixture, self._game = fixture, game
        self.places: list[int] = []  # by seat, once all the steps have been read

    def __iter__(self) -> Iterator[tuple[State, Step]]:
        fixture, stepper = self._fixture, stepper_for(self._fixture.rules)
        with hosted(partial(_steps_and_places, fixture, self._game), fixture.needs_a_worker) as ask:
            while isinstance(news := ask(next), tuple):
                yield State(stepper, news[0]), news[1]
        self.places = news


def _steps_and_places(fixture: Fixture, game: int) -> Iterator[tuple[bytes, Step] | list[int]]:
    warm_up(fixture)
    runner = GameRunner(fixture, game, 1)
    for state, step in runner.step_by_step():
        yield state._stepped, step
    yield runner.summaries()["places"][0].tolist()


def seated(fixture: Fixture, game: int) -> tuple[str, ...]:
    """The label in each seat."""
    lineup = fixture.lineup
    return tuple(lineup.entries[entry].label for entry in lineup.seatings[game % len(lineup.seatings)])
