"""Comparing a folder's chunks and tables with those of its matches played again."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import pandas as pd

from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.result import MatchResult
from ludosim.arena.scheduler import Work, play_all
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.progress import OnProgress
from ludosim.plumbing.storage import text_hash
from ludosim.plumbing.version import versions
from ludosim.report.formats import as_csv
from ludosim.report.parts import Part
from ludosim.report.result import Result
from ludosim.runs.common_tables import folder_tables
from ludosim.runs.config.files import config_from
from ludosim.runs.plan import Key
from ludosim.runs.reproduce.recorded import RecordedAgents
from ludosim.runs.store.chunks import ChunkStore, Span, chunk_stores
from ludosim.runs.store.describing import libraries
from ludosim.runs.store.format_1 import why_not_playable
from ludosim.runs.store.manifest import MANIFEST, Manifest, StoredMatch, finished_manifest

_MATCH_TABLES = ("standings", "stats", "by_order", "by_seat")
_MOST_LINES = 20
_NO_KNOWN_CAUSE = (
    "no recorded file or version has changed, so a plug-in may depend on more than the state and its rng, "
    "such as a data file, a global generator, the clock, or what it remembers of other games"
)


@dataclass(repr=False)
class Reproduction(Result):
    """What `reproduce` returns.

    `identical` says whether the run came out the same. `games` were played again, of the run's `of_games`.
    `differences` has a sentence for each thing that differs, `causes` the likely reasons, and `notes` what
    has changed without making the run differ.
    """

    games: int
    of_games: int
    differences: list[str]
    causes: list[str]
    notes: list[str]
    warnings = ()

    @property
    def identical(self) -> bool:
        """Whether nothing differs."""
        return not self.differences

    def __bool__(self) -> bool:
        """A reproduction that differs is false, or `assert reproduce(folder)` could never fail."""
        return self.identical

    def _parts(self) -> Iterator[Part]:
        word = "identical" if self.identical else "different"
        yield f"The run is {word}: {self.games:,} of its {self.of_games:,} games were played again."
        for heading, lines in (("Differs", self.differences), ("Why", self.causes), ("Note", self.notes)):
            yield from (f"{heading}: {line}" for line in lines[:_MOST_LINES])
            if len(lines) > _MOST_LINES:
                yield f"{heading}: and {len(lines) - _MOST_LINES:,} more; the JSON lists them"

    def _json(self) -> dict[str, object]:
        return {"identical": self.identical, **vars(self)}

    @property
    def _exit_status(self) -> int:
        return 0 if self.identical else 1


def reproduce_run(
    folder: Path, sample: int | None, kept_files: bool, executor: Executor, on_progress: OnProgress
) -> Reproduction:
    """With `sample`, only so many chunks are played, and the saved ones stand in for the rest.

    Another version may work out other figures from the same games, so its folder is judged by the games.
    """
    manifest = finished_manifest(folder)
    if why := why_not_playable(manifest):
        raise InputError(f"{folder} cannot be reproduced: {why}; install that version to reproduce it")
    config = config_from(manifest.config).replace(jobs=executor.jobs)
    agents = RecordedAgents(folder, manifest, kept_files)
    matches = list(zip(manifest.matches, chunk_stores(folder, manifest), strict=True))
    spans = [list(store.sizes.spans(match.games)) for match, store in matches]
    if sample:
        spans = _sample_chunks(spans, sample)
    reruns = [
        _Rerun(match, agents.fixture(match), store, chosen)
        for (match, store), chosen in zip(matches, spans, strict=True)
    ]
    executor.check_device(rerun.fixture for rerun in reruns)
    play_all(reruns, executor, on_progress)
    tables = folder_tables({rerun.key: rerun.result() for rerun in reruns}, config)
    mismatches = [rerun.describe() for rerun in reruns if rerun.differing_chunks]
    altered_files = []
    if manifest.checksum != manifest.right_checksum():
        altered_files.append(f"{MANIFEST} was changed after the run")
    altered_files += [f"{path} is damaged" for rerun in reruns for path in rerun.damaged]
    written_by = manifest.versions.ludosim
    judged_by_games = written_by != versions()["ludosim"] and not mismatches
    has_all_chunks = all(rerun.has_all_chunks for rerun in reruns)
    recalculated = []
    for name, described in manifest.tables.items():
        path = folder / f"{name}.csv"
        content = path.read_bytes() if path.is_file() else b""
        found = _table_differences(content, tables.get(name))
        if text_hash(content) != described.sha256:
            words = next(iter(found.values()), "its figures are still right")
            altered_files.append(f"{path.name} was changed after the run: {words}")
            continue
        for column, words in found.items():
            # Without its chunks, a run keeps only these counts and signatures of its games.
            is_count = name in _MATCH_TABLES and (
                column in (None, "signature") or described.columns[column] == "int64"
            )
            if judged_by_games and (has_all_chunks or not is_count):
                recalculated.append(
                    f"{path.name} is worked out otherwise than in ludosim {written_by}: {words}"
                )
            else:
                mismatches.append(f"{path.name}: {words}")
    causes = [*agents.changes, *_possible_causes(manifest)] or [_NO_KNOWN_CAUSE]
    return Reproduction(
        sum(rerun.games for rerun in reruns),
        sum(match.games for match in manifest.matches),
        mismatches + altered_files,
        causes if mismatches else [],
        [*agents.notes, *recalculated, *([] if mismatches else agents.changes)],
    )


def _table_differences(content: bytes, table: pd.DataFrame | None) -> dict[str | None, str]:
    """The differences by column, or under None for the whole table. A newer column is no difference."""
    if table is None:
        return {None: "this ludosim makes no such table"}
    try:
        old, new = (
            pd.read_csv(BytesIO(each), dtype=str, keep_default_na=False)  # cells as they are written
            for each in (content, as_csv(table).encode())
        )
    except ValueError:
        return {None: "it is missing, or not CSV"}
    if len(old) != len(new):
        return {None: f"it has {len(old):,} rows, and now there are {len(new):,}"}
    found: dict[str | None, str] = {}
    for column in old.columns:
        if column not in new:
            found[column] = f"this ludosim makes no column {column}"
        elif rows := old.index[old[column] != new[column]].tolist():
            was, now = old[column][rows[0]], new[column][rows[0]]
            first = f"first {column} on line {rows[0] + 2}, which has {was} and is now {now}"
            found[column] = f"{len(rows):,} of a column's cells differ, {first}"
    return found


def _possible_causes(manifest: Manifest) -> Iterator[str]:
    """Changes that may explain a difference, and are worth naming only if there is one."""
    if any(match.rules["turn_seconds"] != "off" for match in manifest.matches):
        yield "with turn_seconds, a plug-in's games depend on the clock"
    current = libraries()
    for name, version in manifest.libraries.items():
        if current.get(name, version) != version:
            yield f"{name} was {version} and is {current[name]}, which may matter to a plug-in"


class _Rerun(Work):
    """The work of playing a match's `chosen` chunks again, and comparing them with the saved ones."""

    def __init__(
        self, described: StoredMatch, fixture: Fixture, store: ChunkStore, chosen: list[Span]
    ) -> None:
        super().__init__(fixture, sum(span.games for span in chosen))
        self.key, self._store, self._chosen = Key(described.variant, described.match), store, chosen
        self._chunk, self._compared = Tally(), 0
        self.differing_chunks: list[Span] = []
        self.damaged: list[Path] = []
        self.has_all_chunks = True
        self._tallies = {
            span: store.require(span, "a sample needs every chunk, so leave out `sample`").tally
            for span in set(store.sizes.spans(described.games)).difference(chosen)
        }

    def tasks(self, task_games: int) -> Iterator[Chunk]:
        for span in self._chosen:
            yield from chunks_of(self.fixture, span.start, span.stop, task_games)

    def add(self, played: Played) -> None:
        self.games += played.tally.games
        self._chunk.add(played.tally)
        if self._chunk.games == (span := self._chosen[self._compared]).games:
            self._compare(span, self._chunk)
            self._tallies[span] = self._chunk
            self._chunk, self._compared = Tally(), self._compared + 1

    def result(self) -> MatchResult:
        tally = Tally()
        for span in sorted(self._tallies):
            tally.add(self._tallies[span])
        return MatchResult(self.fixture, tally, seconds=math.nan)

    def describe(self) -> str:
        start, stop = self.differing_chunks[0]
        count = f"{len(self.differing_chunks):,} of {len(self._chosen):,}"
        return (
            f"{self.key.match}, {self.key.variant}: {count} chunks went otherwise, "
            f"first that of games {start:,} to {stop - 1:,}"
        )

    def _compare(self, span: Span, tally: Tally) -> None:
        """A file that is left out is no fault: a run may be published without its bulk."""
        if not (saved := self._store.read(span)):
            self.has_all_chunks = False
            if (path := self._store.tally_path(span)).exists():
                self.damaged.append(path)
            return
        if saved.tally != tally:
            self.differing_chunks.append(span)
        rows = self._store.find_rows(span)
        if saved.rows_hash and rows.exists() and not self._store.has_rows(span, saved.rows_hash):
            self.damaged.append(rows)


def _sample_chunks(spans_by_match: list[list[Span]], count: int) -> list[list[Span]]:
    """Each match in turn gives a chunk, so that a sample misses as few matches as it can."""
    turns = [
        (turn, random.random(), index, span)
        for index, spans in enumerate(spans_by_match)
        for turn, span in enumerate(random.sample(spans, min(count, len(spans))))
    ]
    picks = {(index, span) for *_, index, span in sorted(turns)[:count]}
    return [[span for span in spans if (index, span) in picks] for index, spans in enumerate(spans_by_match)]
