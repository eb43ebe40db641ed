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
_DANISH = {
    "entry_tries": 3,
    "three_sixes": "off",
    "capture_rolls_again": False,
    "home_rolls_again": False,
    "starts_protect": "owner",
    "pairs": "shielded",
    "repel": True,
    "jumps": (4, 11),
    "finish": "bounce",
    "play_on": False,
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
    "danish": Preset(
        "Ludo as played in Denmark: three tries to enter, jumps, repulses and a bounce.", _DANISH
    ),
    "ludopy": Preset(
        "The Danish game as the package ludopy plays it: one try, and seat 0 begins.",
        _DANISH | {"entry_tries": 1, "first_player": "host"},
    ),
    "german": Preset(
        "Mensch ärgere dich nicht: no safe squares, one piece on a square, and four goal squares.",
        {
            "board": "german",
            "start_out": 1,
            "entry_tries": 3,
            "must_enter": True,
            "clear_start": True,
            "three_sixes": "off",
            "capture_rolls_again": False,
            "home_rolls_again": False,
            "safe_starts": False,
            "stacking": "never",
            "home_square": "goal",
            "play_on": False,
        },
    ),
    "points": Preset(
        "The short format of the commercial apps: all pieces start out, and most points after 24 turns win.",
        {
            "start_out": 4,
            "pairs": "shielded",
            "captured_to": "start",
            "play_on": False,
            "turn_limit": 24,
            "ranking": "points",
        },
    ),
}
