"""Named sets of rules, each as its changes to classic."""

from typing import Any, NamedTuple


class Preset(NamedTuple):
    summary: str
    changes: dict[str, Any]


_PLAYGRIDIA = {
    "pairs": "protected",
    "captures_per_landing": "one",
    "play_on": False,
    "ranking": "score",
    "partner_moves": False,
}

PRESETS = {
    "classic": Preset("Ludo as most people play it: a 6 to enter, safe stars, play on for all places.", {}),
    "playgridia": Preset(
        "The Ludo board of the Playgridia site: pairs are safe, the first home wins.", _PLAYGRIDIA
    ),
    "playgridia-quick": Preset(
        "Playgridia's quick mode: one piece starts out and two pieces home win.",
        _PLAYGRIDIA | {"start_out": 1, "pieces_to_win": 2},
    ),
    "parchis": Preset(
        "The usual Spanish game: a 5 to enter, barriers, bonus moves of 20 and 10.",
        {
            "board": "parchis",
            "entry": (5,),
            "must_enter": True,
            "six_counts_seven": True,
            "three_sixes": "send_back",
            "capture_rolls_again": False,
            "home_rolls_again": False,
            "capture_bonus": 20,
            "home_bonus": 10,
            "pairs": "barriers",
            "captures_per_landing": "one",
            "play_on": False,
        },
    ),
}
