"""Finding a kind of study by its name, which is that of its folder in studies/.

Each module of the folder is imported only when it is needed, so `--help` and `load` import nothing that
plays. docs/contributing/add-a-kind-of-study.md says what each module holds.
"""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Protocol, cast

import ludosim.studies
from ludosim.plumbing.errors import InputError
from ludosim.report.parts import Part
from ludosim.runs.config.keys import Config
from ludosim.runs.config.tables import names_by_key

if TYPE_CHECKING:
    import pandas as pd

    from ludosim.runs.store.manifest import Manifest
    from ludosim.runs.store.tables import Tables


class Output(Protocol):
    """A kind's output.py. It may also have `write_files(run)`, which writes more files beside report.html.

    A config's variants are listed after the title, unless the module sets `NAMES_ITS_VARIANTS`.
    """

    def parts(self, tables: "Tables") -> Iterable[Part]:
        """What the terminal, Jupyter and report.html show. The first part is the title, as a Heading."""


class Migration(Protocol):
    """A kind's migration.py, which knows its run folders of format 1."""

    def migrated_tables(self, manifest: "Manifest", tables: "Tables") -> "dict[str, pd.DataFrame]":
        """The stored tables, as this version reads them."""

    def changed_measures(self, manifest: "Manifest") -> str | None:
        """What is now measured otherwise, if anything is, in words that fit "... has changed since".

        Such a folder opens and reports, but neither resumes nor reproduces.
        """


@cache
def kind_names() -> tuple[str, ...]:
    return tuple(each.name for each in pkgutil.iter_modules(ludosim.studies.__path__) if each.ispkg)


def module_of(kind: str, module: str) -> ModuleType:
    if kind not in kind_names():
        raise InputError(f"this ludosim has no report for the kind {kind!r}; upgrade it")
    return import_module(f"ludosim.studies.{kind}.{module}")


def options_of(kind: str) -> type[Config]:
    """The class in the kind's options.py that names it as its `kind`."""
    things = vars(module_of(kind, "options")).values()
    return next(each for each in things if isinstance(each, type) and getattr(each, "kind", None) == kind)


def output_of(kind: str) -> Output:
    return cast(Output, module_of(kind, "output"))


def migration_of(kind: str) -> Migration | None:
    has_one = kind in kind_names() and find_spec(f"ludosim.studies.{kind}.migration")
    return cast(Migration, module_of(kind, "migration")) if has_one else None


def all_keys() -> list[str]:
    """The keys that a config of some kind may have."""
    own = (key for kind in kind_names() for key in names_by_key(options_of(kind)))
    return list(dict.fromkeys(["format", "kind", *own]))
