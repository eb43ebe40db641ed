"""Results as JSON and CSV."""

import csv
import json
import math
import re
from collections.abc import Iterable, Mapping
from io import BytesIO
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:  # a match on the command line is over sooner than pandas is imported
    import pandas as pd

# A spreadsheet that splits at semicolons or tabs heeds no quote after a comma, so it may begin a cell
# inside a label.
_SEPARATOR = r"[;\t\r\n]"
_CELL_START = rf"(?:^|(?<={_SEPARATOR}))"
_NEEDS_GUARD = re.compile(rf"""{_CELL_START}(?=[ "]*[=+\-@]|['\t\r])""")
# These find the guards to remove, by a column's type. A `str` may come from ludosim 0.1.0, which guarded
# only the start of a cell, so an apostrophe further in is the label's own.
_GUARDS = {"str": re.compile("^'"), "str with separators": re.compile(f"{_CELL_START}'")}
_TYPE_NAMES = {"i": "int64", "f": "float64", "b": "bool"}


def as_json(data: object) -> str:
    return json.dumps(_with_nulls(data), indent=2, allow_nan=False)


def _with_nulls(data: object) -> object:
    if isinstance(data, Mapping):
        return {key: _with_nulls(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return list(map(_with_nulls, data))
    return None if isinstance(data, float) and math.isnan(data) else data


def as_csv(table: "pd.DataFrame") -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it, as does an apostrophe.

    Twelve digits hide the last bits, in which two versions of a library may differ.
    """
    guarded = table.map(lambda cell: _NEEDS_GUARD.sub("'", cell) if isinstance(cell, str) else cell)
    # By itself, csv does not quote a semicolon or a tab, and may not quote a CR.
    quoting: Literal[0, 1] = csv.QUOTE_ALL if _has_separators(table.to_numpy().flat) else csv.QUOTE_MINIMAL
    return guarded.to_csv(index=False, lineterminator="\n", float_format="%.12g", quoting=quoting)


def column_types(table: "pd.DataFrame") -> dict[str, str]:
    """Name each column's type for `from_csv`, since a label may look like a number or a missing value."""
    return {name: _type_name(table[name]) for name in table.columns}


def _type_name(column: "pd.Series[Any]") -> str:
    if column.dtype.kind in _TYPE_NAMES:
        return _TYPE_NAMES[column.dtype.kind]
    return "str with separators" if _has_separators(column) else "str"


def _has_separators(cells: Iterable[object]) -> bool:
    return any(isinstance(cell, str) and re.search(_SEPARATOR, cell) for cell in cells)


def from_csv(content: bytes, types: Mapping[str, str]) -> "pd.DataFrame":
    """Read back the table that `as_csv` was given."""
    import pandas as pd

    guards = {name: _GUARDS[kind] for name, kind in types.items() if kind in _GUARDS}
    table = pd.read_csv(
        BytesIO(content),
        dtype={**types, **dict.fromkeys(guards, "str")},
        keep_default_na=False,
        na_values={name: [""] for name in types if name not in guards},
    )
    for name, guard in guards.items():
        table[name] = table[name].str.replace(guard, "", regex=True)
    return table
