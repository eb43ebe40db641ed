"""Notes as a whole: their heading, the words by which they call the players, and their lines in turn."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ludosim.game.drawing.colours import BY_NAME, usual_colours
from ludosim.game.notes.following import Follower
from ludosim.game.notes.words import deeds
from ludosim.game.record_check import check_places, check_resigned, check_start
from ludosim.game.record_text import (
    FIELD_READERS,
    Line,
    check_title,
    has_title,
    plain,
    read_colours,
    read_names,
)
from ludosim.game.state import State, checked_start, earned_places
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import read_settings
from ludosim.rules.rules import Rules

_BETWEEN_NAMES = re.compile(r"\s*[,;/]\s*(?:and\s+)?|\s+(?:and|&|vs?\.?|versus|against)\s+", re.IGNORECASE)
_WITH_A_COLOUR = re.compile(r"(.+?)(?: ?[(\[]| ?[=:] ?| [-\N{EN DASH}] )(.+?)[)\]]?")
_BY_NUMBER = re.compile(r"(?:seat|player|p) ?\d\b", re.IGNORECASE)
_LEADING_NAME = re.compile(r"(?:seat|player) ?\d\b|[^\W\d_][\w']*", re.IGNORECASE)

_FIELDS = {
    **{name: name for name in ("rules", "start", "first", "opening", "places", "colours", "resigned")},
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
# Unlike the marks above, this could be the name of a player.
_LOOSE_NUMBERING = re.compile(r"^(?:turn\s*|\()?\d+[\s.):,|\-\N{EN DASH}]+(?=[^\W\d])", re.IGNORECASE)
_THE_END = re.compile(
    r"(?:game )?(?:unfinished|not finished|abandoned|stopped|adjourned|over)\.?|(?:the )?end\.?|[-=*._…]+"
)
_SIGN_OF_A_GAME = re.compile(
    r"^\s*(?:rules|agents|players)\s*:|\d\s*(?:-?>|→)\s*\d", re.IGNORECASE | re.MULTILINE
)


class Player(NamedTuple):
    name: str
    colour: str = ""  # if the notes give one

    @property
    def own_colour(self) -> str:
        """The colour that the notes give the player, or call the player by."""
        return self.colour or (plain(self.name) if plain(self.name) in BY_NAME else "")


def _read_players(text: str) -> list[Player]:
    """Read `Ana, Ben`, `Ana (red) vs Ben (blue)` or a JSON list."""
    if text.startswith('["'):
        return list(map(Player, read_names(text)))
    names = _BETWEEN_NAMES.split(" ".join(text.strip("[]").split())[:1000])
    players = [_read_player(name.strip("\"'“”")) for name in (names if len(names) > 1 else names[0].split())]
    if not all(player.name for player in players):
        raise InputError("a name is missing; write them as in 'players: Ana, Ben'")
    return players


def _read_player(text: str) -> Player:
    """Read a name, which may have a colour after or before it, as in `Ana (red)` or `Red: Ana`."""
    if found := _WITH_A_COLOUR.fullmatch(text):
        for name, colour in (found.group(1, 2), found.group(2, 1)):
            if colour.lower() in BY_NAME:
                return Player(name, colour.lower())
    return Player(text)


def _names_in_turn(steps: Sequence[str]) -> tuple[list[str], bool]:
    """Return the names that begin the lines, in order, and whether the turn has gone all the way round."""
    names = [found[0] for step in steps if (found := _LEADING_NAME.match(_LOOSE_NUMBERING.sub("", step)))]
    turns = [name for name, _ in groupby(map(plain, names))]
    spelled = {plain(name): name for name in reversed(names)}
    distinct = list(dict.fromkeys(turns))
    if len(turns) > len(distinct):  # a name that is new after the first round is a slip, and fails later
        distinct = turns[: next(at for at, name in enumerate(turns) if name in turns[:at])]
    return [spelled[name] for name in distinct], len(turns) > len(distinct)


def _unlisted_players(names: Sequence[str], rules: Rules) -> list[Player]:
    """The board's own colours and seat numbers keep their seats. Other names take theirs in turn."""
    is_by_colour = " ".join(map(plain, names)) in " ".join(usual_colours(rules) * 2)
    if is_by_colour or any(map(_BY_NUMBER.fullmatch, names)):
        names = []
    named = list(map(Player, names[: rules.players]))
    others = _seat_colours([*named, *[Player("")] * (rules.players - len(named))], rules)[len(named) :]
    return [*named, *(Player(colour.title()) for colour in others)]


def _seat_colours(players: Sequence[Player], rules: Rules) -> tuple[str, ...]:
    """A player with no colour in the notes has that of the seat, or a free one if that is taken."""
    given = [player.own_colour for player in players]
    if twice := next((colour for colour in given if colour and given.count(colour) > 1), None):
        raise InputError(f"two players are {twice}; give each a colour of their own")
    usual = usual_colours(rules)
    chosen = [own or ("" if colour in given else colour) for own, colour in zip(given, usual, strict=True)]
    free = (colour for colour in dict.fromkeys([*usual, *BY_NAME]) if colour not in chosen)
    return tuple(colour or next(free) for colour in chosen)


class Seats:
    """A seat goes by its number, its player's name, its colour or an initial, whichever fits first."""

    def __init__(self, players: Sequence[Player], rules: Rules) -> None:
        self.names = [player.name for player in players]
        has_own_colours = any(player.own_colour for player in players)
        colours = [player.colour for player in players] if has_own_colours else usual_colours(rules)
        ways = [
            [[f"seat {seat}", f"seat{seat}"] for seat in range(len(players))],
            [[plain(name)] for name in self.names],
            [[colour] for colour in colours],
            [[f"player {seat + 1}", f"p{seat + 1}"] for seat in range(len(players))],
            [[plain(name)[:1]] for name in self.names],
        ]
        self._seats: dict[str, list[int]] = {}
        for by_seat in ways:
            found = defaultdict(list)
            for seat, words in enumerate(by_seat):
                for word in filter(None, words):
                    found[word].append(seat)
            self._seats = found | self._seats
        longest_first = sorted(self._seats, key=len, reverse=True)
        self.pattern = re.compile(rf"(?:{'|'.join(map(re.escape, longest_first))})(?![^\W\d])(?:'s\b)?")

    def split(self, text: str) -> tuple[int | None, str]:
        """Return the seat that the text begins with, if any, and the rest of the text."""
        if not (found := self.pattern.match(text)):
            return None, text
        seats = self._seats.get(found[0]) or self._seats[found[0].removesuffix("'s")]
        if len(seats) > 1:
            raise InputError(
                f"{found[0]!r} could be seat {seats[0]} or seat {seats[1]}; use names that differ"
            )
        return seats[0], text[found.end() :]


def looks_like_a_game(text: str) -> bool:
    """Tell the notes of a game from a mere list of throws."""
    return any(has_title(line) or _SIGN_OF_A_GAME.search(line) for line in text.splitlines())


def read_notes(lines: list[Line]) -> dict[str, Any]:
    """Follow the notes through the rules, and return the fields of a `Record`."""
    heading, noted = _sorted_out(lines)
    if not ("places" in heading or any(_A_THROW.search(line.text) for line in noted)):
        raise InputError("this is not a record: it has no throws, such as 'Ana 6'")
    rules, players = _rules_and_players(heading, noted)
    if listed_colours := _field(heading, "colours", lambda text: read_colours(text, rules)):
        players = [Player(each.name, colour) for each, colour in zip(players, listed_colours, strict=True)]
    with located("players"):
        colours = _seat_colours(players, rules)
    seats, start = Seats(players, rules), _field(heading, "start", lambda text: checked_start(text, rules))
    turns = list(_turns(noted, seats))
    first = _field(heading, "first", lambda text: _named_seat(text, seats))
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
    resigned = _field(
        heading, "resigned", lambda text: check_resigned(_named_seat(text, seats), follower.state)
    )
    return {
        "rules": rules,
        "first": first,
        "steps": tuple(follower.steps),
        "places": earned_places(follower.state),
        "agents": tuple(seats.names),
        "opening": _field(heading, "opening", FIELD_READERS["opening"]) or (),
        "timeouts": frozenset(follower.timeouts),
        "start": start,
        "colours": () if colours == usual_colours(rules) else colours,
        "resigned": follower.resigned if resigned is None else resigned,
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
        heading, "players", lambda text: int(text) if re.fullmatch(r"\d", text) else _read_players(text)
    )
    names, has_gone_round = _names_in_turn([part.strip() for line in noted for part in line.text.split(";")])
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
    return rules, listed if isinstance(listed, list) else _unlisted_players(names, rules)


def _preset_and_settings(text: str) -> tuple[str, dict[str, Any]]:
    """Read the rules. Unlike the notation, notes may omit the preset and put commas between settings."""
    tight = re.sub(r" ?= ?", "=", " ".join(text.split()))
    words = re.sub(r"[,;] ?(?=[^\W\d])|[;,]$", " ", tight).replace(", ", ",").split()
    preset = words.pop(0) if words and "=" not in words[0] else "classic"
    return preset, read_settings(words)


def _named_seat(text: str, seats: Seats) -> int:
    seat, rest = seats.split(plain(text))
    if re.fullmatch(r"[-+\d._e]+", text) or seat is None or rest:
        return int(FIELD_READERS["first"](text))
    return seat


def _unnumbered(text: str, seats: Seats) -> str:
    """Take off a number that stands before a player, unless that number is itself a player's name."""
    rest = _LOOSE_NUMBERING.sub("", text)
    return rest if seats.pattern.match(rest) and not seats.pattern.match(text) else text


def _turns(noted: list[Line], seats: Seats) -> Iterator[tuple[int, int, str]]:
    """Yield the line number, seat and words of each turn. Semicolons or commas may part turns in a line."""
    next_turn = re.compile(rf";|[,.|] (?={seats.pattern.pattern})(?!\w )")
    for number, text in noted:
        seat = None
        for part in map(str.strip, next_turn.split(_unnumbered(plain(text), seats))):
            with located(f"line {number}"):
                named, rest = seats.split(_unnumbered(part, seats))
                if (seat := seat if named is None else named) is None:
                    raise InputError(
                        f"{text[:40]!r} is not a step, or begins with no player of "
                        f"{', '.join(map(repr, seats.names))}; begin a comment with #"
                    )
            yield number, seat, rest
