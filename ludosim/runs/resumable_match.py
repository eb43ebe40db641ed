"""One match of a run: its chunks in order, read from the folder or else played and saved."""

from collections.abc import Iterator
from pathlib import Path

from ludosim.arena.match import Match
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Played
from ludosim.runs.chunked_match import ChunkedMatch
from ludosim.runs.store.chunks import ChunkStore, SavedChunk, Span
from ludosim.runs.store.rows import RowWriter, game_table
from ludosim.studies.plan import Key
from ludosim.studies.precision import games_for, widest_margin


class ResumableMatch(ChunkedMatch):
    """`seats` is the number of seats that rows have columns for."""

    def __init__(self, key: Key, match: Match, store: ChunkStore, seats: int) -> None:
        self._seats, self.new_games = seats, 0
        self._rows: RowWriter | None = None
        saved, self._damaged = _scan_saved_chunks(match, store)
        super().__init__(key, match, store, saved)

    @property
    def saved_games(self) -> int:
        """Those that the folder spares it."""
        return self.games if self.done else sum(stop - start for start, stop in self._saved.items())

    @property
    def expected_games(self) -> int:
        if self.done:
            return self.games
        precision = self.match.precision
        return min(self.match.games, games_for(precision)) if precision else self.match.games

    def add(self, played: Played) -> None:
        if self.done:
            return  # it was begun before the precision was reached
        if self.match.keep_games and played.summaries is not None:
            rows = game_table(self.key, self.match.fixture, self._seats, self.games, played.summaries)
            if not self._rows:
                self._rows = RowWriter(rows.schema)
                if (part := self._saved_part(self._span)).games:
                    self._rows.copy_from(self._store.find_rows(part))
            self._rows.add(rows)
        self.new_games += played.tally.games
        super().add(played)

    def discard_damaged(self) -> list[Path]:
        """The files that were at fault."""
        for span in self._damaged:
            self._store.remove(span)
        return list(self._damaged.values())

    def select_rows(self) -> None:
        self._store.select_rows(self._store.sizes.spans(self.games) if self.match.keep_games else [])

    def _spans(self) -> Iterator[Span]:
        return self._store.sizes.spans(self.match.games)

    def _chunk_played(self, span: Span, tally: Tally) -> None:
        rows_hash = self._rows.save(self._store.rows_path(span)) if self._rows else None
        self._store.write(span, SavedChunk(tally, rows_hash))
        self._rows = None
        if (part := self._saved_part(span)).games:
            self._store.remove(part)

    def _has_enough_games(self) -> bool:
        if not (self.games and self.match.precision and self.match.stops_early):
            return False
        return widest_margin(self.match.fixture, self._tally) <= self.match.precision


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
        if saved and (not match.keep_games or store.has_rows(span, saved)):
            usable[span.start] = span.stop
        elif not saved or saved.rows_hash:
            damaged[span] = store.find_rows(span) if saved else store.tally_path(span)
    return usable, damaged
