"""Design folders in format 1, which ludosim 0.2.0 wrote. Their skill is that of the learned player alone."""

from collections.abc import Mapping
from typing import Any

from ludosim.studies.balance.skill import LEARNED
from ludosim.studies.plan import Tables


def changed_measures(manifest: Mapping[str, Any]) -> str:
    return "how skill is measured"


def migrated_tables(manifest: Mapping[str, Any], tables: Tables) -> Tables:
    return {**tables, "designs": tables["designs"].assign(skill_player=LEARNED)}
