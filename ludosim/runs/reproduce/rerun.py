"""One match of a run, played again."""

import math
import random
from collections.abc import Iterator
from pathlib import Path

from ludosim.arena.fixture import Fixture
from ludosim.arena.result import MatchResult
from ludosim.arena.scheduler import Work
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.runs.plan import Key
from ludosim.runs.store.chunks import ChunkStore, Span
from ludosim.runs.store.manifest import StoredMatch


class Rerun(Work):
    """One match again. The `chosen` chunks are played, and compared with the saved ones."""

    def __init__(
        self, described: StoredMatch, fixture: Fixture, store: ChunkStore, chosen: list[Span]
    ) -> None:
        super().__init__(fixture, sum(span.games for span in chosen))
        self.key, self._store, self._chosen = Key(described.variant, described.match), store, chosen
        self._chunk, self._compared = Tally(), 0
        self.differing_chunks: list[Span] = []
        self.damaged: list[Path] = []
        self.has_all_chunks = True
        for span in set(store.sizes.spans(described.games)).difference(chosen):
            self._tally.add(store.require(span, "a sample needs every chunk, so leave out --sample").tally)

    def tasks(self, task_games: int) -> Iterator[Chunk]:
        for span in self._chosen:
            yield from chunks_of(self.fixture, span.start, span.stop, task_games)

    def add(self, played: Played) -> None:
        self.games += played.tally.games
        self._chunk.add(played.tally)
        if self._chunk.games == (span := self._chosen[self._compared]).games:
            self._compare(span, self._chunk)
            self._tally.add(self._chunk)
            self._chunk, self._compared = Tally(), self._compared + 1

    def result(self) -> MatchResult:
        return MatchResult(self.fixture, self._tally, seconds=math.nan)

    def describe(self) -> str:
        start, stop = self.differing_chunks[0]
        count = f"{len(self.differing_chunks):,} of {len(self._chosen):,}"
        return (
            f"{self.key.match}, {self.key.variant}: {count} chunks went otherwise, "
            f"first that of games {start:,} to {stop - 1:,}"
        )

    def _compare(self, span: Span, tally: Tally) -> None:
        """A file that is left out is no fault: a run may be published without its bulk."""
        if not (saved := self._store.read(span)):
            self.has_all_chunks = False
            if (path := self._store.tally_path(span)).exists():
                self.damaged.append(path)
            return
        if saved.tally != tally:
            self.differing_chunks.append(span)
        rows = self._store.find_rows(span)
        if saved.rows_hash and rows.exists() and not self._store.has_rows(span, saved.rows_hash):
            self.damaged.append(rows)


def sample_chunks(spans_by_match: list[list[Span]], count: int) -> list[list[Span]]:
    """Each match in turn gives a chunk, so that a sample misses as few matches as it can."""
    turns = [
        (turn, random.random(), index, span)
        for index, spans in enumerate(spans_by_match)
        for turn, span in enumerate(random.sample(spans, min(count, len(spans))))
    ]
    picks = {(index, span) for *_, index, span in sorted(turns)[:count]}
    return [[span for span in spans if (index, span) in picks] for index, spans in enumerate(spans_by_match)]
