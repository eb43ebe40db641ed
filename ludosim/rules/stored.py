"""Rules as they are stored, hashed and sent, in a form that a new field leaves unchanged."""

from typing import Any

from ludosim.rules.first_release import FIRST_FIELDS
from ludosim.rules.rules import Rules


def stored_fields(rules: Rules) -> dict[str, Any]:
    """The first release's fields, then by name any later one that is off its default."""
    changed = rules.model_dump(exclude_defaults=True)
    later = sorted(name for name in changed if name not in FIRST_FIELDS)
    return {name: getattr(rules, name) for name in (*FIRST_FIELDS, *later)}
