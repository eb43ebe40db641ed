"""Balance folders in format 1, which ludosim 0.1.0 and 0.2.0 wrote."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ludosim.runs.store.manifest import Manifest
from ludosim.runs.store.tables import terms_table
from ludosim.stats.intervals import UNDEFINED, Estimate

LEARNED = "expectimax:depth=1"  # 0.2.0 judged skill by this player.
_NOT_KNOWN = "not known yet"
_MODE_FIGURES = (
    *("minutes", "throws", "squares", "first_edge", "largest_edge", "skill"),
    *("choices", "captures", "comebacks", "hopeless_share", "decided_at"),
)
_USUAL_PACE = 5  # 0.1.0 gave a throw and all that follows it so many seconds.
SKILL_MEASURE = "the way of measuring skill"
BY_ONE_PLAYER = (
    f"This folder is from ludosim 0.2.0, which judged skill by {LEARNED} alone. Another player's edge can be "
    "twice as large, and can put the rules in another order. A run into a new folder judges by the best of "
    "several players."
)
_TERMS_OF_0_1_0 = {
    "origin": (
        "This folder is from ludosim 0.1.0, which measured only wins against weak play, and not skill. It "
        "gave every throw the same time, and did not judge whether a mode is fair by itself. A run into a "
        "new folder does, and with few rules it judges skill by the best of several players."
    ),
    "no_hope": "Hope was not measured.",
}
_BY_THE_HEURISTIC = (
    "This folder is from ludosim 0.2.0, which tried only the heuristic, and that player's edge is "
    "not the skill of a mode. A run of few rules into a new folder judges by the best of several players."
)


def changed_measures(manifest: Manifest) -> str | None:
    if not manifest.matches[0].further_counts:  # 0.1.0 counted no squares, and had no simple players.
        return "the way of measuring minutes and skill"
    if any(match.match == LEARNED for match in manifest.matches):
        return SKILL_MEASURE
    # The heuristic of 0.2.0 did not fit itself, and the rules under which it lost were left unjudged.
    return None if manifest.config["agents"] else "the player that surveys many rules"


def migrated_tables(manifest: Manifest, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    terms = terms_table(_terms(manifest, tables))
    if "modes" not in tables:
        tables = _with_modes_and_checks(manifest, tables)
    modes = tables["modes"].replace({"fairness": {"player too weak": _NOT_KNOWN}})
    edges = tables["differences"][tables["differences"]["topic"] == "fairness"]
    return {
        **tables,
        **{name: tables[name].assign(had_contenders=False) for name in ("differences", "interactions")},
        "modes": unfair_only_if_sure(modes, edges["threshold"].max()).assign(skill_player=modes["player"]),
        "terms": terms,
    }


def unfair_only_if_sure(modes: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """0.2.0 called a mode unfair by its estimate, even if its interval held fair values."""
    is_unsure = (modes["fairness"] == "unfair") & ~(modes["largest_edge_low"] > threshold)
    return modes.assign(fairness=modes["fairness"].mask(is_unsure, _NOT_KNOWN))


def _terms(manifest: Manifest, tables: dict[str, pd.DataFrame]) -> dict[str, str]:
    if "modes" not in tables:
        return _TERMS_OF_0_1_0
    if LEARNED in set(tables["modes"]["player"]):
        return {"origin": BY_ONE_PLAYER}
    return {} if manifest.config["agents"] else {"origin": _BY_THE_HEURISTIC}


def _with_modes_and_checks(manifest: Manifest, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """0.1.0 had no table of modes, and no other player checked its changes."""
    pace = manifest.config["pace"] or _USUAL_PACE
    unchecked = {
        name: tables[name].assign(difference_least=math.nan, difference_most=math.nan)
        for name in ("differences", "interactions")
    }
    return {
        **tables,
        **unchecked,
        "modes": pd.DataFrame(_modes(tables["measures"], pace)),
        "cross_checks": tables["differences"].head(0),
    }


def _modes(measures: pd.DataFrame, pace: float) -> Iterator[dict[str, Any]]:
    for (variant, player, rules), own in measures.groupby(["variant", "player", "rules"], sort=False):
        measured = {
            row["measure"]: Estimate(row["value"], row["value_low"], row["value_high"])
            for row in own.to_dict("records")
        }
        mode = {"variant": variant, "player": player, "rules": rules, "fairness": _NOT_KNOWN}
        for name in _MODE_FIGURES:
            mode |= measured.get("order_1_edge" if name == "first_edge" else name, UNDEFINED).named(name)
        yield mode | {"throw_seconds": pace, "choice_seconds": 0, "square_seconds": 0}
