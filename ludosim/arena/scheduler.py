"""Playing what is left of many matches, on this machine or on a cluster."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Workers
from ludosim.arena.fixture import Fixture
from ludosim.arena.workers import Chunk, Played, play_chunks
from ludosim.progress import OnProgress

if TYPE_CHECKING:
    from ludosim.arena.match import Match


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

    match: "Match"
    games: int
    done: bool

    @property
    def expected_games(self) -> int: ...

    def tasks(self, task_games: int) -> Iterator[Chunk]: ...

    def add(self, played: Played) -> None: ...


def play_all(work: Sequence[Work], executor: Executor, on_progress: OnProgress) -> None:
    """Matches that need the same kind of worker share one queue, so that no worker idles between them."""
    progress = sum(map(_progress_of, work), np.zeros(4))
    for workers in Workers:
        if not (group := [each for each in work if not each.done and each.match.fixture.workers is workers]):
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
        for chunk in each.tasks(executor.task_games(each.match.fixture)):
            owners.append(each)
            yield chunk


def _progress_of(work: Work) -> NDArray[np.float64]:
    """Games played and expected; then the same in tasks, which take about as long whoever plays."""
    games = np.array([work.games, max(work.games, work.expected_games)], float)
    return np.concatenate([games, games / work.match.fixture.chunk_games])
