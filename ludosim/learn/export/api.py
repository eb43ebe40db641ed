"""`ludosim.export`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.devices import GPU
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS
from ludosim.arena.match import Match, MatchOptions, plan_match
from ludosim.arena.result import MatchResult
from ludosim.arena.scheduler import play_all
from ludosim.game.state import State
from ludosim.learn.export.rows import RowEncoder
from ludosim.learn.export.writer import ExportedMatch, parquet_file
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import YES_OR_NO, Model
from ludosim.plumbing.interrupts import unwrapping_interrupts
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import explaining_write_errors, reserved
from ludosim.report.parts import Part
from ludosim.report.result import Result
from ludosim.report.wording import counted
from ludosim.rules.rules import Rules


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


class _Options(Model):
    out: Annotated[Path, AfterValidator(Path.expanduser)]
    features: Annotated[bool, YES_OR_NO]
    chances: Annotated[bool, YES_OR_NO]
    force: Annotated[bool, YES_OR_NO]


def export(
    agents: Any,
    rules: Rules | str | None = None,
    *,
    out: Path | str = "games.parquet",
    games: int | None = None,
    seed: int | None = None,
    features: bool = False,
    chances: bool = False,
    jobs: int | None = None,
    device: str = "auto",
    rotate: bool = True,
    max_rolls: int = DEFAULT_MAX_ROLLS,
    start: State | str | None = None,
    force: bool = False,
) -> Export:
    """Play a match, and write a row for each of its decisions to the Parquet file `out`.

    The columns are `game`, `seat`, `agent`, `observation`, `mask`, `action` and the seat's final `place`.
    `features` adds those of each move, and `chances` each seat's chance of winning by `expectimax:depth=1`.
    Only `force` replaces a file that exists. The other arguments are as in `match`, and give the same games.

        ludosim.export(["heuristic", "random"], games=1000, seed=1, out="games.parquet").rows
    """
    own = _Options(out=out, features=features, chances=chances, force=force)  # type: ignore[arg-type]
    if own.out.suffix.lower() in (".csv", ".json", ".jsonl", ".npz"):
        raise InputError(f"out: the file is Parquet, not {own.out.suffix}; name it {own.out.stem}.parquet")
    options = MatchOptions(
        games=games, seed=seed, jobs=jobs, device=device, rotate=rotate, max_rolls=max_rolls
    )
    if options.device == GPU:
        raise InputError("device: a GPU keeps no log of decisions, so an export needs the CPU; leave it out")
    planned = plan_match(agents, rules, options, start)
    with reserved([own.out], own.force), unwrapping_interrupts():
        encoder = RowEncoder(planned.fixture, planned.games, own.features, own.chances)
        with explaining_write_errors(own.out), parquet_file(own.out, encoder.schema) as write:
            work = ExportedMatch(planned, encoder, write)
            with progress_bar() as on_progress:
                play_all([work], Executor(_jobs_for(planned, options.jobs)), on_progress)
    result = work.result()
    warn_caller([*result._faults, *encoder.warnings])
    return Export(own.out, work.rows, result, (*result.warnings, *encoder.warnings))


def _jobs_for(planned: Match, jobs: int | None) -> int | None:
    """One core plays compiled agents far faster than the rows are written. More would only fill memory."""
    fixture = planned.fixture
    return (jobs or default_jobs(fixture.lineup.entries)) if fixture.is_slow else 1
