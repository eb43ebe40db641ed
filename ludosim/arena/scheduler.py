"""Playing what is left of many matches, on this machine or on a cluster."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing

import joblib
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Workers
from ludosim.arena.device_choice import Job
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.result import MatchResult
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played
from ludosim.plumbing.progress import OnProgress

_TASKS_FOR_A_CORE = 3
_LEAST_SHARE = 1 / 16  # of a chunk; a smaller task would be mostly overhead


class Work(ABC):
    """A match that says what to play, and takes the results in that order. `done` stops it early."""

    def __init__(self, fixture: Fixture, expected_games: int) -> None:
        self.fixture, self.expected_games = fixture, expected_games
        self.games, self.done, self._tally = 0, False, Tally()

    @property
    def games_to_play(self) -> int:
        """About so many, before any is played."""
        return max(self.expected_games - self.games, 1)

    @abstractmethod
    def tasks(self, task_games: int) -> Iterator[Chunk]:
        """This may run ahead of `add`, and on another thread."""

    @abstractmethod
    def add(self, played: Played) -> None: ...

    @abstractmethod
    def result(self) -> MatchResult:
        """Call this once the match is done."""

    @property
    def next_stop(self) -> int:
        """One call of `add` may bring the games up to this count, and no further."""
        return self.expected_games

    def tally_so_far(self) -> Tally:
        return self._tally

    def stop(self) -> None:
        """End the match with the games that it has."""
        self.done = True


def play_all(work: Sequence[Work], executor: Executor, on_progress: OnProgress) -> None:
    """Matches that need the same kind of worker share one queue, so that no worker idles between them."""
    executor.learn(each.fixture for each in work if not each.done)
    progress = sum(map(_progress_of, work), np.zeros(4))
    for workers in Workers:
        if not (group := [each for each in work if not each.done and each.fixture.workers is workers]):
            continue
        owners: deque[Work] = deque()
        on_gpu = executor.choose_the_gpu([Job(each.fixture, each.games_to_play) for each in group])
        with closing(executor.play(_tasks(group, on_gpu, executor, owners), workers)) as results:
            for played in results:
                owner = owners.popleft()
                progress -= _progress_of(owner)
                owner.add(played)
                progress += _progress_of(owner)
                games, total_games, tasks, total_tasks = progress.tolist()
                on_progress(tasks, total_tasks, f"{games:,.0f} of {total_games:,.0f} games")
                if group[-1].done and owners:
                    break  # the rest was begun before a precision was reached


def _tasks(
    group: Sequence[Work], on_gpu: Sequence[bool], executor: Executor, owners: deque[Work]
) -> Iterator[Chunk]:
    """Notes each task's owner as it is handed out."""
    share = _share_of_a_chunk(group, executor.jobs or joblib.cpu_count())
    for each, for_the_gpu in zip(group, on_gpu, strict=True):
        games = executor.task_games(each.fixture, for_the_gpu)
        if share < 1 and not for_the_gpu:
            games = _evened(each.games_to_play, max(share, _LEAST_SHARE) * games)
        for chunk in each.tasks(games):
            owners.append(each)
            yield chunk._replace(for_the_gpu=for_the_gpu)


def _share_of_a_chunk(group: Sequence[Work], cores: int) -> float:
    """That a task should have. Where whole chunks are too few, some threads would idle."""
    if cores == 1 or group[0].fixture.workers >= Workers.PROCESSES:
        return 1
    chunks = sum(each.games_to_play / each.fixture.chunk_games for each in group)
    return chunks / (_TASKS_FOR_A_CORE * cores)


def _evened(games: int, size: float) -> int:
    """The games in each of some equal tasks of about that size. A match that is smaller stays whole."""
    return math.ceil(games / round(games / size)) if games > size else math.ceil(size)


def _progress_of(work: Work) -> NDArray[np.float64]:
    """Games played and expected; then the same in tasks, which take about as long whoever plays."""
    games = np.array([work.games, max(work.games, work.expected_games)], float)
    return np.concatenate([games, games / work.fixture.chunk_games])
