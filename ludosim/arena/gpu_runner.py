"""Plays a fixture's games on the GPU, many chunks at once."""

import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.arena.fixture import EACH_GAME, HOPE, Fixture
from ludosim.arena.hope import hope_sums
from ludosim.arena.tally import Tally, counter_of, counter_sums
from ludosim.arena.workers import Chunk, Played, joined, on_threads, play_chunk
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.gpu.driver import GpuError, the_gpu
from ludosim.gpu.game_kernels import CAPTURES, FIGURES, OUTCOMES, ROLLS
from ludosim.gpu.games import NO_LIMITS, Counts, GpuGames, Limits, kernels_for, most_games
from ludosim.gpu.kernel import Kernel
from ludosim.gpu.program import Program, ptx_for
from ludosim.gpu.search import Searcher
from ludosim.loop.counters import Counters
from ludosim.loop.games import Games, summarise
from ludosim.rules.rules import Rules
from ludosim.rules.sides import reported_ranking

_CHUNKS_FOR_A_PROCESSOR = 4  # in a batch. Its last games leave the GPU nearly idle, so it must be long
_MOST_COPIED_BACK = 1 << 20  # games in a batch whose records the CPU must read
_FEWEST_CHECKED, _MOST_CHECKED = 32, 400  # games
_CHECKED_ROLLS, _CHECKED_STEPS = 2_000, 250

_checked: set[Hashable] = set()


def kernels_of(fixture: Fixture) -> list[Kernel]:
    return kernels_for(fixture.compiled_policies(), fixture.counted)


def kernels_key(fixture: Fixture) -> Hashable:
    """Fixtures with the same key are played by the same kernels. Depth 1 leaves one of them unused."""
    deepens = any(agent.depth_for(fixture.rules) > 1 for agent in _searching(fixture).values())
    return compiled_rules(fixture.rules).tobytes(), deepens, *kernels_of(fixture)


def is_checked(fixture: Fixture) -> bool:
    return kernels_key(fixture) in _checked


def compile_together(fixtures: Iterable[Fixture], cores: int) -> None:
    """Put their kernels in the cache, with a process for each set of rules."""
    wanted: dict[Rules, dict[Kernel, None]] = {}
    for fixture in fixtures:
        if not is_checked(fixture):
            wanted.setdefault(fixture.rules, {}).update(dict.fromkeys(kernels_of(fixture)))
    if len(wanted) > 1:
        architecture = the_gpu().architecture
        list(
            on_threads(
                lambda rules, _: ptx_for([*wanted[rules]], compiled_rules(rules), architecture), wanted, cores
            )
        )


def prepare(fixture: Fixture) -> None:
    """Compile and load its kernels, and see that they play a few games as the CPU does. Raises GpuError."""
    if is_checked(fixture):
        return
    plain = replace(fixture, further_counts=(), max_rolls=min(fixture.max_rolls, _CHECKED_ROLLS))
    sample = Chunk(plain, 0, min(max(fixture.chunk_games // 32, _FEWEST_CHECKED), _MOST_CHECKED))
    limits = Limits(threads=sample.games // 2, steps=_CHECKED_STEPS)
    if play_at_once([sample], limits=limits)[0].tally != play_chunk(sample).tally:
        raise unlike_the_cpu()
    _checked.add(kernels_key(fixture))


def unlike_the_cpu() -> GpuError:
    return GpuError(f"in a check, the {the_gpu().name} gave other results than the CPU; please report this")


def batch_games(fixture: Fixture, keep_summaries: bool = False) -> int:
    """The most that the GPU plays at once."""
    gpu = the_gpu()
    games = min(fixture.chunk_games * gpu.processors * _CHUNKS_FOR_A_PROCESSOR, most_games(gpu))
    return max(min(games, _MOST_COPIED_BACK) if keep_summaries or _needs_records(fixture) else games, 1)


def _needs_records(fixture: Fixture) -> bool:
    """Whether its tally has more than a GPU can add up."""
    return fixture.counted or EACH_GAME in fixture.further_counts


def batches_of(
    chunks: Iterable[Chunk], most_games: Callable[[Chunk], int], may_waste: bool
) -> Iterator[list[Chunk]]:
    """Those that follow each other in one match.

    A match may stop early. With `may_waste`, a batch then holds about as many games as came before it.
    """
    batch, games = list[Chunk](), 0
    for chunk in chunks:
        if batch:
            first, last = batch[0], batch[-1]
            follows = chunk.fixture is first.fixture and chunk.start == first.start + games
            is_wanted = last.games_to_come > 0 or (may_waste and games < first.start)
            if not (follows and is_wanted and games + chunk.games <= most_games(chunk)):
                yield batch
                batch, games = [], 0
        batch.append(chunk)
        games += chunk.games
    if batch:
        yield batch


def batches_that_fit(chunks: Iterable[Chunk]) -> Iterator[list[Chunk]]:
    """This machine's GPU. A single chunk may still be too long."""
    return batches_of(chunks, lambda chunk: batch_games(chunk.fixture, chunk.keep_summaries), may_waste=True)


def play_batch(batch: Sequence[Chunk], cores: int) -> list[Played]:
    """A result for each chunk. One that is too long for the GPU is played in parts."""
    first = batch[0]
    if first.games <= (size := batch_games(first.fixture, first.keep_summaries)):
        return play_at_once(batch, cores)
    return [joined([play_at_once([part], cores)[0] for part in first.parts(size)])]


def play_at_once(
    batch: Sequence[Chunk], cores: int = 1, starts: PackedPositions | None = None, limits: Limits = NO_LIMITS
) -> list[Played]:
    """With `starts`, each game begins in a position of its own. `cores` read any records that come back."""
    gpu, first, fixture = the_gpu(), batch[0], batch[0].fixture
    searchers = [
        Searcher(entry, agent.searches(fixture.rules), agent.depth_for(fixture.rules))
        for entry, agent in _searching(fixture).items()
    ]
    with gpu.in_use():
        began, count = time.time(), sum(chunk.games for chunk in batch)
        program = Program(gpu, fixture.rules)
        games = GpuGames(program, fixture.compiled_policies(), first.start, count, fixture.counted)
        first_seat = fixture.start.turn if fixture.start else None
        games.deal(fixture.openings(), fixture.lineup.seatings, fixture.seed, first_seat, starts)
        games.play(searchers, fixture.max_rolls, limits)
        if not (first.keep_summaries or _needs_records(fixture)) and (tallies := _tallies(games, batch)):
            return [Played(tally, None, began, time.time(), gpu=gpu.name) for tally in tallies]
        records = _Records(first.start, *games.records(), began, gpu.name)
        del games  # its memory is freed while the GPU is still this thread's
    parts = [list(chunk.parts()) for chunk in batch]
    with closing(on_threads(lambda part, _: records.result_of(part), chain(*parts), cores)) as results:
        return [joined(list(islice(results, len(own)))) for own in parts]


def _searching(fixture: Fixture) -> dict[int, AnyExpectimax]:
    """By entry."""
    agents = (entry.agent for entry in fixture.lineup.entries)
    return {entry: agent for entry, agent in enumerate(agents) if isinstance(agent, AnyExpectimax)}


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


class _Records(NamedTuple):
    """Those of a batch, copied back for the CPU to add up."""

    start: int
    games: Games
    counters: Counters | None
    began: float
    gpu: str

    def result_of(self, chunk: Chunk) -> Played:
        fixture, first = chunk.fixture, chunk.start - self.start
        own = slice(first, first + chunk.games)
        summaries = summarise(fixture.rules, self.games[own], len(fixture.lineup.seatings), chunk.start)
        sums = counter_sums(fixture, None if self.counters is None else self.counters[own], summaries)
        if HOPE in fixture.further_counts:
            sums.update(hope_sums(fixture, chunk.start, chunk.games))
        tally, kept = (
            Tally.of(fixture, summaries, Counter(), sums),
            summaries if chunk.keep_summaries else None,
        )
        return Played(tally, kept, self.began, time.time(), gpu=self.gpu)
