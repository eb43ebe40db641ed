"""Rules as they are stored, hashed and sent, in a form that a new field leaves unchanged."""

from typing import Any

from ludosim.rules.rules import Rules

# Those of ludosim 0.1.0, in its order. Users' checksums depend on this list, so it never changes.
_FIRST_FIELDS = (
    "board",
    "players",
    "seating",
    "pieces",
    "pieces_to_win",
    "start_out",
    "first_player",
    "dice",
    "combine_dice",
    "entry",
    "must_enter",
    "six_rolls_again",
    "six_counts_seven",
    "three_sixes",
    "capture_rolls_again",
    "home_rolls_again",
    "doubles_roll_again",
    "capture_bonus",
    "home_bonus",
    "safe_starts",
    "safe_stars",
    "pairs",
    "captures_per_landing",
    "captured_to",
    "capture_to_unlock",
    "finish",
    "home_square",
    "play_on",
    "ranking",
    "teams",
    "partner_moves",
    "turn_seconds",
)


def stored_fields(rules: Rules) -> dict[str, Any]:
    """The first release's fields, then by name any later one that is off its default."""
    changed = rules.model_dump(exclude_defaults=True)
    later = sorted(name for name in changed if name not in _FIRST_FIELDS)
    return {name: getattr(rules, name) for name in (*_FIRST_FIELDS, *later)}
