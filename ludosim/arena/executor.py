"""Where games are played: on this machine's cores or its GPU, unless a subclass sends them elsewhere."""

import threading
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby

import joblib

from ludosim.agents.contract import Workers
from ludosim.agents.plugins.user_code import prints_to_stderr
from ludosim.agents.self_play.first_use import learn_all
from ludosim.arena.device_choice import Job, announce_the_gpu, choose_the_gpu, try_the_gpu
from ludosim.arena.devices import CPU, GPU, insisting, refuse_obstacles
from ludosim.arena.fixture import Fixture
from ludosim.arena.gpu_runner import batch_games, batches_of, play_batch
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played, chunks_of, joined, on_threads, play_chunks
from ludosim.gpu.driver import the_gpu
from ludosim.loop.game_loop import Cancelled

# One drives the GPU while the others read what it has played. A batch's results can be large, so few wait.
_THREADS_FOR_THE_GPU, _BACKLOG_OF_BATCHES = 3, 2


class Executor:
    def __init__(self, jobs: int | None, device: str = CPU) -> None:
        self.jobs, self.device = jobs, device
        self.gpu_games = Counter[str]()  # so far, by the GPU's name

    def check_device(self, fixtures: Iterable[Fixture]) -> None:
        """Raise InputError if a GPU is insisted on, and cannot serve."""
        if self.device == GPU:
            with insisting():
                refuse_obstacles(list(fixtures))
                self._find_gpu()

    def _find_gpu(self) -> None:
        the_gpu()

    def learn(self, fixtures: Iterable[Fixture]) -> None:
        """Learn beforehand what their agents need, so that the cores share the work."""
        learn_all((recipe for fixture in fixtures for recipe in fixture.recipes), self.jobs)

    def choose_the_gpu(self, jobs: Sequence[Job]) -> list[bool]:
        """For each, whether its chunks are to be `for_the_gpu`."""
        return choose_the_gpu(jobs, self.device, min(self.jobs or joblib.cpu_count(), joblib.cpu_count()))

    def task_games(self, fixture: Fixture, for_the_gpu: bool) -> int:
        return batch_games(fixture) if for_the_gpu else fixture.chunk_games

    def play(self, chunks: Iterator[Chunk], workers: Workers) -> Generator[Played, None, None]:
        """The results, in order."""
        with closing(self._play(chunks, workers)) as results:
            for played in results:
                if played.gpu:
                    if played.gpu not in self.gpu_games:
                        announce_the_gpu(played.gpu)
                    self.gpu_games[played.gpu] += played.tally.games
                yield played

    def _play(self, chunks: Iterator[Chunk], workers: Workers) -> Generator[Played, None, None]:
        for for_the_gpu, alike in groupby(chunks, lambda chunk: chunk.for_the_gpu):
            if for_the_gpu:
                batches = on_threads(
                    self.play_batch, batches_of(alike), _THREADS_FOR_THE_GPU, _BACKLOG_OF_BATCHES
                )
                with closing(batches):
                    yield from (played for batch in batches for played in batch)
            else:
                yield from play_chunks(alike, workers, self.jobs)

    def play_batch(self, batch: Sequence[Chunk], cancel: threading.Event | None = None) -> list[Played]:
        """On the GPU. Unless it is insisted on, the cores take over from one that fails."""
        played = try_the_gpu(self.device, lambda: play_batch(batch, cancel))
        return played or [joined(list(self._in_parts_on_the_cores(chunk, cancel))) for chunk in batch]

    def _in_parts_on_the_cores(self, chunk: Chunk, cancel: threading.Event | None) -> Iterator[Played]:
        parts = chunks_of(chunk.fixture, chunk.start, chunk.start + chunk.games, None, chunk.keep_summaries)
        with closing(play_chunks(parts, Workers.THREADS, self.jobs)) as results:
            for played in results:
                if cancel and cancel.is_set():
                    raise Cancelled
                yield played

    def tally(self, fixture: Fixture, start: int, stop: int) -> Tally:
        tally = Tally()
        self.learn([fixture])
        with prints_to_stderr():
            for played in self.play(chunks_of(fixture, start, stop), fixture.workers):
                tally.add(played.tally)
        return tally
