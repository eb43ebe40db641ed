"""Finding the parts of a kind of study by its name, without importing the code that plays."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

import pandas as pd

from ludosim.plumbing.errors import InputError
from ludosim.report.parts import Part
from ludosim.runs.store.manifest import Manifest
from ludosim.runs.store.tables import Tables

_STUDIES = Path(__file__).parents[1] / "studies"


class Output(Protocol):
    """A kind's output.py. A folder must show without numba, so it imports nothing that plays.

    It may also have `write_files(run)`, which writes more files beside report.html.
    """

    def parts(self, tables: Tables) -> Iterable[Part]:
        """What the terminal, Jupyter and report.html show. The first part is the title, as a Heading."""


def output_of(kind: str) -> Output:
    if kind not in {path.parent.name for path in _STUDIES.glob("*/output.py")}:
        raise InputError(f"this ludosim has no report for the kind {kind!r}; upgrade it")
    return cast(Output, import_module(f"ludosim.studies.{kind}.output"))


class Migration(Protocol):
    """A kind's migration.py, which knows its run folders of format 1.

    A folder must open without numba, so a migration spells out what the old releases stored, and imports
    nothing that plays.
    """

    def migrated_tables(self, manifest: Manifest, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
        """The stored tables, as this version reads them."""

    def changed_measures(self, manifest: Manifest) -> str | None:
        """What is now measured otherwise, if anything is, in words that fit "... has changed since".

        Such a folder opens and reports, but neither resumes nor reproduces.
        """


def migration_of(kind: str) -> Migration | None:
    if kind not in {path.parent.name for path in _STUDIES.glob("*/migration.py")}:
        return None
    return cast(Migration, import_module(f"ludosim.studies.{kind}.migration"))
