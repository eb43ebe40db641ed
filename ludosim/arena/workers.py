"""Chunks of games, spread over threads or processes."""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import joblib
import numpy as np

from ludosim.agents.contract import Workers
from ludosim.agents.plugins.worker_pool import taken_worker
from ludosim.arena.fixture import HOPE, Fixture
from ludosim.arena.hope import hope_sums
from ludosim.arena.luck.adjustment import LuckRunner
from ludosim.arena.luck.estimator import BySeat
from ludosim.arena.runner import GameRunner, warm_up
from ludosim.arena.tally import Tally
from ludosim.loop.decisions import DecisionLog, Decisions
from ludosim.loop.game_loop import Cancelled
from ludosim.loop.games import Summaries
from ludosim.plumbing.interrupts import unwrapping_interrupts

_WORTH_PROCESSES_SECONDS = 4  # of play; each process takes over a second to start
_BACKLOG_PER_JOB = 16
_TRIAL_SECONDS = 0.02

Task = TypeVar("Task")
Result = TypeVar("Result")


class Chunk(NamedTuple):
    fixture: Fixture
    start: int
    games: int
    keep_summaries: bool = False
    games_to_come: int = 0  # in later chunks, as far as that is sure
    keep_decisions: bool = False
    for_the_gpu: bool = False

    def parts(self, size: int | None = None) -> Iterator["Chunk"]:
        return chunks_of(self.fixture, self.start, self.start + self.games, size, self.keep_summaries)


class Played(NamedTuple):
    tally: Tally
    summaries: Summaries | None
    began: float  # by the wall clock, after any compiling
    ended: float
    decisions: Decisions | None = None
    luck: BySeat | None = None  # of each game, beside the summaries of a luck-adjusted fixture
    gpu: str = ""  # its name, if one played the games


def joined(parts: Sequence[Played]) -> Played:
    """The results of chunks that follow each other, as one. They have neither decisions nor luck."""
    tally, kept = Tally(), [part.summaries for part in parts if part.summaries is not None]
    for part in parts:
        tally.add(part.tally)
    return Played(
        tally,
        np.concatenate(kept) if kept else None,
        parts[0].began,
        max(part.ended for part in parts),
        gpu=parts[0].gpu,
    )


def chunks_of(
    fixture: Fixture, start: int, stop: int, size: int | None = None, keep_summaries: bool = False
) -> Iterator[Chunk]:
    """Games `start` up to, but without, `stop`, by default in chunks of the fixture's own size."""
    size = size or fixture.chunk_games
    for first in range(start, stop, size):
        games = min(size, stop - first)
        yield Chunk(fixture, first, games, keep_summaries, stop - first - games)


def play_chunk(chunk: Chunk, cancel: threading.Event | None = None) -> Played:
    if chunk.fixture.needs_a_worker:
        return play_in_a_worker(chunk)
    return _play_here(chunk, cancel)


def play_in_a_worker(
    chunk: Chunk, cancel: threading.Event | None = None, threads: int | None = None
) -> Played:
    with taken_worker(threads, cancel) as worker:
        return worker.call(_play_here, chunk)


@unwrapping_interrupts()
def _play_here(chunk: Chunk, cancel: threading.Event | None = None) -> Played:
    warm_up(chunk.fixture)
    began = time.time()
    kind = LuckRunner if chunk.fixture.luck_adjusted else GameRunner
    log = DecisionLog() if chunk.keep_decisions else None
    runner = kind(chunk.fixture, chunk.start, chunk.games, cancel, log)
    summaries = runner.play(chunk.games_to_come)
    tally = runner.tally(summaries)
    if HOPE in chunk.fixture.further_counts:
        tally.counter_sums.update(hope_sums(chunk.fixture, chunk.start, chunk.games))
    kept = summaries if chunk.keep_summaries else None
    luck = runner.luck if chunk.keep_summaries and isinstance(runner, LuckRunner) else None
    return Played(tally, kept, began, time.time(), log.decisions() if log else None, luck)


def seconds_per_game(fixture: Fixture) -> float:
    """The time of a game on one core, by a short trial."""
    fixture, games = fixture.unlearned(), max(1, fixture.chunk_games // 16)
    while True:
        played = play_chunk(Chunk(fixture, 0, games))
        seconds = played.ended - played.began
        if seconds >= _TRIAL_SECONDS or games >= fixture.chunk_games:
            return seconds / games
        games *= 4


def play_chunks(chunks: Iterable[Chunk], workers: Workers, jobs: int | None) -> Generator[Played, None, None]:
    """The results in the order of the chunks, whichever ends first. Closing it drops the rest at once.

    Without `jobs` all cores are used, but processes only once the work proves worth starting them.
    """
    chunks = iter(chunks)
    if jobs is None and workers is Workers.PROCESSES and (first := next(chunks, None)):
        yield (played := play_chunk(first))
        worth = 1 + int(_WORTH_PROCESSES_SECONDS / max(played.ended - played.began, 0.001))
        ahead = list(islice(chunks, worth + 1))
        chunks, jobs = chain(ahead, chunks), None if len(ahead) > worth else 1
    jobs = jobs or joblib.cpu_count()
    if jobs == 1 or workers is Workers.ONE_PROCESS:
        yield from map(play_chunk, chunks)
    elif workers is Workers.PROCESSES:
        cores_each = max(joblib.cpu_count() // jobs, 1)
        yield from on_threads(partial(play_in_a_worker, threads=cores_each), chunks, jobs)
    elif workers is Workers.THREADS_OF_A_WORKER:
        while batch := list(islice(chunks, jobs)):
            fixture = max((chunk.fixture for chunk in batch), key=lambda each: each.place)
            yield from fixture.in_its_place(_play_side_by_side, batch)
    else:
        yield from on_threads(play_chunk, chunks, jobs)


def _play_side_by_side(chunks: list[Chunk]) -> list[Played]:
    with ThreadPoolExecutor(len(chunks)) as threads:
        return list(threads.map(_play_here, chunks))


def on_threads(
    work: Callable[[Task, threading.Event], Result], tasks: Iterable[Task], jobs: int
) -> Generator[Result, None, None]:
    """The results in order. Closing it sets the event, since a thread can only be asked to stop.

    joblib goes on dispatching however far the reader lags, so its input ends there, and a new call goes on.
    """

    def until_reader_lags(first: Task) -> Iterator[Any]:
        for fed, task in enumerate(chain([first], tasks), 1):
            yield joblib.delayed(work)(task, cancel)
            if fed - read >= _BACKLOG_PER_JOB * jobs:
                return

    tasks, cancel = iter(tasks), threading.Event()
    for first in tasks:
        read = 0
        parallel = joblib.Parallel(jobs, backend="threading", return_as="generator", batch_size=1)
        results = parallel(until_reader_lags(first))
        try:
            for result in results:
                read += 1
                yield result
        except BaseException:
            cancel.set()
            with suppress(Cancelled):
                results.throw(Cancelled)  # unlike close(), this stops joblib without a warning
            raise
