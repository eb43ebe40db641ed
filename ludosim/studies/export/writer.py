"""Playing a match, and writing its decisions to Parquet as they come."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow.parquet as pq

from ludosim.arena.match import Match, MatchInMemory
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.studies.export.rows import ROW, RowEncoder

_GAMES_IN_A_CHUNK = 256  # their decisions are in memory together
_VALUES_IN_A_GROUP = 2**18  # rows, times actions


def parquet_writer(file: BinaryIO, encoder: RowEncoder) -> pq.ParquetWriter:
    """Dictionaries of the lists' items would slow it down, and save little."""
    return pq.ParquetWriter(
        file, encoder.schema, compression="zstd", use_dictionary=["agent"], write_statistics=["game"]
    )


class ExportedMatch(MatchInMemory):
    def __init__(self, match: Match, encoder: RowEncoder, writer: pq.ParquetWriter) -> None:
        super().__init__(match)
        self._encoder, self._writer = encoder, writer
        self._group_rows = _VALUES_IN_A_GROUP // encoder.schema.field("mask").type.list_size
        self._unwritten, self.rows = np.empty(0, ROW), 0

    def tasks(self, task_games: int) -> Iterator[Chunk]:
        size = min(task_games, _GAMES_IN_A_CHUNK)
        for chunk in chunks_of(self.fixture, 0, self.expected_games, size, keep_summaries=True):
            yield chunk._replace(keep_decisions=True)

    def add(self, played: Played) -> None:
        decisions, summaries = played.decisions, played.summaries
        assert decisions is not None
        assert summaries is not None
        rows = np.empty(len(decisions), ROW)
        rows["position"], rows["action"] = decisions["position"], decisions["slot"]
        rows["game"] = decisions["game"].astype(np.int64) + self.games
        rows["places"] = summaries["places"].take(decisions["game"], axis=0)
        self._unwritten = np.concatenate([self._unwritten, rows])
        super().add(played)
        fewest = self._group_rows if self.games < self.expected_games else 1
        while len(self._unwritten) >= fewest:
            group, self._unwritten = np.split(self._unwritten, [self._group_rows])
            self._writer.write_table(self._encoder.table(group))
            self.rows += len(group)
