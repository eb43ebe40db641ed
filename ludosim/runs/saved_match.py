"""One match of a run: its chunks in order, read from the folder or else played and saved."""

import math
from collections.abc import Iterator
from pathlib import Path

from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.errors import InputError
from ludosim.runs.store.chunks import ChunkStore, Grid, Saved, Span
from ludosim.runs.store.rows import RowWriter, game_table
from ludosim.studies.plan import Key
from ludosim.studies.precision import games_for, widest_margin


class SavedMatch:
    """`tasks` says what is left to play, and `add` takes the results in that order.

    `seats` is the number of seats that rows have columns for.
    """

    def __init__(self, key: Key, match: Match, store: ChunkStore, seats: int) -> None:
        self.key, self.match, self._store, self._seats = key, match, store, seats
        self._grid = Grid.of(match)
        self._damaged: dict[Span, Path] = {}
        self._saved: dict[int, int] = {}  # where the longest usable chunk stops, by its start
        self._survey()
        self._tally = Tally()
        self.games = 0  # counted so far, from the folder or new
        self.new_games = 0
        self.done = False
        self._spans = self._grid.spans(match.games)
        self._open_next()

    @property
    def saved_games(self) -> int:
        """Those that the folder spares it."""
        return self.games if self.done else sum(stop - start for start, stop in self._saved.items())

    @property
    def expected_games(self) -> int:
        if self.done:
            return self.games
        return (
            min(self.match.games, games_for(self.match.precision))
            if self.match.precision
            else self.match.games
        )

    def tasks(self, task_games: int) -> Iterator[Chunk]:
        """This may run ahead of `add`, and on another thread."""
        for span in self._grid.spans(self.match.games):
            start = self._saved_part(span).stop
            for chunk in chunks_of(self.match.fixture, start, span.stop, task_games, self.match.keep_games):
                if self.done:
                    return
                yield chunk
            if self.done:
                return

    def add(self, played: Played) -> None:
        if self.done:
            return  # it was begun before the precision was reached
        if self.match.keep_games and played.summaries is not None:
            self._writer().add(
                game_table(self.key, self.match.fixture, self._seats, self.games, played.summaries)
            )
        self._chunk.add(played.tally)
        self.games += played.tally.games
        self.new_games += played.tally.games
        if self.games == self._span.stop:
            self._store.write(self._span, Saved(self._chunk, self._rows.finish() if self._rows else None))
            if self._saved_part(self._span).games:
                self._store.remove(self._saved_part(self._span))
            self._count_chunk()
            self._open_next()

    def discard_damaged(self) -> list[Path]:
        """The files that were at fault."""
        for span in self._damaged:
            self._store.remove(span)
        return list(self._damaged.values())

    def abandon(self) -> None:
        if self._rows:
            self._rows.abandon()

    def result(self) -> MatchResult:
        return MatchResult(self.match.fixture, self._tally, seconds=math.nan)

    def tidy_rows(self) -> None:
        self._store.show_rows(self._grid.spans(self.games) if self.match.keep_games else [])

    def _survey(self) -> None:
        """A chunk may hold only the start of a span, if the run once had fewer games."""
        on_disk = self._store.spans()
        reach = min(self.match.games, max((span.stop for span in on_disk), default=0) + self._grid.largest)
        stops = dict(self._grid.spans(reach))
        for span in on_disk:
            if span.stop > stops.get(span.start, 0):
                continue
            saved = self._store.read(span)
            if saved and (not self.match.keep_games or self._store.has_rows(span, saved)):
                self._saved[span.start] = span.stop
            elif not saved or saved.rows_hash:
                self._damaged[span] = self._store.find_rows(span) if saved else self._store.tally_path(span)

    def _saved_part(self, span: Span) -> Span:
        return Span(span.start, self._saved.get(span.start, span.start))

    def _open_next(self) -> None:
        """Count the saved chunks that come next, up to one that needs play."""
        self._rows: RowWriter | None = None
        while not self.done:
            self._span = next(self._spans)
            part = self._saved_part(self._span)
            self._chunk, self.games = self._read(part) if part.games else Tally(), part.stop
            if part != self._span:
                return
            self._count_chunk()

    def _read(self, span: Span) -> Tally:
        saved = self._store.read(span)
        if not saved:
            raise InputError(f"{self._store.tally_path(span)} changed during the run; run the command again")
        return saved.tally

    def _writer(self) -> RowWriter:
        if not self._rows:
            self._rows = RowWriter(self._store.rows_path(self._span))
            if (part := self._saved_part(self._span)).games:
                self._rows.copy_from(self._store.find_rows(part))
        return self._rows

    def _count_chunk(self) -> None:
        self._tally.add(self._chunk)
        self._chunk = Tally()
        self.done = self.games == self.match.games or (self.match.stops_early and self.is_precise())

    def is_precise(self) -> bool:
        precision = self.match.precision
        return precision is not None and widest_margin(self.match.fixture, self._tally) <= precision
