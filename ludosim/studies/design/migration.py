"""Design folders in format 1, which ludosim 0.2.0 wrote. Their skill is that of the learned player alone."""

from ludosim.runs.common_tables import terms_table
from ludosim.runs.plan import Tables
from ludosim.runs.store.manifest import Manifest
from ludosim.studies.balance.migration import BY_ONE_PLAYER, SKILL_MEASURE, unfair_only_if_sure
from ludosim.studies.balance.skill import LEARNED
from ludosim.studies.design.tables import FAIR_WITHIN


def changed_measures(manifest: Manifest) -> str:
    return SKILL_MEASURE


def migrated_tables(manifest: Manifest, tables: Tables) -> Tables:
    designs = unfair_only_if_sure(tables["designs"], FAIR_WITHIN).assign(skill_player=LEARNED)
    terms = {"origin": BY_ONE_PLAYER, "skill_player": "No other player was tried."}
    return {**tables, "designs": designs, "terms": terms_table(terms)}
