"""Chunks of games, spread over threads or processes."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import joblib
import numpy as np
import psutil

from ludosim.agents.contract import Workers
from ludosim.arena.fixture import HOPE, Fixture
from ludosim.arena.hope import hope_sums
from ludosim.arena.luck.adjustment import LuckRunner
from ludosim.arena.luck.estimator import BySeat
from ludosim.arena.runner import GameRunner, warm_up
from ludosim.arena.tally import Tally
from ludosim.loop.decisions import DecisionLog, Decisions
from ludosim.loop.game_loop import Cancelled
from ludosim.loop.games import Summaries
from ludosim.plumbing.errors import AgentError
from ludosim.plumbing.interrupts import STOP_SIGNALS, unwrapping_interrupts

_WORTH_PROCESSES_SECONDS = 4  # of play; each process takes over a second to start
_BACKLOG_PER_JOB = 16
_PARENT_CHECK_SECONDS = 0.5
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


@unwrapping_interrupts()
def play_chunk(chunk: Chunk, cancel: threading.Event | None = None) -> Played:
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
    """On one core, by a short trial."""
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
    if jobs == 1 or workers is Workers.CALLER:
        yield from map(play_chunk, chunks)
    elif workers is Workers.PROCESSES:
        tasks = (joblib.delayed(play_chunk)(chunk) for chunk in chunks)
        try:
            yield from _in_order(
                tasks,
                jobs,
                backend="loky",
                max_nbytes=None,  # or a bot would get its large arrays read-only
                initializer=_end_with_parent,
                initargs=(os.getpid(),),
            )
        except BrokenProcessPool as error:
            raise AgentError("a worker process died; if a plug-in was deciding, it is named above") from error
    else:
        yield from on_threads(play_chunk, chunks, jobs)


def on_threads(
    work: Callable[[Task, threading.Event], Result],
    tasks: Iterable[Task],
    jobs: int,
) -> Generator[Result, None, None]:
    """The results in order. Closing it sets the event, since a thread can only be asked to stop."""
    cancel = threading.Event()
    try:
        yield from _in_order(
            (joblib.delayed(work)(task, cancel) for task in tasks), jobs, backend="threading"
        )
    finally:
        cancel.set()


def _end_with_parent(parent: int) -> None:
    """A signal to the whole group is left to the parent, which stops its workers or else dies."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)  # a worker's programs would inherit SIG_IGN
    threading.Thread(target=_kill_self_after, args=[parent], daemon=True).start()


def _kill_self_after(process_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_PARENT_CHECK_SECONDS)
    own = psutil.Process()
    for process in (*own.children(recursive=True), own):
        with suppress(psutil.Error):
            process.kill()


def _in_order(tasks: Iterator[Any], jobs: int, **options: Any) -> Iterator[Any]:
    """The results of joblib tasks, of which only a few at a time wait to be read.

    joblib goes on dispatching however far the reader lags, so its input ends there, and a new call goes on.
    """

    def until_reader_lags(first: Any) -> Iterator[Any]:
        for fed, task in enumerate(chain([first], tasks), 1):
            yield task
            if fed - read >= _BACKLOG_PER_JOB * jobs:
                return

    for first in tasks:
        read = 0
        parallel = joblib.Parallel(jobs, return_as="generator", batch_size=1, **options)
        results = parallel(until_reader_lags(first))
        try:
            for result in results:
                read += 1
                yield result
        finally:
            with suppress(Cancelled):
                results.throw(Cancelled)  # unlike close(), this stops joblib without a warning
