"""Plays a fixture's games on the GPU, many chunks at once."""

import threading
import time
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.arena.fixture import HOPE, Fixture
from ludosim.arena.hope import hope_sums
from ludosim.arena.tally import Tally, counter_of, counter_sums
from ludosim.arena.workers import Chunk, Played, chunks_of, joined, play_chunk
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.gpu.driver import GpuError, the_gpu
from ludosim.gpu.game_kernels import CAPTURES, FIGURES, OUTCOMES, ROLLS
from ludosim.gpu.games import Counts, GpuGames, kernels_for, most_games
from ludosim.gpu.program import Program
from ludosim.gpu.search import Searcher
from ludosim.loop.counters import Counters
from ludosim.loop.games import Games, summarise
from ludosim.rules.sides import reported_ranking

_CHUNKS_FOR_A_PROCESSOR = 4  # in a batch. Its last games leave the GPU nearly idle, so it must be long
_MOST_COPIED_BACK = 1 << 20  # games in a batch whose records the CPU must read
_CHECKED_GAMES, _CHECKED_ROLLS = 24, 2_000

_checked: set[Hashable] = set()


def kernels_key(fixture: Fixture) -> Hashable:
    """Fixtures with the same key are played by the same kernels."""
    return compiled_rules(fixture.rules).tobytes(), *kernels_for(fixture.compiled_policies(), fixture.counted)


def is_checked(fixture: Fixture) -> bool:
    return kernels_key(fixture) in _checked


def prepare(fixture: Fixture) -> None:
    """Compile and load its kernels, and see that they play a few games as the CPU does. Raises GpuError."""
    if is_checked(fixture):
        return
    plain = replace(fixture, further_counts=(), max_rolls=min(fixture.max_rolls, _CHECKED_ROLLS))
    sample = Chunk(plain, 0, _CHECKED_GAMES)
    if play_batch([sample])[0].tally != play_chunk(sample).tally:
        raise unlike_the_cpu()
    _checked.add(kernels_key(fixture))


def unlike_the_cpu() -> GpuError:
    return GpuError(f"in a check, the {the_gpu().name} gave other results than the CPU; please report this")


def batch_games(fixture: Fixture, keep_summaries: bool = False) -> int:
    """The most that the GPU plays at once."""
    gpu = the_gpu()
    games = min(fixture.chunk_games * gpu.processors * _CHUNKS_FOR_A_PROCESSOR, most_games(gpu))
    return max(min(games, _MOST_COPIED_BACK) if keep_summaries or fixture.counted else games, 1)


def batches_of(chunks: Iterable[Chunk]) -> Iterator[list[Chunk]]:
    """Those that follow each other in one match. If it may stop early, a batch about doubles its games."""
    batch, games = list[Chunk](), 0
    for chunk in chunks:
        if batch and not _can_join(batch, games, chunk):
            yield batch
            batch, games = [], 0
        batch.append(chunk)
        games += chunk.games
    if batch:
        yield batch


def _can_join(batch: Sequence[Chunk], games: int, chunk: Chunk) -> bool:
    first, last = batch[0], batch[-1]
    follows = chunk.fixture is first.fixture and chunk.start == first.start + games
    is_wanted = last.games_to_come > 0 or games < first.start
    return follows and is_wanted and games + chunk.games <= batch_games(chunk.fixture, chunk.keep_summaries)


def play_batch(batch: Sequence[Chunk], cancel: threading.Event | None = None) -> list[Played]:
    """A result for each chunk. One that is too long for the GPU is played in parts."""
    fixture, start, games, keep_summaries, *_ = batch[0]
    if games <= (size := batch_games(fixture, keep_summaries)):
        return play_at_once(batch, cancel)
    parts = chunks_of(fixture, start, start + games, size, keep_summaries)
    return [joined([play_at_once([part], cancel)[0] for part in parts])]


def play_at_once(
    batch: Sequence[Chunk], cancel: threading.Event | None = None, starts: PackedPositions | None = None
) -> list[Played]:
    """With `starts`, each game begins in a position of its own."""
    gpu, first = the_gpu(), batch[0]
    fixture, searchers = first.fixture, _searchers(first.fixture)
    with gpu.in_use():
        began, count = time.time(), sum(chunk.games for chunk in batch)
        program = Program(gpu, fixture.rules, cancel)
        games = GpuGames(program, fixture.compiled_policies(), first.start, count, fixture.counted)
        first_seat = fixture.start.turn if fixture.start else None
        games.deal(fixture.openings(), fixture.lineup.seatings, fixture.seed, first_seat, starts)
        games.play(searchers, fixture.max_rolls)
        if not (first.keep_summaries or fixture.counted) and (tallies := _tallies(games, batch)):
            return [Played(tally, None, began, time.time(), gpu=gpu.name) for tally in tallies]
        records, counters = games.records()
        del games  # its memory is free for the next batch while the CPU reads the records
    return [_from_records(chunk, first.start, records, counters, began, gpu.name) for chunk in batch]


def _searchers(fixture: Fixture) -> list[Searcher]:
    return [
        Searcher(entry, agent.searches(fixture.rules), agent.depth_for(fixture.rules))
        for entry, (_, agent) in enumerate(fixture.lineup.entries)
        if isinstance(agent, Expectimax)
    ]


def _tallies(games: GpuGames, batch: Sequence[Chunk]) -> list[Tally] | None:
    """None if a game was too long for the GPU's table."""
    fixture, tallies = batch[0].fixture, []
    entries_with_figures = len(fixture.lineup.entries) if reported_ranking(fixture.rules) else 0
    for chunk in batch:
        counts = games.counts(chunk.start, chunk.games, entries_with_figures)
        if counts.table[:, -1].any():
            return None
        tallies.append(_tally_of(counts))
    return tallies


def _tally_of(counts: Counts) -> Tally:
    rows = list(map(counter_of, counts.table))
    figures = {
        (entry, total): games for entry, row in enumerate(rows[FIGURES:]) for total, games in row.items()
    }
    return Tally(
        rows[OUTCOMES], rows[ROLLS], rows[CAPTURES], signature=counts.signature, figures=Counter(figures)
    )


def _from_records(
    chunk: Chunk, start: int, records: Games, counters: Counters | None, began: float, gpu: str
) -> Played:
    """The records begin with game `start`."""
    fixture, own = chunk.fixture, slice(chunk.start - start, chunk.start - start + chunk.games)
    summaries = summarise(fixture.rules, records[own], len(fixture.lineup.seatings), chunk.start)
    sums = counter_sums(fixture, None if counters is None else counters[own], summaries)
    if HOPE in fixture.further_counts:
        sums.update(hope_sums(fixture, chunk.start, chunk.games))
    tally = Tally.of(fixture, summaries, Counter(), sums)
    return Played(tally, summaries if chunk.keep_summaries else None, began, time.time(), gpu=gpu)
