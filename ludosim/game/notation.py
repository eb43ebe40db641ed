"""A position on one line: `classic players=2: 0,0,5,17/0,0,0,9 turn=1 dice=6 again=yes sixes=1`."""

import re
from typing import Any

from ludosim.errors import InputError, located
from ludosim.game.layout import Layout, checked_layout
from ludosim.inputs import read_settings, split_list, with_known_keys, yes_or_no
from ludosim.rules.rules import Rules, read_rules, spelled

_LISTS = ("dice", "unlocked", "finished")


def write_notation(rules: Rules, layout: Layout) -> str:
    pieces = "/".join(map(spelled, layout.pieces))
    details = [
        f"{name}={'yes' if value is True else spelled(value)}"
        for name, value in layout._asdict().items()
        if name == "turn" or (name != "pieces" and value != Layout._field_defaults[name])
    ]
    return f"{rules}: {pieces} {' '.join(details)}"


def split_notation(text: str, rules: Rules | None = None) -> tuple[Rules | None, str]:
    """The rules that it names, or else `rules`, and the text of the position. It may name no others."""
    tight = re.sub(r"\s*([=,])\s*", r"\1", text.removeprefix("\N{BYTE ORDER MARK}"))
    rules_text, _, position_text = tight.rpartition(":")
    named = read_rules(rules_text) if rules_text.strip() else rules
    if rules not in (None, named):
        raise InputError(f"the position names the rules '{named}', not '{rules}'; leave out one of them")
    return named, position_text


def read_notation(text: str, rules: Rules | None) -> tuple[Rules, Layout]:
    rules, position_text = split_notation(text, rules)
    rules = rules or Rules()
    words = position_text.split()
    pieces = " ".join(word for word in words if "=" not in word)
    settings = read_settings([word for word in words if "=" in word])
    details: dict[str, Any] = with_known_keys("detail", settings, Layout._fields[1:])
    details |= {name: split_list(details[name]) for name in _LISTS if name in details}
    with located("again"):
        details["again"] = yes_or_no(details.get("again", False))
    return rules, checked_layout(rules, list(map(split_list, pieces.split("/"))), **details)
