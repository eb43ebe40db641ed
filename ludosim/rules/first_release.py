"""The rules of ludosim 0.1.0. Users' files and checksums depend on these lists, so they never change."""

from collections.abc import Mapping
from typing import Any

FIRST_PRESETS = ("classic", "playgridia", "playgridia-quick", "parchis")
FIRST_FIELDS = (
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
# Of the fields that have gained values since.
_FIRST_VALUES = {
    "board": ("ludo", "parchis"),
    "pairs": ("exposed", "protected", "walls", "blockades", "barriers"),
    "finish": ("exact", "any"),
    "home_square": ("centre", "lane_end"),
    "ranking": ("distance", "score"),
}


def is_of_first_release(fields: Mapping[str, Any], defaults: Mapping[str, Any]) -> bool:
    """Whether these rules use nothing that was added later."""
    later_fields_unused = all(fields[name] == defaults[name] for name in fields.keys() - FIRST_FIELDS)
    return later_fields_unused and all(fields[name] in values for name, values in _FIRST_VALUES.items())
