"""The swept values of an experiment, as columns of its tables. Nothing here imports numba."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, cast

import pandas as pd

from ludosim.agents.option_files import looks_like_a_file
from ludosim.arena.rows import ADJUSTED
from ludosim.plumbing.inputs import folded
from ludosim.report.parts import Table
from ludosim.rules.rules import Rules
from ludosim.runs.config.keys import NUMBER

SWEPT_NUMBER = rf"-?(?!0\d){NUMBER}"  # 007 is a name.
_MOST_WORDS = 5  # More do not fit beside a curve.


def swept_columns(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if "." in name or name == "preset" or name in Rules.model_fields]


def without_in_labels(table: pd.DataFrame, columns: Iterable[str]) -> pd.DataFrame:
    """The table, with the values of these swept columns taken out of its variants' labels."""
    variants = table["variant"]
    for column in columns:
        variants = variants.str.replace(f', {re.escape(column)}=(?:"[^"]*"|.*?)(?=, |$)', "", regex=True)
    return table.assign(variant=variants)


def grouped_by_sweep(table: Table) -> Table:
    """Each swept value has a column of its own after the variant's, and is no part of the variant's label."""
    rows = cast(pd.DataFrame, table.rows)
    swept, groups = swept_columns(rows), dict[str, str]()
    for heading, key in table.groups.items():
        groups |= {heading: key, **{each: each for each in swept if key == "variant"}}
    return table._replace(rows=without_in_labels(rows, swept), groups=groups)


def names_of(label: str) -> set[str]:
    return {label, label.partition(":")[0]}


def labels_named(name: str, labels: Sequence[str]) -> list[str]:
    """A whole label wins, so that `heuristic` leaves `heuristic:capture=0` beside it alone."""
    return [name] if name in labels else [label for label in labels if name in names_of(label)]


def agents_swept_by(column: str, labels: Collection[str]) -> list[str]:
    """The labels of the agents whose option the column is. A rule's column has none."""
    agent = column.rpartition(".")[0]
    names = sorted(name for label in labels for name in names_of(label) if folded(name) == folded(agent))
    return labels_named(agent if agent in names else names[0], list(labels)) if agent and names else []


class Numbers(NamedTuple):
    values: "pd.Series[float]"  # A word among the numbers, such as "off", is NaN.
    pattern: str = ""  # If the numbers come from file names, this is those names with * for the number.


def as_numbers(values: "pd.Series[Any]") -> Numbers | None:
    """The values as numbers, if two or more are numbers or file names that differ only in one."""
    if values.dtype.kind in "iuf":
        return Numbers(values.astype(float))
    if isinstance(dict(Rules()).get(str(values.name)), tuple):  # A list of one face is no number.
        return None
    texts = values.astype(str)
    is_number = texts.str.fullmatch(SWEPT_NUMBER)
    found = Numbers(texts.where(is_number).astype(float)) if is_number.any() else _numbers_in_files(texts)
    if found is None or texts[found.values.isna()].nunique() > _MOST_WORDS:
        return None
    return found if 1 < found.values.nunique() == texts[found.values.notna()].nunique() else None


def _numbers_in_files(names: "pd.Series[str]") -> Numbers | None:
    """The commonest form of name gives the numbers, and any other name counts as a word."""
    forms = names.str.replace(NUMBER, "*", regex=True)
    alike = names[forms == forms[~names.duplicated()].mode()[0]]
    pieces = alike.str.split(f"({NUMBER})", regex=True, expand=True)
    varied = [column for column in pieces if pieces[column].nunique(dropna=False) > 1]
    if len(varied) != 1 or not pieces[varied[0]].str.fullmatch(NUMBER, na=False).all():
        return None
    pattern = "".join("*" if column in varied else pieces[column].iloc[0] for column in pieces)
    numbers = names.map(dict(zip(alike, pieces[varied[0]].astype(float), strict=True))).astype(float)
    return Numbers(numbers, pattern) if looks_like_a_file(pattern) else None


def numeric_sweeps(table: pd.DataFrame) -> list[str]:
    """Agents' options come before rules, and within each a column with more values comes first."""
    found = [name for name in swept_columns(table) if table[name].nunique() > 1 and as_numbers(table[name])]
    return sorted(found, key=lambda name: ("." not in name, -table[name].nunique()))


def best_rate(standings: pd.DataFrame) -> str:
    return ADJUSTED if ADJUSTED in standings else "win_rate"


def has_rivals(standings: pd.DataFrame) -> "pd.Series[bool]":
    return standings.duplicated(["match", "variant"], keep=False)
