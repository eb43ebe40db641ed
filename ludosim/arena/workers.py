"""Chunks of games, spread over threads or processes."""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import joblib

from ludosim.agents.base import Workers
from ludosim.arena.games import Summaries
from ludosim.arena.table import Fixture, Table, warm_up
from ludosim.arena.tally import Tally


class Chunk(NamedTuple):
    fixture: Fixture
    start: int
    games: int
    keep_summaries: bool = False


class Played(NamedTuple):
    tally: Tally
    summaries: Summaries | None
    began: float  # by the wall clock, after any compiling
    ended: float


def chunks_of(fixture: Fixture, games: int, keep_summaries: bool = False) -> Iterator[Chunk]:
    size = fixture.chunk_games
    return (
        Chunk(fixture, start, min(size, games - start), keep_summaries) for start in range(0, games, size)
    )


def play_chunk(chunk: Chunk, cancel: threading.Event | None = None) -> Played:
    warm_up(chunk.fixture)
    began = time.time()
    table = Table(chunk.fixture, chunk.start, chunk.games, cancel)
    summaries = table.play()
    return Played(
        Tally.of(summaries, table.timeouts()), summaries if chunk.keep_summaries else None, began, time.time()
    )


def play_chunks(chunks: Iterable[Chunk], workers: Workers, jobs: int | None) -> Iterator[Played]:
    """The results in the order of the chunks, whichever ends first."""
    if jobs is None:
        # Processes would play with copies of the user's object, so they have to be asked for.
        jobs = joblib.cpu_count() if workers is Workers.THREADS else 1
    if jobs == 1 or workers is Workers.CALLER:
        yield from map(play_chunk, chunks)
        return
    cancel = threading.Event() if workers is Workers.THREADS else None
    backend = "threading" if workers is Workers.THREADS else "loky"
    parallel = joblib.Parallel(jobs, backend=backend, return_as="generator", batch_size=1)
    try:
        yield from parallel(joblib.delayed(play_chunk)(chunk, cancel) for chunk in chunks)
    finally:
        if cancel:
            cancel.set()  # a thread cannot be killed, only asked to stop
