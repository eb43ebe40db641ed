"""Opening a run folder."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ludosim.arena.result_warnings import MatchFigures, result_warnings, seating_warnings
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.options import PathLike, as_path
from ludosim.report.parts import Part, WhereSaved
from ludosim.report.result import Result
from ludosim.report.wording import counted, listed, quoted
from ludosim.runs.kinds import Output, migration_of, output_of
from ludosim.runs.store.chunks import chunk_stores
from ludosim.runs.store.manifest import Manifest, finished_manifest
from ludosim.runs.store.tables import RUN_AGAIN, read_tables
from ludosim.runs.variants_in_words import variants_in_words

REPORT = "report.html"


class NewPlay(NamedTuple):
    """What the call that returned a run did, which its folder does not record."""

    folder: Path  # as it was given
    games: int
    seconds: float
    gpu_games: Mapping[str, int]  # by the GPU's name


class Run(Result):
    """A finished run, as `run`, `balance`, `design`, `guide` and `load` return it.

    `folder` is its absolute path, and holds report.html. `manifest` is the content of manifest.json.
    `tables` has a DataFrame for each CSV file, by name. Each table is an attribute too: every run has
    `standings`, `stats`, `by_order` and `by_seat`, and a kind adds its own, such as `ratings`.
    `games` has a row for each game if they were kept, and is None otherwise. `warnings` has what a reader
    of the figures must know. `print` and Jupyter show the main tables and the findings.

        run = ludosim.load("runs/quickstart")
        run.standings[["agent", "win_rate", "win_rate_low", "win_rate_high"]]
    """

    _new_play: NewPlay | None = None

    def __init__(self, folder: Path, manifest: Manifest, tables: dict[str, pd.DataFrame]) -> None:
        self.folder, self._manifest, self.tables = folder, manifest, tables

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables: dict[str, pd.DataFrame] = vars(self).get("tables", {})
        if name not in tables:
            raise AttributeError(f"this run has no table {name!r}; it has {', '.join(tables)}")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """The content of manifest.json."""
        return self._manifest.as_dict()

    @property
    def _faults(self) -> list[str]:
        return result_warnings(_saved_figures(self._manifest, self.tables))

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """What a reader of the figures must know."""
        return (*self._faults, *_config_warnings(self._manifest))

    @cached_property
    def games(self) -> pd.DataFrame | None:
        """With `keep_games`, a row for each game, all read into memory."""
        if not self._manifest.config.get("keep_games"):
            return None
        import pyarrow as pa
        import pyarrow.parquet as pq

        stores = chunk_stores(self.folder, self._manifest)
        paths = [
            store.require_rows(span, RUN_AGAIN)
            for match, store in zip(self._manifest.matches, stores, strict=True)
            for span in store.sizes.spans(match.games)
        ]
        rows: pd.DataFrame = pa.concat_tables(pq.ParquetFile(path).read() for path in paths).to_pandas()
        return rows

    @property
    def _output(self) -> Output:
        return output_of(self._manifest.kind)

    def _own_parts(self) -> Iterator[Part]:
        """The kind's parts, with what the variants are after the title."""
        title, *others = self._output.parts(self.tables)
        yield title
        if not getattr(self._output, "NAMES_ITS_VARIANTS", False):
            yield from variants_in_words(self._manifest, self.tables["stats"])
        yield from others

    def _parts(self) -> Iterator[Part]:
        try:
            parts = list(self._own_parts())
        except InputError as error:  # a later version's folder still has its tables
            yield f"The tables are {listed(self.tables)}, but {error}."
        else:
            yield from parts
        seed, folder = self._manifest.seed, self.folder
        if self._new_play:
            folder, games, seconds, gpu_games = self._new_play
            places = "".join(f", {count:,} on the {name}" for name, count in gpu_games.items())
            yield f"Seed {seed}. Played {games:,} games in {seconds:.1f} s{places}."
        else:
            yield f"Seed {seed}; {counted(self.tables['stats']['games'].sum(), 'game')}."
        yield WhereSaved(f"Written to {folder}; open {folder / REPORT}")

    def _json(self) -> dict[str, Any]:
        folder, games, seconds, gpu_games = self._new_play or NewPlay(self.folder, 0, 0, {})
        rows = {name: table.to_dict("records") for name, table in self.tables.items()}
        work = {"folder": str(folder), "new_games": games, "gpu_games": gpu_games, "seconds": seconds}
        return rows | self.manifest | work | {"warnings": self.warnings}


def _config_warnings(manifest: Manifest) -> Iterator[str]:
    """What whoever wrote the config knows, and a reader of the figures does not."""
    if not manifest.config.get("rotate", True):
        yield from {words for match in manifest.matches for words in seating_warnings(match.seatings)}
    if skipped := manifest.skipped:
        label, why = next(iter(skipped.items()))
        yield (
            f"The sweep skipped {counted(len(skipped), 'combination')} that the rules refuse, "
            f"such as {quoted(label)}: {why.rstrip('.')}."
        )


def _saved_figures(manifest: Manifest, tables: Mapping[str, pd.DataFrame]) -> Iterator[MatchFigures]:
    rows: defaultdict[tuple[str, ...], list[Any]] = defaultdict(list)
    for name in ("stats", "standings", "by_order"):
        for row in tables[name].to_dict("records"):
            rows[name, row["variant"], row["match"]].append(row)
    for match in manifest.matches:
        if match.screening:
            continue
        key = match.variant, match.match
        yield MatchFigures(
            rows["stats", *key][0],
            rows["standings", *key],
            match.max_rolls,
            match.warnings,
            rows["by_order", *key],
            match.precision,
            f"{match.match}, {match.variant}",
        )


def load(folder: PathLike) -> Run:
    """Open the finished run in `folder`, without playing. A table that was edited since is refused.

    For example:

        ludosim.load("runs/quickstart").standings
    """
    with located("folder"):
        path = as_path(folder).absolute()
    manifest = finished_manifest(path)
    tables = read_tables(path, manifest)
    if manifest.format == 1 and (migration := migration_of(manifest.kind)):
        tables = migration.migrated_tables(manifest, tables)
    return Run(path, manifest, tables)
