"""What one line of notes says that a player did."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ludosim.plumbing.errors import InputError

_FACE_WORDS = ("one", "two", "three", "four", "five", "six")
_DIE_SYMBOLS = "⚀⚁⚂⚃⚄⚅"
_FACE = rf"(?:\d{{1,3}}(?!\d)|(?:{'|'.join(_FACE_WORDS)})\b|[{_DIE_SYMBOLS}])"
_PLACE = r"(?:\d{1,3}(?!\d)|(?:the )?(?:yard|base|start|home)\b)"
_ARROW = r"(?:[-=]*>|[-/x→\N{EN DASH}\N{EM DASH}]|to\b)"
_DICE = r"\d(?: ?\+ ?\d)*"
_SPENT = rf"x* ?(?:\((?P<spent>bonus|{_DICE})\)x*|with (?:an? )?(?P<with>{_DICE}))?(?P<late> late\b)?"
_THROW_VERB = r"(?:rolls?|rolled|throws?|threw|gets|got)\b:? ?(?:an? )?"


class Face(NamedTuple):
    value: int


class NotedMove(NamedTuple):
    """A move as it was noted, with None for what is left out. A place is a number or a word like "home"."""

    source: str | None = None
    target: str | None = None
    dice: tuple[int, ...] | None = None
    late: bool = False
    distance: int | None = None  # the count that it spends, as in "moves 4"


class Remark(Enum):
    NO_MOVE = auto()
    CAPTURES = auto()
    WINS = auto()
    RESIGNS = auto()


Deed = Face | NotedMove | Remark

_REMARKS = {
    Remark.NO_MOVE: r"no (?:legal )?moves?|pass(?:es|ed)?|(?:can.?t|cannot|could not) move|stuck",
    Remark.CAPTURES: r"captur(?:es?|ed|ing)|hits?|takes|took|cuts|kills",
    Remark.WINS: r"wins|won",
    Remark.RESIGNS: r"resign(?:s|ed)?|gives up|gave up|quits?|concede[sd]?",
}
_ENTERS = r"enter(?:s|ed)?|(?:(?:comes|came|brings a piece|brought a piece) )?out"
_FILLER = r"[\s,:.!+&()|\-\N{EN DASH}\N{EM DASH}]|(?:and|then|again|an?|piece|from|x+)\b"
_MOVE_VERB = r"(?:moves?|moved|plays|played)\b:? ?"
_FROM = rf"(?:from )?(?:(?P<source>{_PLACE}) ?{_ARROW}|to\b)"
_DISTANCE = rf"{_FACE}(?: (?:squares?|spaces?|steps?|places?)\b)?(?: (?:forwards?|ahead|on)\b)?"
_DEED = re.compile(
    "|".join(
        [
            rf"{_THROW_VERB}(?P<thrown>{_FACE})",
            # The distance is tried last, so that "moves 4 to 8" is a move from 4.
            rf"(?:{_MOVE_VERB}(?:(?P<by>{_DISTANCE})[ (]+)??)?{_FROM} ?(?P<target>{_PLACE}){_SPENT}",
            rf"{_MOVE_VERB}(?:a piece )?(?:forwards? )?(?:by )?(?P<distance>{_DISTANCE})",
            rf"(?P<face>{_FACE})",
            rf"(?:{_MOVE_VERB})?(?P<enters>{_ENTERS})\b",
            *(rf"(?P<{remark.name}>{words})\b" for remark, words in _REMARKS.items()),
            _FILLER,
        ]
    )
)


def deeds(text: str, victims: re.Pattern[str]) -> Iterator[Deed]:
    """`text` is in lower case, with single spaces. `victims` matches a player's name."""
    at = 0
    while at < len(text):
        if not (found := _DEED.match(text, at)):
            raise InputError(
                f"{text[at:][:40]!r} is not a step, such as 'Ana 6', 'Ana 6 5>11' or 'Ana resigns'"
            )
        at = found.end()
        if face := found["thrown"] or found["face"]:
            yield Face(_face_value(face))
        elif found["target"]:
            spent = found["spent"] or found["with"]
            dice = tuple(sorted(map(int, re.findall(r"\d", spent)))) if spent else None
            distance = _distance_value(found["by"]) if found["by"] else None
            yield NotedMove(found["source"], found["target"], dice, bool(found["late"]), distance)
        elif found["distance"]:
            yield NotedMove(distance=_distance_value(found["distance"]))
        elif found["enters"]:
            yield NotedMove(source="yard")
        elif found.lastgroup:
            yield Remark[found.lastgroup]
            if found["CAPTURES"] and (victim := victims.match(text, at + 1)):
                at = victim.end()


def _distance_value(text: str) -> int:
    return _face_value(text.split()[0])


def _face_value(text: str) -> int:
    if text in _FACE_WORDS:
        return _FACE_WORDS.index(text) + 1
    return _DIE_SYMBOLS.index(text) + 1 if text in _DIE_SYMBOLS else int(text)
