"""Results as JSON and CSV."""

import csv
import json
import math
from collections.abc import Mapping
from io import BytesIO
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:  # a match on the command line is over sooner than pandas is imported
    import pandas as pd

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")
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
    guarded = table.map(
        lambda cell: f"'{cell}" if isinstance(cell, str) and cell.startswith(_STARTS_A_FORMULA) else cell
    )
    has_cr = any(isinstance(cell, str) and "\r" in cell for cell in table.to_numpy().flat)
    quoting: Literal[0, 1] = csv.QUOTE_ALL if has_cr else csv.QUOTE_MINIMAL  # csv may leave a CR unquoted
    return guarded.to_csv(index=False, lineterminator="\n", float_format="%.12g", quoting=quoting)


def column_types(table: "pd.DataFrame") -> dict[str, str]:
    """What `from_csv` needs to know, since a label may look like a number or a missing value."""
    return {
        name: _TYPE_NAMES.get(dtype.kind, "str")
        for name, dtype in zip(table.columns, table.dtypes, strict=True)
    }


def from_csv(content: bytes, types: Mapping[str, str]) -> "pd.DataFrame":
    """The table that `as_csv` was given."""
    import pandas as pd

    texts = [name for name, kind in types.items() if kind == "str"]
    table = pd.read_csv(
        BytesIO(content),
        dtype=dict(types),
        keep_default_na=False,
        na_values={name: [""] for name in types if name not in texts},
    )
    for name in texts:
        table[name] = table[name].str.removeprefix("'")
    return table
