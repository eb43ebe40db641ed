"""The roles that a table's columns can have, and the headings that are known to mean them."""

import re
from collections.abc import Mapping

from ludosim.logs.reading.text_table import spelled

GAME, PLAYER, DICE, SOURCE, TARGET = "game", "player", "dice", "source", "target"
COUNT, SEAT, NO_ROLE, UNKNOWN = "count", "seat", "no role", "unknown"

_NUMBERED = r"(_?(id|no|nr|num|number|index))?"
_DICE = r"(die_?|dice_?)?(die|dice|roll|rolled|throw|face|pips)s?(_?value|_?result)?(_?\d+)?"
_PLAYER = r"(player|user)(_?name|_?id)?|players|name|who|thrower"
_IN_A_LOG = {
    GAME: rf"(game|match){_NUMBERED}",
    PLAYER: _PLAYER,
    DICE: _DICE,
    SOURCE: "source|from",
    TARGET: "target|to",
}
_AMONG_THROWS = {
    DICE: _DICE,
    PLAYER: _PLAYER,
    SEAT: r"seat|colou?r",
    COUNT: r"counts?|frequency|freq|tally|times|occurrences|observed",
    NO_ROLE: rf"(turn|round|game|match|move|row|piece|token|pawn|roll|throw){_NUMBERED}"
    r"|#|no|nr|index|date|time|timestamp|source|target|from|to|position|square|total|sum|sixes"
    r"|(note|comment|remark)s?",
}


def role_in_a_log(heading: str) -> str:
    return _role(heading, _IN_A_LOG)


def role_among_throws(heading: str) -> str:
    """A table of throws alone may be a tally, and has no use for the columns of games and moves."""
    return _role(heading, _AMONG_THROWS)


def _role(heading: str, patterns: Mapping[str, str]) -> str:
    word = spelled(heading)
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, word)), UNKNOWN)
