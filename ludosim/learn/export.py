"""`ludosim.export`: playing a match, and writing its decisions to Parquet as they come.

docs/tasks/learn-from-games.md describes the columns.
"""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.analysis.batches.chances import best_chances
from ludosim.analysis.batches.costs import MoveJudge
from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture, describe_fixture
from ludosim.arena.match import Match, MatchInMemory, plan_match
from ludosim.arena.options import GPU, MatchOptions
from ludosim.arena.result import MatchResult
from ludosim.arena.scheduler import play_all
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.engine.packed import POSITION, RAW_POSITION
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.encoding import ENCODING_VERSION, Encoding, measure_features, observe
from ludosim.game.layout import seats_to_act
from ludosim.learn.options import ExportOptions
from ludosim.loop.decisions import DECISION, Decisions
from ludosim.loop.games import SUMMARY, Summaries
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import drafted, explaining_write_errors, reserved
from ludosim.plumbing.version import versions
from ludosim.report.parts import Part, WhereSaved
from ludosim.report.result import Result
from ludosim.report.wording import counted

EXPORT_FORMAT = 1
_GAMES_IN_A_CHUNK = 256  # a chunk's decisions are in memory together
_VALUES_IN_A_GROUP = 2**18  # rows, times actions
_ROWS_IN_CACHE = 2048  # Arrow encodes a batch at a time, and small ones stay in the CPU's cache
# Dictionaries of the lists' items would slow the writer down, and save little.
_PARQUET_OPTIONS = {
    "compression": "zstd",
    "use_dictionary": ["agent"],
    "write_statistics": ["game"],
    "write_batch_size": 2**14,
    "data_page_size": 2**18,
}

Write = Callable[[pa.Table], None]


@dataclass(frozen=True, repr=False, eq=False)
class Export(Result):
    """What `ludosim.export` returns.

    `path` is the file, and `rows` counts its decisions. `match` is the `MatchResult` of its games, and
    `warnings` says what a reader must know.
    """

    path: Path
    rows: int
    match: MatchResult
    warnings: tuple[str, ...]

    def _parts(self) -> Iterator[Part]:
        yield from self.match._parts()
        yield WhereSaved(f"Wrote {counted(self.rows, 'decision')} to {self.path}")

    def _json(self) -> dict[str, Any]:
        return self.match._json() | {"file": str(self.path), "rows": self.rows, "warnings": self.warnings}


@public_function(ExportOptions)
def export(options: ExportOptions) -> Export:
    """Play a match, and write a row for each of its decisions to a Parquet file.

    The columns are `game`, `seat`, `agent`, `observation`, `mask`, `action` and the seat's final `place`.
    The games are those that `match` plays.

        ludosim.export(["heuristic", "random"], games=1000, seed=1, out="games.parquet").rows
    """
    if options.device == GPU:
        raise InputError("device: a GPU keeps no log of decisions, so an export needs the CPU; leave it out")
    planned, out = plan_match(MatchOptions(**options.keywords_of(MatchOptions))), Path(options.out)
    # One core plays compiled agents far faster than the rows are written. More would only fill memory.
    jobs = (options.jobs or default_jobs(planned.fixture.lineup.entries)) if planned.fixture.is_slow else 1
    with reserved([out], options.force):
        encoder = _RowEncoder(planned.fixture, planned.games, options)
        with explaining_write_errors(out), _parquet_file(out, encoder.schema) as write:
            work = _ExportedMatch(planned, encoder, write)
            with progress_bar() as on_progress:
                play_all([work], Executor(jobs), on_progress)
    result = work.result()
    warn_caller([*result._faults, *encoder.warnings])
    return Export(out, work.rows, result, (*result.warnings, *encoder.warnings))


class _Rows(NamedTuple):
    """Decisions, with the places in which their games ended."""

    positions: NDArray[np.void]  # of RAW_POSITION
    games: NDArray[np.int64]
    actions: NDArray[np.uint8]
    places: NDArray[np.uint8]  # by seat

    @classmethod
    def of(cls, decisions: Decisions, summaries: Summaries, first_game: int) -> Self:
        games = decisions["game"].astype(np.int64)
        places = np.ascontiguousarray(summaries["places"]).take(games, axis=0)
        return cls(decisions["position"].view(RAW_POSITION), games + first_game, decisions["slot"], places)


_NO_ROWS = _Rows.of(np.empty(0, DECISION), np.empty(0, SUMMARY), 0)


class _RowEncoder:
    def __init__(self, fixture: Fixture, games: int, options: ExportOptions) -> None:
        self._fixture, self._options = fixture, options
        self._judge = (
            MoveJudge(fixture.rules, Expectimax(depth=1)) if options.chances or options.cost else None
        )
        self._labels = pa.array([entry.label for entry in fixture.lineup.entries])
        fields = [pa.field(name, each.type, False) for name, each in self._columns(_NO_ROWS).items()]
        self.schema = pa.schema(fields, {"ludosim": json.dumps(self._about(games))})

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._judge.of_the_win.warnings if self._judge else ()

    def table(self, rows: _Rows) -> pa.Table:
        return pa.table(self._columns(rows), self.schema)

    def _columns(self, rows: _Rows) -> dict[str, pa.Array]:
        rules, positions = self._fixture.rules, rows.positions.view(POSITION)
        rulebook, seats = compiled_rules(rules), seats_to_act(rules, positions)
        seatings = np.array(self._fixture.lineup.seatings, np.int8)
        entries = seatings[rows.games % len(seatings), seats]
        observations, masks = observe(rulebook, positions)
        columns = {
            "game": pa.array(rows.games),
            "seat": pa.array(seats.astype(np.int8)),
            "agent": pa.DictionaryArray.from_arrays(entries, self._labels),
            "observation": _lists(observations),
            "mask": _lists(masks),
            "action": pa.array(rows.actions.astype(np.int8)),
            "place": pa.array(rows.places[np.arange(len(seats)), seats].astype(np.int8)),
        }
        if self._options.features:
            columns["features"] = _lists(measure_features(rulebook, positions))
        if self._judge and self._options.chances:
            columns["chances"] = _lists(best_chances(self._judge.of_the_win, positions).astype(np.float32))
        if self._judge and self._options.cost:
            costs = self._judge.costs(positions)[np.arange(len(seats)), rows.actions]
            columns["cost"] = pa.array(costs.astype(np.float32))
        return columns

    def _about(self, games: int) -> dict[str, Any]:
        fixture = self._fixture
        return {
            "format": EXPORT_FORMAT,
            "encoding": ENCODING_VERSION,
            "observation_columns": Encoding(fixture.rules).columns,
            "games": games,
            "seed": fixture.seed,
            **describe_fixture(fixture),
            **({"evaluator": self._judge.of_the_win.evaluator} if self._judge else {}),
            "versions": versions(),
        }


def _lists(array: NDArray[Any]) -> pa.Array:
    """Make each further dimension a list of a fixed size. Items that cannot be null are written faster."""
    lists = pa.array(array.ravel())
    for size in reversed(array.shape[1:]):
        kind = pa.list_(pa.field("element", lists.type, nullable=False), size)
        lists = pa.FixedSizeListArray.from_arrays(lists, type=kind)
    return lists


@contextmanager
def _parquet_file(path: Path, schema: pa.Schema) -> Iterator[Write]:
    """Writing takes most of the time, so a thread writes one table while the next is made.

    Arrow opens the draft by its name, since writing through Python's file would wait for the GIL.
    """
    with (
        drafted(path) as file,
        pq.ParquetWriter(file.name, schema, **_PARQUET_OPTIONS) as writer,
        ThreadPoolExecutor(1) as thread,
    ):
        writing = thread.submit(lambda: None)

        def write(table: pa.Table) -> None:
            nonlocal writing
            writing.result()
            in_small_batches = pa.Table.from_batches(table.to_batches(_ROWS_IN_CACHE))
            writing = thread.submit(writer.write_table, in_small_batches)

        yield write
        writing.result()


class _ExportedMatch(MatchInMemory):
    def __init__(self, match: Match, encoder: _RowEncoder, write: Write) -> None:
        super().__init__(match)
        self._encoder, self._write = encoder, write
        self._group_rows = _VALUES_IN_A_GROUP // encoder.schema.field("mask").type.list_size
        self._unwritten, self.rows = _NO_ROWS, 0

    def tasks(self, task_games: int) -> Iterator[Chunk]:
        size = min(task_games, _GAMES_IN_A_CHUNK)
        for chunk in chunks_of(self.fixture, 0, self.expected_games, size, keep_summaries=True):
            yield chunk._replace(keep_decisions=True)

    def add(self, played: Played) -> None:
        assert played.decisions is not None
        assert played.summaries is not None
        new = _Rows.of(played.decisions, played.summaries, self.games)
        self._unwritten = _Rows._make(
            np.concatenate([old, new[at]]) for at, old in enumerate(self._unwritten)
        )
        super().add(played)
        fewest = self._group_rows if self.games < self.expected_games else 1
        while len(self._unwritten.games) >= fewest:
            group = _Rows._make(column[: self._group_rows] for column in self._unwritten)
            self._unwritten = _Rows._make(column[self._group_rows :] for column in self._unwritten)
            self._write(self._encoder.table(group))
            self.rows += len(group.games)
