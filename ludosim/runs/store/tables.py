"""The tables of a run folder, as CSV files that its manifest describes."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.storage import text_hash
from ludosim.report.formats import as_csv, column_types, from_csv
from ludosim.runs.store.manifest import MANIFEST, Manifest, StoredTable

RUN_AGAIN = "run the experiment into this folder again, which plays only what is lost"

Tables = Mapping[str, pd.DataFrame]  # by the name of the CSV file


def result_files(folder: Path, manifest: Manifest, tables: Mapping[str, pd.DataFrame]) -> dict[Path, bytes]:
    """The tables, and last the manifest that describes them and calls the run finished."""
    files, described = {}, {}
    for name, table in tables.items():
        files[folder / f"{name}.csv"] = content = as_csv(table).encode()
        described[name] = StoredTable(sha256=text_hash(content), columns=column_types(table))
    finished = manifest.model_copy(update={"finished": True, "tables": described})
    return files | {folder / MANIFEST: finished.as_bytes()}


def read_tables(folder: Path, manifest: Manifest) -> dict[str, pd.DataFrame]:
    tables = {}
    for name, described in manifest.tables.items():
        path = folder / f"{name}.csv"
        content = path.read_bytes() if path.is_file() else b""
        if text_hash(content) != described.sha256:
            raise InputError(f"{path} is missing, damaged or edited; {RUN_AGAIN}")
        tables[name] = from_csv(content, described.columns)
    return tables


def terms_table(terms: Mapping[str, str]) -> pd.DataFrame:
    """The words in which a folder's pages say what its figures count."""
    return pd.DataFrame(terms.items(), columns=["term", "words"])
