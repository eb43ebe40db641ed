"""Run folders of format 1: what would be played or measured otherwise now."""

import re
from collections.abc import Mapping
from typing import Any

from ludosim.studies.kinds import KINDS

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


def changed_play(match: Mapping[str, Any]) -> str | None:
    """Under some rules, the features of a move missed a rival that could capture by entering."""
    rules = match["rules"]
    saw_entering = len(rules) > _FIELDS_ALWAYS_STORED or any(
        rules[field] in values for field, values in _VALUES_THAT_SAW_ENTERING.items()
    )
    if rules["safe_starts"] or saw_entering:
        return None
    changed = (label for label, identity in match["agents"].items() if _WEIGHS_RISK.match(identity))
    return next((f"how {label} judges an unsafe start square" for label in changed), None)


def what_has_changed(manifest: Mapping[str, Any]) -> str | None:
    """In a few words, such as "how skill is measured"."""
    kind = KINDS.get(manifest["kind"])
    measures = kind.changed_measures(manifest) if kind and kind.changed_measures else None
    return measures or next(filter(None, map(changed_play, manifest["matches"])), None)
