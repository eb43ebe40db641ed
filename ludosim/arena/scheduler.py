"""Playing what is left of many matches, on this machine or on a cluster."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple, Protocol

from ludosim.agents.contract import Workers
from ludosim.arena.fixture import Fixture
from ludosim.arena.match import Match
from ludosim.arena.workers import Chunk, Played, play_chunks
from ludosim.progress import OnProgress


class Executor(Protocol):
    """Where games are played."""

    def task_games(self, fixture: Fixture) -> int: ...

    def play(self, chunks: Iterator[Chunk], workers: Workers) -> Generator[Played, None, None]:
        """The results, in order."""


class LocalExecutor(NamedTuple):
    jobs: int | None

    def task_games(self, fixture: Fixture) -> int:
        return fixture.chunk_games

    def play(self, chunks: Iterator[Chunk], workers: Workers) -> Generator[Played, None, None]:
        return play_chunks(chunks, workers, self.jobs)


class Work(Protocol):
    """A match that says what to play, and takes the results in that order until it is done."""

    match: Match
    games: int
    done: bool

    @property
    def expected_games(self) -> int: ...

    def tasks(self, task_games: int) -> Iterator[Chunk]: ...

    def add(self, played: Played) -> None: ...


def play_all(work: Sequence[Work], executor: Executor, on_progress: OnProgress) -> None:
    """Matches that need the same kind of worker share one queue, so that no worker idles between them."""
    meter = _Meter(work, on_progress)
    for workers in Workers:
        if group := [each for each in work if not each.done and each.match.fixture.workers is workers]:
            _play_group(group, workers, executor, meter)


def _play_group(group: Sequence[Work], workers: Workers, executor: Executor, meter: "_Meter") -> None:
    owners: deque[Work] = deque()

    def tasks() -> Iterator[Chunk]:
        for each in group:
            for chunk in each.tasks(executor.task_games(each.match.fixture)):
                owners.append(each)
                yield chunk

    with closing(executor.play(tasks(), workers)) as results:
        for played in results:
            owner = owners.popleft()
            meter.count(owner, -1)
            owner.add(played)
            meter.count(owner, +1)
            meter.show()
            if group[-1].done and owners:
                return  # the rest was begun before a precision was reached


class _Meter:
    """Progress is in tasks, which take about as long whoever plays; the words are in games."""

    def __init__(self, work: Sequence[Work], on_progress: OnProgress) -> None:
        self._on_progress = on_progress
        self._games = self._total_games = 0
        self._tasks = self._total_tasks = 0.0
        for each in work:
            self.count(each, +1)

    def count(self, work: Work, sign: int) -> None:
        games, total = sign * work.games, sign * max(work.games, work.expected_games)
        task_games = work.match.fixture.chunk_games
        self._games, self._total_games = self._games + games, self._total_games + total
        self._tasks, self._total_tasks = (
            self._tasks + games / task_games,
            self._total_tasks + total / task_games,
        )

    def show(self) -> None:
        self._on_progress(self._tasks, self._total_tasks, f"{self._games:,} of {self._total_games:,} games")
