"""Where games are played: on this machine's cores or its GPU, unless a subclass sends them elsewhere."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby

import joblib

from ludosim.agents.contract import Workers
from ludosim.agents.first_use import learn_all
from ludosim.arena.device_choice import Job, announce_the_gpu, choose_the_gpu, try_the_gpu
from ludosim.arena.devices import insisting, refuse_obstacles
from ludosim.arena.fixture import Fixture
from ludosim.arena.gpu_runner import batch_games, batches_that_fit, play_batch
from ludosim.arena.options import CPU, GPU
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played, chunks_of, joined, play_chunks
from ludosim.gpu.driver import the_gpu


class Executor:
    def __init__(self, jobs: int | None, device: str = CPU) -> None:
        self.jobs, self.device = jobs, device
        self._announced: set[str] = set()  # the names of GPUs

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
        """For each job, whether its chunks are to be `for_the_gpu`."""
        chosen = choose_the_gpu(jobs, self.device, self._cores)
        if any(chosen):
            self._announce(the_gpu().name)
        return chosen

    @cached_property
    def _cores(self) -> int:
        cores: int = joblib.cpu_count()
        return min(self.jobs or cores, cores)

    def _announce(self, gpu: str) -> None:
        if gpu not in self._announced:
            self._announced.add(gpu)
            announce_the_gpu(gpu)

    def task_games(self, fixture: Fixture, for_the_gpu: bool) -> int:
        return batch_games(fixture) if for_the_gpu else fixture.chunk_games

    def play(self, chunks: Iterator[Chunk], workers: Workers) -> Generator[Played, None, None]:
        """The results, in order."""
        for for_the_gpu, alike in groupby(chunks, lambda chunk: chunk.for_the_gpu):
            if for_the_gpu:
                yield from self.play_on_the_gpu(alike)
            else:
                yield from play_chunks(alike, workers, self.jobs)

    def play_on_the_gpu(self, chunks: Iterable[Chunk]) -> Iterator[Played]:
        """A batch at a time. Unless it is insisted on, the cores take over from a GPU that fails."""
        for batch in batches_that_fit(chunks):
            if played := try_the_gpu(self.device, partial(play_batch, batch, self._cores)):
                yield from played
            else:
                for chunk in batch:
                    yield joined(list(play_chunks(chunk.parts(), Workers.THREADS, self.jobs)))

    def tally(self, fixture: Fixture, start: int, stop: int) -> Tally:
        tally = Tally()
        self.learn([fixture])
        for played in self.play(chunks_of(fixture, start, stop), fixture.workers):
            tally.add(played.tally)
        return tally
