"""Balance folders in format 1, which ludosim 0.1.0 and 0.2.0 wrote."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from ludosim.stats.intervals import UNDEFINED, Estimate
from ludosim.studies.balance.clock import Clock
from ludosim.studies.balance.modes import FIGURES, HEADINGS
from ludosim.studies.balance.skill import LEARNED
from ludosim.studies.balance.wording import Verdict
from ludosim.studies.plan import Tables

_USUAL_PACE = 5  # the seconds that 0.1.0 gave a throw and all that follows it


def changed_measures(manifest: Mapping[str, Any]) -> str | None:
    first = manifest["matches"][0]
    if "further_counts" not in first:  # 0.1.0 counted no squares, and had no simple players
        return "how minutes and skill are measured"
    if first["match"] == LEARNED:
        return "how skill is measured"
    # The heuristic of 0.2.0 did not fit itself, and the rules under which it lost were left unjudged.
    return None if manifest["config"]["agents"] else "the player of a study of many rules"


def migrated_tables(manifest: Mapping[str, Any], tables: Tables) -> Tables:
    if "modes" not in tables:
        tables = _with_modes_and_checks(manifest, tables)
    modes = tables["modes"].replace({"fairness": {Verdict.TOO_WEAK.value: Verdict.NOT_KNOWN.value}})
    return {**tables, "modes": modes.assign(skill_player=modes["player"])}  # it had no contenders


def _with_modes_and_checks(manifest: Mapping[str, Any], tables: Tables) -> Tables:
    """0.1.0 had no table of modes, and no other player checked its changes."""
    clock = Clock(manifest["config"]["pace"] or _USUAL_PACE, 0, 0)
    unchecked = {
        name: tables[name].assign(difference_least=math.nan, difference_most=math.nan)
        for name in ("differences", "interactions")
    }
    return {
        **tables,
        **unchecked,
        "modes": pd.DataFrame(_modes(tables["measures"], clock)),
        "cross_checks": tables["differences"].head(0),
    }


def _modes(measures: pd.DataFrame, clock: Clock) -> Iterator[dict[str, Any]]:
    for (variant, player, rules), own in measures.groupby(["variant", "player", "rules"], sort=False):
        measured = {
            row["measure"]: Estimate(row["value"], row["value_low"], row["value_high"])
            for row in own.to_dict("records")
        }
        mode = {"variant": variant, "player": player, "rules": rules, "fairness": Verdict.NOT_KNOWN.value}
        for name in HEADINGS:
            mode |= measured.get(FIGURES[name], UNDEFINED).named(name)
        yield mode | clock._asdict()
