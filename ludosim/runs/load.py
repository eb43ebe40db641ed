"""Opening a run folder."""

import os
from functools import cached_property
from pathlib import Path

import pandas as pd

from ludosim.errors import InputError
from ludosim.report.formats import from_csv
from ludosim.runs.store.chunks import Grid
from ludosim.runs.store.manifest import Manifest, chunk_stores, read_manifest
from ludosim.storage import text_hash

_MEND = "run the experiment into this folder again, which plays only what is lost"


class Run:
    """A finished run. Each of its `tables` is an attribute too, such as `standings` and `stats`."""

    def __init__(self, folder: Path, manifest: Manifest, tables: dict[str, pd.DataFrame]) -> None:
        self.folder, self.manifest, self.tables = folder, manifest, tables

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables: dict[str, pd.DataFrame] = vars(self).get("tables", {})
        if name not in tables:
            raise AttributeError(f"this run has no table {name!r}; it has {', '.join(tables)}")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    @cached_property
    def games(self) -> pd.DataFrame | None:
        """With `keep_games`, a row for each game, all read into memory."""
        if not self.manifest["config"]["keep_games"]:
            return None
        import pyarrow as pa
        import pyarrow.parquet as pq

        table = pa.concat_tables(pq.ParquetFile(path).read() for path in self._row_files())
        rows: pd.DataFrame = table.to_pandas()
        return rows

    def _row_files(self) -> list[Path]:
        paths = []
        for match, store in zip(
            self.manifest["matches"], chunk_stores(self.folder, self.manifest), strict=True
        ):
            for span in Grid(*match["chunk_games"]).spans(match["games"]):
                saved = store.read(span)
                if not saved or not store.has_rows(span, saved):
                    faulty = store.rows_path(span) if saved else store.tally_path(span)
                    raise InputError(f"{faulty} is missing or damaged; {_MEND}")
                paths.append(store.find_rows(span))
        return paths

    def __repr__(self) -> str:
        games, tables = self.tables["stats"]["games"].sum(), ", ".join(self.tables)
        return f"<Run {self.folder}: {games:,} games, seed {self.manifest['seed']}; tables {tables}>"

    def _repr_html_(self) -> str:
        from ludosim.runs.report_page import summary_html

        return summary_html(self.manifest, self.tables)


def load(folder: str | os.PathLike[str]) -> Run:
    """Open a folder that `ludosim run` wrote: `load("runs/quickstart").standings` is a DataFrame."""
    path = Path(folder).expanduser().absolute()
    manifest = finished_manifest(path)
    tables = {}
    for name, described in manifest["tables"].items():
        file = path / f"{name}.csv"
        content = file.read_bytes() if file.is_file() else b""
        if text_hash(content) != described["sha256"]:
            raise InputError(f"{file} is missing, damaged or edited; {_MEND}")
        tables[name] = from_csv(content, described["columns"])
    return Run(path, manifest, tables)


def finished_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if not manifest["finished"]:
        raise InputError(
            f"the run in {folder} is unfinished; give the command that began it again to finish it"
        )
    return manifest
