"""The sentences of a balance or design page that depend on how its folder was measured."""

from ludosim.report.parts import Findings
from ludosim.runs.plan import Tables

_TERMS = {
    "origin": "",
    "skill_player": "It did best of the few built-in players that were tried.",
    "no_hope": "Hope was not measured: that takes the learned player, as with few rules or --confirm.",
}


def terms_in(tables: Tables) -> dict[str, str]:
    """A migration gives a folder the words that are true of it, in place of today's."""
    return _TERMS | (dict(tables["terms"].to_numpy()) if "terms" in tables else {})


def origin_findings(tables: Tables) -> list[Findings]:
    """What a reader must know before any figure."""
    origin = terms_in(tables)["origin"]
    return [Findings("What was measured", [origin])] if origin else []
