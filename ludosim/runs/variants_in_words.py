"""What the variants of a run are, since their labels need not say."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from ludosim.report.parts import Findings
from ludosim.report.wording import counted, listed
from ludosim.rules.in_words import game_in_words
from ludosim.rules.rules import Rules, spelled
from ludosim.runs.store.manifest import Manifest
from ludosim.runs.sweep.columns import swept_columns, without_in_labels

_MOST_VARIANTS, _MOST_VALUES = 40, 8


def variants_in_words(manifest: Manifest, stats: pd.DataFrame) -> Iterator[Findings]:
    """Describe each variant apart from what is swept, and then the sweep."""
    if not (manifest.config.get("variants") or manifest.config.get("sweep")):
        return
    # A preset changes the whole game, so each has a line of its own.
    swept = [column for column in swept_columns(stats) if column != "preset"]
    named = stats.assign(name=without_in_labels(stats, swept)["variant"]).drop_duplicates("name")
    lines, rules = [], {match.variant: match.rules for match in manifest.matches}
    for row in named.head(_MOST_VARIANTS).to_dict("records"):
        left_to_the_sweep = [column for column in swept if f", {column}=" in row["variant"]]
        game = game_in_words(Rules(**rules[row["variant"]]), leaving_out=left_to_the_sweep)
        options = _agents_options(manifest.config, row["name"].partition(", preset=")[0])
        lines.append(f"{row['name']}: {game}{f', with {listed(options)}' if options else ''}.")
    if left := len(named) - len(lines):
        lines.append(f"manifest.json has the rules of {counted(left, 'more variant')}.")
    for column in swept:
        values = stats[column][stats["variant"].str.contains(f", {column}=", regex=False)]
        if len(values):
            where = "" if len(values) == len(stats) else " that does not set it"
            lines.append(f"In each variant{where}, the sweep sets {column} to {_values(values)}.")
    yield Findings("The variants", lines)


def _agents_options(config: Mapping[str, Any], name: str) -> list[str]:
    """A config may hold an agent's option under a dotted key, or in a table of its own."""
    (changes,) = pd.json_normalize([(config.get("variants") or {}).get(name, {})]).to_dict("records") or [{}]
    return [f"{key}={_as_typed(value)}" for key, value in changes.items() if "." in str(key)]


def _values(column: "pd.Series[Any]") -> str:
    values = list(map(_as_typed, column.unique().tolist()))
    if len(values) > _MOST_VALUES:
        return f"{len(values):,} values, from {values[0]} to {values[-1]}"
    return listed(values)


def _as_typed(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return value if isinstance(value, str) else spelled(value)
