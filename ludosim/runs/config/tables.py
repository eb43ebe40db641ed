"""Options as a table of plain values, as a config's file and a manifest hold them, and back."""

import os
from collections.abc import Mapping
from dataclasses import MISSING
from pathlib import Path
from typing import Any, TypeVar

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, with_known_keys
from ludosim.plumbing.options import Options, declared, spelling_options

MAX_DEPTH = 8  # of tables and lists within each other; a config needs five
WHERE_TO_PLAY = ("jobs", "device", "out", "scheduler")  # These belong to one call, and are no keys.

_Options = TypeVar("_Options", bound=Options)


def names_by_key(options: type[Options]) -> dict[str, str]:
    own = declared(options).items()
    return {each.option.key or name: name for name, each in own if name not in WHERE_TO_PLAY}


def from_table(options: type[_Options], table: object) -> _Options:
    """The keys may be spelled in any letter case, and with hyphens."""
    if not isinstance(table, Mapping):
        raise InputError(f"must be a table, not {table!r}")
    names = names_by_key(options)
    given = with_known_keys("field", table, names)
    for key, name in names.items():
        if key not in given and declared(options)[name].default is MISSING:
            raise InputError(f"{key} is missing; add it")
    with spelling_options({names[folded(typed)]: typed for typed in table}):
        return options(**{names[key]: value for key, value in given.items()})


def as_table(options: Options) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, name in names_by_key(type(options)).items():
        with located(name):
            table[key] = plain(getattr(options, name))
    return table


def plain(value: object, depth: int = MAX_DEPTH) -> Any:
    """Text, numbers, lists and dicts, from what a caller in Python may give in their place."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Options):
        return as_table(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers have it.
        return plain(value.tolist(), depth)
    if isinstance(value, os.PathLike):
        path = Path(value).expanduser()
        return str(path) if path.suffix else os.path.join(os.curdir, path)  # "fast" would be the built-in
    if not isinstance(value, Mapping | list | tuple | range):
        raise InputError(
            f"a run folder cannot keep a {type(value).__name__} object, so the run could be neither resumed "
            "nor reproduced; give text, numbers, paths, lists and dicts. Put a bot in a .py file and give "
            "its path, or play the object with ludosim.match, or with ludosim.tournament and no `out`"
        )
    if not depth:
        raise InputError(f"lists or tables are nested deeper than the limit of {MAX_DEPTH}")
    if not isinstance(value, Mapping):
        return [plain(each, depth - 1) for each in value]
    table = {}
    for key, each in value.items():
        with located(key):
            table[str(key)] = plain(each, depth - 1)
    return table
