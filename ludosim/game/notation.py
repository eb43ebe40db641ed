"""A position on one line: `classic players=2: 0,0,5,17/0,0,0,9 turn=1 dice=6 again=yes sixes=1`."""

import re
from functools import lru_cache
from typing import Any

from ludosim.game.layout import KEPT_DETAILS, Layout
from ludosim.game.layout_checks import checked_details, checked_pieces, with_pieces
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import read_settings, split_list, with_known_keys, yes_or_no
from ludosim.rules.rules import Rules, read_rules, spelled

_LISTS = ("dice", "unlocked", "finished", "misses")
_SPACED_SIGN = re.compile(r"[=,](?:\s|(?<=\s.))")
_CLASSIC = Rules()

# Thousands of positions share their rules, and rules are far slower to read and write than a position.
_read_rules, _write_rules = lru_cache(maxsize=256)(read_rules), lru_cache(maxsize=256)(Rules.__str__)


def write_notation(rules: Rules, layout: Layout) -> str:
    pieces = "/".join(map(spelled, layout.pieces))
    details = [
        f"{name}={'yes' if value is True else spelled(value)}"
        for name, value in layout._asdict().items()
        if name == "turn" or (name != "pieces" and value != Layout._field_defaults[name])
    ]
    return f"{_write_rules(rules)}: {pieces} {' '.join(details)}"


def split_notation(text: str, rules: Rules | None = None) -> tuple[Rules | None, str]:
    """Return the rules that the text names, or else `rules`, and the position's text. Both must agree."""
    text = text.removeprefix("\N{BYTE ORDER MARK}")
    if _SPACED_SIGN.search(text):  # looking is far quicker than replacing
        text = re.sub(r"\s*([=,])\s*", r"\1", text)
    rules_text, _, position_text = text.rpartition(":")
    named = _read_rules(rules_text) if rules_text.strip() else rules
    if rules not in (None, named):
        raise InputError(f"the position names the rules '{named}', not '{rules}'; leave out one of them")
    return named, position_text


def read_notation(text: str, rules: Rules | None) -> tuple[Rules, Layout]:
    rules, position_text = split_notation(text, rules)
    rules = rules or _CLASSIC
    words = position_text.split()
    settings = tuple([word for word in words if "=" in word])
    _read_details(settings)  # a misspelt detail is the likelier cause, if the pieces are wrong too
    by_seat = " ".join([word for word in words if "=" not in word]).split("/")
    pieces, done = checked_pieces(rules, list(map(split_list, by_seat)))
    return rules, with_pieces(rules, pieces, _checked_details(rules, done, settings))


@lru_cache(KEPT_DETAILS)
def _read_details(settings: tuple[str, ...]) -> dict[str, Any]:
    details: dict[str, Any] = with_known_keys("detail", read_settings(settings), Layout._fields[1:])
    details |= {name: split_list(details[name]) for name in _LISTS if name in details}
    with located("again"):
        return details | {"again": yes_or_no(details.get("again", False))}


@lru_cache(KEPT_DETAILS)
def _checked_details(rules: Rules, done: tuple[int, ...], settings: tuple[str, ...]) -> Layout:
    return checked_details(rules, done, **_read_details(settings))
