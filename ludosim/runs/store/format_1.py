"""Run folders of format 1: what would be played or measured otherwise now."""

import re
from collections.abc import Mapping
from typing import Any

from ludosim.agents.self_play.recipe import recipe_for, rules_of_race
from ludosim.rules.idle import idle_fields
from ludosim.rules.rules import Rules, changes_between
from ludosim.rules.sides import Sides
from ludosim.runs.kinds import migration_of
from ludosim.runs.store.manifest import Manifest, StoredMatch

# Format 1 stored these 32 rule fields always, and any other only where it was used.
_FIELDS_ALWAYS_STORED = 32
_VALUES_THAT_SAW_ENTERING = {
    "board": ("mini", "german"),
    "pairs": ("shielded",),
    "finish": ("bounce",),
    "home_square": ("goal",),
    "ranking": ("points",),
}
_WEIGHS_RISK = re.compile(r"(heuristic|rollout|habits|thumb)@|[^:]*\.toml\b", re.IGNORECASE)


def changed_play(match: StoredMatch) -> str | None:
    """What has changed in the play of the match's agents, without their identities showing it."""
    for label, identity in match.agents.items():
        if _WEIGHS_RISK.match(identity) and _missed_entering(match.rules):
            return f"how {label} judges an unsafe start square"
        if "(evaluator learned from" in identity and _sets_an_idle_field(Rules(**match.rules)):
            return f"how {label} learns rules in which a field has no effect"
    return None


def _missed_entering(rules: Mapping[str, Any]) -> bool:
    """Whether the features of a move missed a rival that could capture by entering."""
    saw_entering = len(rules) > _FIELDS_ALWAYS_STORED or any(
        rules[field] in values for field, values in _VALUES_THAT_SAW_ENTERING.items()
    )
    return not (rules["safe_starts"] or saw_entering)


def _sets_an_idle_field(rules: Rules) -> bool:
    """Format 1 learned every field that was set, even one that changes no game."""
    if changes_between(Rules(), rules).keys() & set(idle_fields(rules)):
        return True
    races = range(Sides.of(rules).races)
    return any(
        recipe_for(rules, placed, 1, version=2).rules != rules_of_race(rules, placed) for placed in races
    )


def why_not_playable(manifest: Manifest, only: StoredMatch | None = None) -> str | None:
    """Why this version cannot repeat the folder's results, or `only` the games of one match."""
    if manifest.format != 1:
        return None
    migration = migration_of(manifest.kind)
    measures = migration.changed_measures(manifest) if migration and not only else None
    changed = measures or next(filter(None, map(changed_play, [only] if only else manifest.matches)), None)
    return changed and f"ludosim {manifest.versions.ludosim} made it, and {changed} has changed since"
