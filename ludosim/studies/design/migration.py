"""Design folders in format 1, which ludosim 0.2.0 wrote. It judged skill by the learned player alone."""

import pandas as pd

from ludosim.runs.store.manifest import Manifest
from ludosim.runs.store.tables import terms_table
from ludosim.studies.balance.migration import BY_ONE_PLAYER, LEARNED, SKILL_MEASURE, unfair_only_if_sure

_FAIR_WITHIN = 0.01


def changed_measures(manifest: Manifest) -> str:
    return SKILL_MEASURE


def migrated_tables(manifest: Manifest, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    designs = unfair_only_if_sure(tables["designs"], _FAIR_WITHIN).assign(skill_player=LEARNED)
    terms = {"origin": BY_ONE_PLAYER, "skill_player": "No other player was tried."}
    return {**tables, "designs": designs, "terms": terms_table(terms)}
