"""Playing a run again from its manifest alone, and saying what differs and why."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.agents.plugins.user_code import prints_to_stderr
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import MAX_GAMES, Match, MatchOptions
from ludosim.arena.scheduler import Executor, play_all
from ludosim.arena.tally import Tally
from ludosim.errors import InputError, located
from ludosim.inputs import one_of, whole_number
from ludosim.interrupts import unwrapping_interrupts
from ludosim.progress import OnProgress, progress_bar
from ludosim.report.display import Displayed, Part
from ludosim.report.formats import as_csv
from ludosim.rules.rules import Rules
from ludosim.runs.chunked_match import ChunkedMatch
from ludosim.runs.load import PathLike, Run, as_path, finished_manifest
from ludosim.runs.run import open_executor
from ludosim.runs.store.agent_files import entry_for_copies, shipped_weights
from ludosim.runs.store.chunks import ChunkStore, Span
from ludosim.runs.store.manifest import MANIFEST, Manifest, chunk_stores, config_of, is_as_written, libraries
from ludosim.storage import file_hash, text_hash
from ludosim.studies.kinds import KINDS
from ludosim.studies.plan import Key
from ludosim.version import versions

_MOST_LINES = 20
_MATCH_TABLES = ("standings", "stats", "by_order", "by_seat")
_NO_KNOWN_CAUSE = (
    "no recorded file or version has changed, so a plug-in may depend on more than the state and its rng, "
    "such as a data file, a global generator, the clock, or what it remembers of other games"
)


@dataclass(repr=False)
class Reproduction(Displayed):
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

    @property
    def identical(self) -> bool:
        return not self.differences

    def __bool__(self) -> bool:
        """Or else `assert reproduce(folder)` could never fail."""
        return self.identical

    def _parts(self) -> Iterator[Part]:
        word = "identical" if self.identical else "different"
        yield f"The run is {word}: {self.games:,} of its {self.of_games:,} games were played again."
        for heading, lines in (("Differs", self.differences), ("Why", self.causes), ("Note", self.notes)):
            yield from (f"{heading}: {line}" for line in lines[:_MOST_LINES])
            if len(lines) > _MOST_LINES:
                yield f"{heading}: and {len(lines) - _MOST_LINES:,} more; --json lists them"


def reproduce(
    folder: PathLike | Run,
    *,
    sample: int | None = None,
    kept_files: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Reproduction:
    """Play a run again, and return a `Reproduction` that says whether it is identical, or what differs.

    `folder` is a run's folder, or the `Run`. Nothing in it is changed. This runs the plug-ins that the
    folder names, so use it on folders that you trust.

    `sample` plays only so many chunks, picked at random, and takes the others as they were saved.
    `kept_files` plays the folder's own copies of plug-in and weights files. `jobs` and `scheduler` are as
    in `run`.

        ludosim.reproduce("runs/quickstart", sample=10).identical
    """
    path = folder.folder if isinstance(folder, Run) else as_path("folder", folder)
    with located("--sample"):
        chunks = None if sample is None else whole_number(sample, 1, MAX_GAMES)
    with (
        unwrapping_interrupts(),
        open_executor(MatchOptions(jobs=jobs).jobs, scheduler) as executor,
        progress_bar() as on_progress,
    ):
        return reproduce_run(path, chunks, kept_files, executor, on_progress)


def reproduce_run(
    folder: Path, sample: int | None, kept_files: bool, executor: Executor, on_progress: OnProgress
) -> Reproduction:
    """With `sample`, only so many chunks are played, and the saved ones stand in for the rest.

    Another version may work out other figures from the same games, so its folder is judged by the games.
    """
    manifest = finished_manifest(folder)
    kind, agents = KINDS[one_of("kind", manifest["kind"], KINDS)], Agents(folder, manifest, kept_files)
    matches = list(zip(manifest["matches"], chunk_stores(folder, manifest), strict=True))
    spans = [list(store.grid.spans(match["games"])) for match, store in matches]
    reruns = [
        _Rerun(match, agents.fixture(match), store, chosen)
        for (match, store), chosen in zip(matches, _sampled(spans, sample) if sample else spans, strict=True)
    ]
    with prints_to_stderr():
        play_all(reruns, executor, on_progress)
    tables = kind.tables({rerun.key: rerun.result() for rerun in reruns}, config_of(manifest))
    otherwise = [rerun.describe() for rerun in reruns if rerun.unequal]
    tampered = [] if is_as_written(manifest) else [f"{MANIFEST} was changed after the run"]
    tampered += [f"{path} is damaged" for rerun in reruns for path in rerun.damaged]
    written_by = manifest["versions"]["ludosim"]
    by_games = written_by != versions()["ludosim"] and not otherwise
    has_all_chunks = all(rerun.has_all_chunks for rerun in reruns)
    reworked = []
    for name, described in manifest["tables"].items():
        path = folder / f"{name}.csv"
        content = path.read_bytes() if path.is_file() else b""
        found = _table_differences(content, tables.get(name))
        if text_hash(content) != described["sha256"]:
            words = next(iter(found.values()), "its figures are still right")
            tampered.append(f"{path.name} was changed after the run: {words}")
            continue
        for column, words in found.items():
            # Without its chunks, a run keeps only these counts and signatures of its games.
            is_count = name in _MATCH_TABLES and (
                column in (None, "signature") or described["columns"][column] == "int64"
            )
            if by_games and (has_all_chunks or not is_count):
                reworked.append(f"{path.name} is worked out otherwise than in ludosim {written_by}: {words}")
            else:
                otherwise.append(f"{path.name}: {words}")
    changes = [*agents.changes, *other_changes(manifest)]
    return Reproduction(
        sum(rerun.games for rerun in reruns),
        sum(rerun.match.games for rerun in reruns),
        otherwise + tampered,
        (changes + list(_suspects(manifest))) or [_NO_KNOWN_CAUSE] if otherwise else [],
        [*agents.notes, *reworked, *([] if otherwise else changes)],
    )


class Agents:
    """Each is loaded as the manifest spells it, so a built-in plays in the version of the run."""

    def __init__(self, folder: Path, manifest: Manifest, kept_files: bool) -> None:
        self._folder, self._files, self._kept_files = folder, manifest["files"], kept_files
        self._loaded: dict[str, Entry] = {}
        self.changes: dict[str, None] = {}  # dicts, as sets that keep their order
        self.notes: dict[str, None] = {}

    def fixture(self, match: Mapping[str, Any]) -> Fixture:
        entries = tuple(self._entry(label, text) for label, text in match["entries"].items())
        lineup = Lineup(entries, tuple(map(tuple, match["seatings"])))
        rules = Rules(**match["rules"])
        for label, agent in entries:
            was, now = match["agents"][label], agent.identity(rules)
            if was != now and not agent.is_plug_in:
                self.changes[f"{label} was {was}, and is now {now}"] = None
        return Fixture(rules, lineup, match["seed"], match["max_rolls"], match.get("counted", False))

    def _entry(self, label: str, text: str | None) -> Entry:
        if text is None:
            raise InputError(f"{label} was a Python object, so it cannot be loaded again")
        if text not in self._loaded:
            with located(label):
                (self._loaded[text],) = load_entries({label: self._spelling(text)})
        return Entry(label, self._loaded[text].agent)

    def _spelling(self, text: str) -> str:
        """The files where they were, if they are still there, and else the copies."""
        files = [file for file in self._files if file["entry"] == text]
        gone = [file["path"] for file in files if not Path(file["path"]).is_file()]
        use_copies = bool(gone) or self._kept_files
        if gone:
            self.notes[f"{gone[0]} is not there, so the run's copy played"] = None
        for file in files:
            path = self._folder / file["copy"] if use_copies else Path(file["path"])
            if file_hash(path) != file["sha256"]:
                mend = "" if use_copies else "; --kept-files plays the run's own copy"
                self.changes[f"{path} has changed since the run (its hash differs){mend}"] = None
        return entry_for_copies(text, self._folder, files) if use_copies else text


class _Rerun(ChunkedMatch):
    """One match again. The `chosen` chunks are played, and compared with the saved ones."""

    def __init__(
        self, described: Mapping[str, Any], fixture: Fixture, store: ChunkStore, chosen: list[Span]
    ) -> None:
        self._chosen, self.expected_games = chosen, sum(span.games for span in chosen)
        self.unequal: list[Span] = []
        self.damaged: list[Path] = []
        self.has_all_chunks = True
        key = Key(described["variant"], described["match"])
        super().__init__(key, Match(fixture, described["games"]), store, saved={})
        for span in set(store.grid.spans(self.match.games)).difference(chosen):
            self._tally.add(store.require(span, "a sample needs every chunk, so leave out --sample").tally)

    def describe(self) -> str:
        start, stop = self.unequal[0]
        return (
            f"{self.key.match}, {self.key.variant}: {len(self.unequal):,} of {len(self._chosen):,} chunks "
            f"went otherwise, first that of games {start:,} to {stop - 1:,}"
        )

    def _spans(self) -> Iterator[Span]:
        return iter(self._chosen)

    def _chunk_played(self, span: Span, tally: Tally) -> None:
        """A file that is left out is no fault: a run may be published without its bulk."""
        if not (saved := self._store.read(span)):
            self.has_all_chunks = False
            if (path := self._store.tally_path(span)).exists():
                self.damaged.append(path)
            return
        if saved.tally != tally:
            self.unequal.append(span)
        rows = self._store.find_rows(span)
        if saved.rows_hash and rows.exists() and not self._store.has_rows(span, saved):
            self.damaged.append(rows)


def _sampled(spans_by_match: list[list[Span]], count: int) -> list[list[Span]]:
    """Each match in turn gives a chunk, so that a sample misses as few matches as it can."""
    turns = [
        (turn, random.random(), index, span)
        for index, spans in enumerate(spans_by_match)
        for turn, span in enumerate(random.sample(spans, min(count, len(spans))))
    ]
    picks = {(index, span) for *_, index, span in sorted(turns)[:count]}
    return [[span for span in spans if (index, span) in picks] for index, spans in enumerate(spans_by_match)]


def _table_differences(content: bytes, table: pd.DataFrame | None) -> dict[str | None, str]:
    """By column, or under None for the whole table. A column added to ludosim since is no difference."""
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


def other_changes(manifest: Manifest) -> Iterator[str]:
    old, new = manifest["versions"], versions()
    if old["behaviour"] != new["behaviour"]:
        yield (
            f"the run has game behaviour {old['behaviour']}, and this ludosim has {new['behaviour']}; "
            f"install ludosim {old['ludosim']}"
        )
    weights = shipped_weights()
    for name, digest in manifest["shipped_weights"].items():
        if weights.get(name) != digest:
            yield f"ludosim's own {name} has changed since {old['ludosim']}"


def _suspects(manifest: Manifest) -> Iterator[str]:
    """Worth naming only once games have gone otherwise."""
    if any(match["rules"]["turn_seconds"] != "off" for match in manifest["matches"]):
        yield "with turn_seconds, a plug-in's games depend on the clock"
    current = libraries()
    for name, version in manifest["libraries"].items():
        if current.get(name, version) != version:
            yield f"{name} was {version} and is {current[name]}, which may matter to a plug-in"
