"""Playing what is left of many matches, on this machine or on a cluster."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Workers
from ludosim.agents.plugins.user_code import prints_to_stderr
from ludosim.agents.self_play.first_use import learn_all
from ludosim.arena.devices import CPU
from ludosim.arena.fixture import Fixture
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played, chunks_of, play_chunks
from ludosim.progress import OnProgress


class Executor:
    """Where games are played: on this machine, unless a subclass sends them elsewhere."""

    def __init__(self, jobs: int | None, device: str = CPU) -> None:
        self.jobs, self.device = jobs, device

    def learn(self, fixtures: Iterable[Fixture]) -> None:
        """Learn beforehand what their agents need, so that the cores share the work."""
        learn_all((recipe for fixture in fixtures for recipe in fixture.recipes), self.jobs)

    def task_games(self, fixture: Fixture) -> int:
        return fixture.chunk_games

    def play(self, chunks: Iterator[Chunk], workers: Workers) -> Generator[Played, None, None]:
        """The results, in order."""
        return play_chunks(chunks, workers, self.jobs)

    def tally(self, fixture: Fixture, start: int, stop: int) -> Tally:
        tally = Tally()
        self.learn([fixture])
        with prints_to_stderr():
            for played in self.play(chunks_of(fixture, start, stop), fixture.workers):
                tally.add(played.tally)
        return tally


class Work(ABC):
    """A match that says what to play, and takes the results in that order. `done` stops it early."""

    def __init__(self, fixture: Fixture, expected_games: int) -> None:
        self.fixture, self.expected_games = fixture, expected_games
        self.games, self.done, self._tally = 0, False, Tally()

    @abstractmethod
    def tasks(self, task_games: int) -> Iterator[Chunk]:
        """This may run ahead of `add`, and on another thread."""

    @abstractmethod
    def add(self, played: Played) -> None: ...


def play_all(work: Sequence[Work], executor: Executor, on_progress: OnProgress) -> None:
    """Matches that need the same kind of worker share one queue, so that no worker idles between them."""
    executor.learn(each.fixture for each in work if not each.done)
    progress = sum(map(_progress_of, work), np.zeros(4))
    for workers in Workers:
        if not (group := [each for each in work if not each.done and each.fixture.workers is workers]):
            continue
        owners: deque[Work] = deque()
        with closing(executor.play(_tasks(group, executor, owners), workers)) as results:
            for played in results:
                owner = owners.popleft()
                progress -= _progress_of(owner)
                owner.add(played)
                progress += _progress_of(owner)
                games, total_games, tasks, total_tasks = progress.tolist()
                on_progress(tasks, total_tasks, f"{games:,.0f} of {total_games:,.0f} games")
                if group[-1].done and owners:
                    break  # the rest was begun before a precision was reached


def _tasks(group: Sequence[Work], executor: Executor, owners: deque[Work]) -> Iterator[Chunk]:
    """Notes each task's owner as it is handed out."""
    for each in group:
        for chunk in each.tasks(executor.task_games(each.fixture)):
            owners.append(each)
            yield chunk


def _progress_of(work: Work) -> NDArray[np.float64]:
    """Games played and expected; then the same in tasks, which take about as long whoever plays."""
    games = np.array([work.games, max(work.games, work.expected_games)], float)
    return np.concatenate([games, games / work.fixture.chunk_games])
