"""`ludosim.export`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.executor import Executor
from ludosim.arena.match import Match, plan_match
from ludosim.arena.options import GPU, MatchOptions
from ludosim.arena.result import MatchResult
from ludosim.arena.scheduler import play_all
from ludosim.learn.export.rows import RowEncoder
from ludosim.learn.export.writer import ExportedMatch, parquet_file
from ludosim.learn.options import ExportOptions
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import explaining_write_errors, reserved
from ludosim.report.parts import Part
from ludosim.report.result import Result
from ludosim.report.wording import counted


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
        yield f"Wrote {counted(self.rows, 'decision')} to {self.path}"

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
    with reserved([out], options.force):
        encoder = RowEncoder(planned.fixture, planned.games, options.features, options.chances)
        with explaining_write_errors(out), parquet_file(out, encoder.schema) as write:
            work = ExportedMatch(planned, encoder, write)
            with progress_bar() as on_progress:
                play_all([work], Executor(_jobs_for(planned, options.jobs)), on_progress)
    result = work.result()
    warn_caller([*result._faults, *encoder.warnings])
    return Export(out, work.rows, result, (*result.warnings, *encoder.warnings))


def _jobs_for(planned: Match, jobs: int | None) -> int | None:
    """One core plays compiled agents far faster than the rows are written. More would only fill memory."""
    fixture = planned.fixture
    return (jobs or default_jobs(fixture.lineup.entries)) if fixture.is_slow else 1
