"""A row for each game, in Parquet."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ludosim.arena.fixture import Fixture
from ludosim.loop.games import Summaries
from ludosim.plumbing.storage import file_hash, write_whole
from ludosim.rules.rules import Rules
from ludosim.rules.sides import reported_ranking
from ludosim.runs.plan import Key

_GROUP_ROWS = 131_072


class RowColumns(NamedTuple):
    """All of a run's files have the same columns. A column is null in a variant that lacks it."""

    seats: int
    rankings: Sequence[str]

    @classmethod
    def of(cls, variants: Sequence[Rules]) -> Self:
        rankings = sorted(set(filter(None, map(reported_ranking, variants))))
        return cls(max(rules.players for rules in variants), rankings)


def game_table(key: Key, fixture: Fixture, columns: RowColumns, start: int, summaries: Summaries) -> pa.Table:
    count, players = len(summaries), fixture.rules.players
    seatings = np.array(fixture.lineup.seatings, np.int32)
    labels = [entry.label for entry in fixture.lineup.entries]
    names = {
        name: pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), [label])
        for name, label in key._asdict().items()
    }
    agents = [
        pa.DictionaryArray.from_arrays(seatings[:, seat][summaries["seating"]], labels)
        for seat in range(players)
    ]
    agents += [pa.nulls(count, agents[0].type)] * (columns.seats - players)
    fields = {"place": "places", reported_ranking(fixture.rules): "figures"}
    numbers = {
        f"{name}_{seat}": summaries[fields[name]][:, seat].astype(np.int32)
        if name in fields and seat < players
        else pa.nulls(count, pa.int32())
        for name in ("place", *columns.rankings)
        for seat in range(columns.seats)
    }
    return pa.table(
        {
            **names,
            "game": np.arange(start, start + count),
            **{name: summaries[name].astype(np.int32) for name in ("first", "rolls", "captures")},
            **{f"agent_{seat}": column for seat, column in enumerate(agents)},
            **numbers,
        }
    )


class RowWriter:
    """One chunk's file, compressed in memory as the rows arrive.

    Its groups have a fixed size, so that the bytes do not depend on how the rows arrived.
    """

    def __init__(self, schema: pa.Schema) -> None:
        self._content = BytesIO()
        self._waiting: list[pa.Table] = []
        self._writer = pq.ParquetWriter(
            self._content,
            schema,
            use_dictionary=[name for name in schema.names if name != "game"],
            column_encoding={"game": "DELTA_BINARY_PACKED"},
            write_statistics=["game"],
        )

    def copy_from(self, path: Path) -> None:
        # Arrow would take a relative path with a colon for an address.
        with path.open("rb") as file, pq.ParquetFile(file) as source:
            for group in range(source.num_row_groups):
                self.add(source.read_row_group(group))

    def add(self, rows: pa.Table) -> None:
        self._waiting.append(rows)
        while sum(map(len, self._waiting)) >= _GROUP_ROWS:
            self._write_group()

    def save(self, path: Path) -> str | None:
        """Write the file, and return its hash."""
        if self._waiting:
            self._write_group()
        self._writer.close()
        write_whole(path, self._content.getvalue(), durable=False)
        return file_hash(path)

    def _write_group(self) -> None:
        rows = pa.concat_tables(self._waiting)
        self._writer.write_table(rows.slice(0, _GROUP_ROWS).combine_chunks())
        rest = rows.slice(_GROUP_ROWS)
        self._waiting = [rest] if len(rest) else []
