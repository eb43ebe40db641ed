"""One match of a run: its chunks in order, read from the folder or else played and saved."""

import math
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from itertools import takewhile
from pathlib import Path

from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import widest_margin
from ludosim.arena.scheduler import Work
from ludosim.arena.standings import standings, wins_by_order
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.runs.plan import Key, games_for
from ludosim.runs.store.chunks import ChunkStore, SavedChunk, Span
from ludosim.runs.store.rows import RowColumns, RowWriter, game_table


class ResumableMatch(Work):
    def __init__(self, key: Key, match: Match, store: ChunkStore, columns: RowColumns) -> None:
        expected_games = min(match.games, games_for(match.precision)) if match.precision else match.games
        super().__init__(match.fixture, expected_games)
        self.key, self.new_games = key, 0
        self.gpu_games = Counter[str]()  # of the new ones, by the GPU's name
        self._match, self._store, self._columns = match, store, columns
        self._rows: RowWriter | None = None
        self._span, self._chunk = Span(0, 0), Tally()  # the chunk that is being played
        self._result = MatchResult(self.fixture, self._tally, seconds=math.nan)
        self._saved, self._damaged = _scan_saved_chunks(match, store)
        self._spans_left = store.sizes.spans(match.games)
        self._begin_next_chunk()

    @property
    def saved_games(self) -> int:
        """Those that the folder spares it."""
        return self.games if self.done else sum(stop - start for start, stop in self._saved.items())

    @property
    def games_to_play(self) -> int:
        return max(self.expected_games - self.saved_games, 1)

    def tasks(self, task_games: int) -> Iterator[Chunk]:
        keep_games = self._match.keep_games
        chunks = (
            chunk if self._match.precision else self._with_all_to_come(chunk)
            for span in self._store.sizes.spans(self._match.games)
            for chunk in chunks_of(
                self.fixture, self._saved_part(span).stop, span.stop, task_games, keep_games
            )
        )
        return takewhile(lambda _: not self.done, chunks)

    def _with_all_to_come(self, chunk: Chunk) -> Chunk:
        return chunk._replace(games_to_come=self._match.games - chunk.start - chunk.games)

    def add(self, played: Played) -> None:
        if self.done:
            return  # it was begun before the precision was reached
        if played.summaries is not None:
            rows = game_table(self.key, self.fixture, self._columns, self.games, played.summaries)
            if not self._rows:
                self._rows = RowWriter(rows.schema)
                if (part := self._saved_part(self._span)).games:
                    self._rows.copy_from(self._store.find_rows(part))
            self._rows.add(rows)
        self.new_games += played.tally.games
        if played.gpu:
            self.gpu_games[played.gpu] += played.tally.games
        self.games += played.tally.games
        self._chunk.add(played.tally)
        if self.games == self._span.stop:
            self._save_chunk()
            self._tally.add(self._chunk)
            self._begin_next_chunk()
        if self.done:
            self.result()._rows  # noqa: B018 (worked out now, while the workers play other matches)

    def result(self) -> MatchResult:
        return self._result

    @property
    def next_stop(self) -> int:
        return self.games if self.done else self._span.stop

    def tally_so_far(self) -> Tally:
        tally = deepcopy(self._tally)
        tally.add(self._chunk)
        return tally

    def stop(self) -> None:
        if not self.done and self._chunk.games:
            self._span = Span(self._span.start, self.games)
            self._save_chunk()
            self._tally.add(self._chunk)
        self._chunk, self.done = Tally(), True

    def discard_damaged(self) -> list[Path]:
        """The files that were at fault."""
        for span in self._damaged:
            self._store.remove(span)
        return list(self._damaged.values())

    def select_rows(self) -> None:
        self._store.select_rows(self._store.sizes.spans(self.games) if self._match.keep_games else [])

    def remove_extended_chunks(self) -> None:
        """Call it once the new results are saved, as the earlier ones count these chunks."""
        self._store.remove_beginnings(of=self._store.sizes.spans(self.games))

    def _saved_part(self, span: Span) -> Span:
        return Span(span.start, self._saved.get(span.start, span.start))

    def _save_chunk(self) -> None:
        rows_hash = self._rows.save(self._store.spare_rows_path(self._span)) if self._rows else None
        self._store.write(self._span, SavedChunk(self._chunk, rows_hash))
        self._rows = None

    def _begin_next_chunk(self) -> None:
        """Count the saved chunks that come next, up to one that needs play."""
        while not self._has_enough_games() and (span := next(self._spans_left, None)):
            self._span, part = span, self._saved_part(span)
            self._chunk = self._store.require(part, "run the command again").tally if part.games else Tally()
            self.games += part.games
            if part != span:
                return
            self._tally.add(self._chunk)
        self._chunk, self.expected_games, self.done = Tally(), self.games, True

    def _has_enough_games(self) -> bool:
        if not (self.games and self._match.precision and self._match.stops_early):
            return False
        rows = standings(self.fixture, self._tally), wins_by_order(self.fixture, self._tally)
        return widest_margin(*rows) <= self._match.precision


def _scan_saved_chunks(match: Match, store: ChunkStore) -> tuple[dict[int, int], dict[Span, Path]]:
    """Where the longest usable chunk stops, by its start, and the faulty file of each damaged chunk.

    A chunk may hold only the start of a span, if the run once had fewer games.
    """
    on_disk = store.spans()
    reach = min(match.games, max((span.stop for span in on_disk), default=0) + store.sizes.largest)
    stops = dict(store.sizes.spans(reach))
    usable, damaged = {}, {}
    for span in on_disk:
        if span.stop > stops.get(span.start, 0):
            continue
        saved = store.read(span)
        if saved and (not match.keep_games or store.has_rows(span, saved.rows_hash)):
            usable[span.start] = span.stop
        elif not saved or saved.rows_hash:
            damaged[span] = store.find_rows(span) if saved else store.tally_path(span)
    return usable, damaged
