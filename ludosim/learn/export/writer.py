"""Playing a match, and writing its decisions to Parquet as they come."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ludosim.arena.match import Match, MatchInMemory
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.learn.export.rows import NO_ROWS, RowEncoder, Rows
from ludosim.plumbing.storage import drafted

_GAMES_IN_A_CHUNK = 256  # their decisions are in memory together
_VALUES_IN_A_GROUP = 2**18  # rows, times actions
_ROWS_IN_CACHE = 2048  # Arrow encodes a batch at a time, and small ones stay in the CPU's cache
# Dictionaries of the lists' items would slow the writer down, and save little.
_OPTIONS = {
    "compression": "zstd",
    "use_dictionary": ["agent"],
    "write_statistics": ["game"],
    "write_batch_size": 2**14,
    "data_page_size": 2**18,
}

Write = Callable[[pa.Table], None]


@contextmanager
def parquet_file(path: Path, schema: pa.Schema) -> Iterator[Write]:
    """Writing takes most of the time, so a thread writes one table while the next is made.

    Arrow opens the draft by its name, since writing through Python's file would wait for the GIL.
    """
    with (
        drafted(path) as file,
        pq.ParquetWriter(file.name, schema, **_OPTIONS) as writer,
        ThreadPoolExecutor(1) as thread,
    ):
        writing = thread.submit(lambda: None)

        def write(table: pa.Table) -> None:
            nonlocal writing
            writing.result()
            writing = thread.submit(
                writer.write_table, pa.Table.from_batches(table.to_batches(_ROWS_IN_CACHE))
            )

        yield write
        writing.result()


class ExportedMatch(MatchInMemory):
    def __init__(self, match: Match, encoder: RowEncoder, write: Write) -> None:
        super().__init__(match)
        self._encoder, self._write = encoder, write
        self._group_rows = _VALUES_IN_A_GROUP // encoder.schema.field("mask").type.list_size
        self._unwritten, self.rows = NO_ROWS, 0

    def tasks(self, task_games: int) -> Iterator[Chunk]:
        size = min(task_games, _GAMES_IN_A_CHUNK)
        for chunk in chunks_of(self.fixture, 0, self.expected_games, size, keep_summaries=True):
            yield chunk._replace(keep_decisions=True)

    def add(self, played: Played) -> None:
        assert played.decisions is not None
        assert played.summaries is not None
        new = Rows.of(played.decisions, played.summaries, self.games)
        self._unwritten = Rows._make(np.concatenate([old, new[at]]) for at, old in enumerate(self._unwritten))
        super().add(played)
        fewest = self._group_rows if self.games < self.expected_games else 1
        while len(self._unwritten.games) >= fewest:
            group = Rows._make(column[: self._group_rows] for column in self._unwritten)
            self._unwritten = Rows._make(column[self._group_rows :] for column in self._unwritten)
            self._write(self._encoder.table(group))
            self.rows += len(group.games)
