"""The swept values of an experiment, as columns of its tables."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import pandas as pd

from ludosim.agents.option_files import looks_like_a_file
from ludosim.plumbing.inputs import folded
from ludosim.rules.rules import Rules, spelled
from ludosim.runs.config.agent_options import labels_named, names_of
from ludosim.runs.config.experiment import Config
from ludosim.runs.config.patterns import NUMBER
from ludosim.runs.config.variants import swept_values
from ludosim.runs.plan import Tables


def with_swept_columns(tables: Tables, config: Config) -> Tables:
    """They come last, each under its key in the sweep."""
    columns = {key: _typed(by_variant) for key, by_variant in swept_values(config).items()}
    return {
        name: table.assign(**{key: table["variant"].map(values) for key, values in columns.items()})
        for name, table in tables.items()
    }


def _typed(by_variant: dict[str, Any]) -> "pd.Series[Any]":
    """Numbers or flags if all are, and otherwise text as it would be typed."""
    texts = pd.Series(
        {label: each if isinstance(each, str) else spelled(each) for label, each in by_variant.items()}
    )
    if all(isinstance(each, tuple) for each in by_variant.values()):  # a list of one face is no number
        return texts
    if texts.isin(["true", "false"]).all():
        return texts == "true"
    if not texts.str.fullmatch(rf"-?(?!0\d){NUMBER}").all():  # 007 is a name
        return texts
    numbers = pd.to_numeric(texts)
    return numbers if numbers.dtype.kind in "if" and numbers.nunique() == texts.nunique() else texts


def swept_columns(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if "." in name or name == "preset" or name in Rules.model_fields]


def without_in_labels(table: pd.DataFrame, columns: Iterable[str]) -> pd.DataFrame:
    """Its variants no longer name the values of these swept columns."""
    variants = table["variant"]
    for column in columns:
        variants = variants.str.replace(f", {re.escape(column)}=.*?(?=, |$)", "", regex=True)
    return table.assign(variant=variants)


def agents_swept_by(column: str, labels: Collection[str]) -> list[str]:
    """The labels whose option it is. A rule has none."""
    agent = column.rpartition(".")[0]
    names = sorted(name for label in labels for name in names_of(label) if folded(name) == folded(agent))
    return labels_named(agent if agent in names else names[0], list(labels)) if agent and names else []


def as_numbers(values: "pd.Series[Any]") -> "tuple[pd.Series[float], str] | None":
    """Its numbers, or those in file names that differ in nothing else; and the pattern of such names."""
    if values.dtype.kind in "iuf":
        return values.astype(float), ""
    pieces = values.astype(str).str.split(f"({NUMBER})", regex=True, expand=True)
    varied = [column for column in pieces if pieces[column].nunique(dropna=False) > 1]
    if len(varied) != 1 or not pieces[varied[0]].str.fullmatch(NUMBER, na=False).all():
        return None
    pattern = "".join("*" if column in varied else pieces[column].iloc[0] for column in pieces)
    return (pieces[varied[0]].astype(float), pattern) if looks_like_a_file(pattern) else None


def numeric_sweeps(table: pd.DataFrame) -> list[str]:
    """Agents' options come before rules, and then those with more values."""
    found = [name for name in swept_columns(table) if table[name].nunique() > 1 and as_numbers(table[name])]
    return sorted(found, key=lambda name: ("." not in name, -table[name].nunique()))
