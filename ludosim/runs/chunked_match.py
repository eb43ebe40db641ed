"""Playing a match of a run chunk by chunk, as running and reproducing both do."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

from ludosim.agents.plugins.user_code import prints_to_stderr
from ludosim.arena.fixture import Fixture
from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.arena.scheduler import Executor
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.runs.store.chunks import ChunkStore, Span
from ludosim.studies.plan import Key


class ChunkedMatch(ABC):
    """`tasks` says what is left to play, and `add` takes the results in that order."""

    def __init__(self, key: Key, match: Match, store: ChunkStore, saved: dict[int, int]) -> None:
        """`saved` has the games that need no play: where each saved chunk stops, by its start."""
        self.key, self.match, self._store, self._saved = key, match, store, saved
        self.games = 0  # counted so far, saved or new
        self.done = False
        self._tally, self._spans_left = Tally(), self._spans()
        self._begin_next_chunk()

    @abstractmethod
    def _spans(self) -> Iterator[Span]:
        """The chunks to go through, in order."""

    @abstractmethod
    def _chunk_played(self, span: Span, tally: Tally) -> None: ...

    def _has_enough_games(self) -> bool:
        return False

    def tasks(self, task_games: int) -> Iterator[Chunk]:
        """This may run ahead of `add`, and on another thread."""
        for span in self._spans():
            start = self._saved_part(span).stop
            for chunk in chunks_of(self.match.fixture, start, span.stop, task_games, self.match.keep_games):
                if self.done:
                    return
                yield chunk
            if self.done:
                return

    def add(self, played: Played) -> None:
        self._chunk.add(played.tally)
        self.games += played.tally.games
        if self._chunk.games == self._span.games:
            self._chunk_played(self._span, self._chunk)
            self._tally.add(self._chunk)
            self._begin_next_chunk()

    def result(self) -> MatchResult:
        return MatchResult(self.match.fixture, self._tally, seconds=math.nan)

    def _saved_part(self, span: Span) -> Span:
        return Span(span.start, self._saved.get(span.start, span.start))

    def _begin_next_chunk(self) -> None:
        """Count the saved chunks that come next, up to one that needs play."""
        while not self._has_enough_games() and (span := next(self._spans_left, None)):
            self._span, part = span, self._saved_part(span)
            self._chunk = self._store.require(part, "run the command again").tally if part.games else Tally()
            self.games += part.games
            if part != span:
                return
            self._tally.add(self._chunk)
        self._chunk, self.done = Tally(), True


def play_span(fixture: Fixture, span: Span, executor: Executor) -> Tally:
    tally = Tally()
    with prints_to_stderr():
        for played in executor.play(chunks_of(fixture, span.start, span.stop), fixture.workers):
            tally.add(played.tally)
    return tally
