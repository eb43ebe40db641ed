"""The tables that a run of any kind has: standings, stats, by_order and by_seat."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ludosim.arena.result import MatchResult
from ludosim.report.wording import Row
from ludosim.rules.rules import spelled
from ludosim.runs.config.keys import Config
from ludosim.runs.config.variants import swept_values
from ludosim.runs.kind import kind_of
from ludosim.runs.plan import Key
from ludosim.runs.store.tables import Tables
from ludosim.runs.sweep.columns import SWEPT_NUMBER


def finite_tables(tables: Tables) -> Tables:
    """JSON has no infinity, so a bound that does not exist is left empty."""
    return {name: table.replace([math.inf, -math.inf], math.nan) for name, table in tables.items()}


def folder_tables(results: Mapping[Key, MatchResult], config: Config) -> Tables:
    """The kind's own tables, and then the common ones."""
    kind = kind_of(config)
    tables = {**kind.tables(results, config), **tidy_tables(results)}
    return with_swept_columns(tables, config) if kind.has_swept_columns else tables


def tidy_tables(results: Mapping[Key, MatchResult]) -> Tables:
    """Every match's tables, stacked. They hold no timings, so equal runs give equal tables."""
    stacks: dict[str, list[Row]] = {}
    for key, result in results.items():
        for name, rows in result._rows.items():
            stacks.setdefault(name, []).extend(key._asdict() | row for row in rows)
    tables = {name: pd.DataFrame(rows) for name, rows in stacks.items()}
    if "shared_first" in (stats := tables["stats"]):  # a variant without a limit on turns has none
        stats["shared_first"] = stats["shared_first"].fillna(0).astype("int64")
    if "start" in stats:  # a line-up may have the usual one
        stats["start"] = stats["start"].fillna("")
    return tables


def with_swept_columns(tables: Tables, config: Config) -> Tables:
    """The swept values come last, each under its key in the sweep."""
    if not config.sweep:
        return tables
    columns = {key: _typed(by_variant) for key, by_variant in swept_values(config).items()}
    return {
        name: table.assign(**{key: table["variant"].map(values) for key, values in columns.items()})
        for name, table in tables.items()
    }


def _typed(by_variant: dict[str, Any]) -> "pd.Series[Any]":
    """The values are numbers or flags if all of them are, and otherwise text as it would be typed."""
    texts = pd.Series(
        {label: each if isinstance(each, str) else spelled(each) for label, each in by_variant.items()}
    )
    if all(isinstance(each, tuple) for each in by_variant.values()):  # a list of one face is no number
        return texts
    if texts.isin(["true", "false"]).all():
        return texts == "true"
    if not texts.str.fullmatch(SWEPT_NUMBER).all():
        return texts
    numbers = pd.to_numeric(texts)
    return numbers if numbers.dtype.kind in "if" and numbers.nunique() == texts.nunique() else texts
