"""Notes as a whole: their heading, and their lines in turn."""

import re
from collections.abc import Iterator
from typing import Any

from ludosim.game.notes.following import Follower
from ludosim.game.notes.players import Player, Seats, names_in_turn, read_players, unlisted_players
from ludosim.game.notes.words import deeds
from ludosim.game.record_check import check_places, check_start
from ludosim.game.record_text import FIELD_READERS, Line, check_title, has_title, plain
from ludosim.game.state import State, checked_start, earned_places
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import read_settings
from ludosim.rules.rules import Rules

_FIELDS = {
    **{name: name for name in ("rules", "start", "first", "opening", "places")},
    **dict.fromkeys(("players", "agents", "names"), "players"),
}
_REMARKS = (
    *("title", "date", "time", "event", "place", "venue", "location", "game", "round"),
    *("note", "notes", "comment", "result", "winner"),
)
_HEADING = re.compile(rf"({'|'.join([*_FIELDS, *_REMARKS])})\s*[:=]\s*(.*)", re.IGNORECASE)
# "random#2" is a name, and so is anything in quotes.
_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"|(?P<comment>(?:#(?!\d)|(?<!\S)#|//).*)')
_A_THROW = re.compile(r"\d|\b(six|five|four|three|two|one)\b|[⚀-⚅]", re.IGNORECASE)
_NUMBERING = re.compile(r"(?:\d+[.):]|[-*•])\s*(?=[^\W\d])")
_THE_END = re.compile(
    r"(?:game )?(?:unfinished|not finished|abandoned|stopped|adjourned|over)\.?|(?:the )?end\.?|[-=*._…]+"
)
_SIGN_OF_A_GAME = re.compile(
    r"^\s*(?:rules|agents|players)\s*:|\d\s*(?:-?>|→)\s*\d", re.IGNORECASE | re.MULTILINE
)


def looks_like_a_game(text: str) -> bool:
    """Tell the notes of a game from a mere list of throws."""
    return any(has_title(line) or _SIGN_OF_A_GAME.search(line) for line in text.splitlines())


def read_notes(lines: list[Line]) -> dict[str, Any]:
    """Follow the notes through the rules, and return the fields of a `Record`."""
    heading, noted = _sorted_out(lines)
    if not ("places" in heading or any(_A_THROW.search(line.text) for line in noted)):
        raise InputError("this is not a record: it has no throws, such as 'Ana 6'")
    rules, players = _rules_and_players(heading, noted)
    seats, start = Seats(players, rules), _field(heading, "start", lambda text: checked_start(text, rules))
    turns = list(_turns(noted, seats))
    first = _field(heading, "first", lambda text: _first_seat(text, seats))
    first = first if first is not None else start.turn if start else turns[0][1] if turns else 0
    follower = Follower(start or State.start(rules, first), seats.names)
    check_start(follower.state, rules, first)
    for number, seat, text in turns:
        with located(f"line {number}"):
            follower.follow(seat, deeds(text, seats.pattern))
    places = _field(heading, "places", FIELD_READERS["places"])
    if places != earned_places(follower.state):
        follower.play_forced_moves()
    _field(heading, "places", lambda _: check_places(places, follower.state))
    return {
        "rules": rules,
        "first": first,
        "steps": tuple(follower.steps),
        "places": earned_places(follower.state),
        "agents": tuple(seats.names),
        "opening": _field(heading, "opening", FIELD_READERS["opening"]) or (),
        "timeouts": frozenset(follower.timeouts),
        "start": start,
    }


def _sorted_out(lines: list[Line]) -> tuple[dict[str, Line], list[Line]]:
    """Split the lines into the heading's values, by field, and the lines of play."""
    heading: dict[str, Line] = {}
    noted = []
    for number, typed in lines:
        text = _COMMENT.sub(lambda found: "" if found["comment"] else found[0], typed).strip()
        if has_title(text):
            check_title(Line(number, text))
        elif found := _HEADING.fullmatch(text):
            if (field := _FIELDS.get(found[1].lower())) in heading:
                raise InputError(f"line {number}: {field} is given twice; keep one")
            if field:
                heading[field] = Line(number, found[2])
        elif text and not _THE_END.fullmatch(plain(text)):
            numbering = _NUMBERING.match(text)
            noted.append(Line(number, text[numbering.end() :] if numbering else text))
    return heading, noted


def _field(heading: dict[str, Line], name: str, read: Any) -> Any:
    if name not in heading:
        return None
    with located(f"line {heading[name].number}: {name}"):
        return read(heading[name].text)


def _rules_and_players(heading: dict[str, Line], noted: list[Line]) -> tuple[Rules, list[Player]]:
    preset, settings = _field(heading, "rules", _preset_and_settings) or _preset_and_settings("")
    listed = _field(
        heading, "players", lambda text: int(text) if re.fullmatch(r"\d", text) else read_players(text)
    )
    names, has_gone_round = names_in_turn([part.strip() for line in noted for part in line.text.split(";")])
    count = len(listed) if isinstance(listed, list) else listed or (len(names) if has_gone_round else None)
    if count and "players" not in map(str.lower, settings):
        settings["players"] = count
    line = heading.get("rules") or heading.get("players")
    with located(f"line {line.number}" if line else "the players"):
        rules = Rules.preset(preset, **settings)
    if listed and count != rules.players:
        raise InputError(
            f"line {heading['players'].number}: the rules have {rules.players} players, not {count}"
        )
    return rules, listed if isinstance(listed, list) else unlisted_players(names, rules)


def _preset_and_settings(text: str) -> tuple[str, dict[str, Any]]:
    """Read the rules. Unlike the notation, notes may omit the preset and put commas between settings."""
    tight = re.sub(r" ?= ?", "=", " ".join(text.split()))
    words = re.sub(r"[,;] ?(?=[^\W\d])|[;,]$", " ", tight).replace(", ", ",").split()
    preset = words.pop(0) if words and "=" not in words[0] else "classic"
    return preset, read_settings(words)


def _first_seat(text: str, seats: Seats) -> int:
    seat, rest = seats.split(plain(text))
    if re.fullmatch(r"[-+\d._e]+", text) or seat is None or rest:
        return int(FIELD_READERS["first"](text))
    return seat


def _turns(noted: list[Line], seats: Seats) -> Iterator[tuple[int, int, str]]:
    """Yield the line number, seat and words of each turn. Semicolons or commas may part turns in a line."""
    next_turn = re.compile(rf";|[,.|] (?={seats.pattern.pattern})(?!\w )")
    for number, text in noted:
        seat = None
        for part in next_turn.split(plain(text)):
            with located(f"line {number}"):
                named, rest = seats.split(part.strip())
                if (seat := seat if named is None else named) is None:
                    raise InputError(
                        f"{text[:40]!r} is not a step, or begins with no player of "
                        f"{', '.join(map(repr, seats.names))}; begin a comment with #"
                    )
            yield number, seat, rest
