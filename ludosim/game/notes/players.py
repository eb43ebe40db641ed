"""Who plays, and the words by which notes may call them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ludosim.game.drawing.colours import BY_CORNER, seat_colour
from ludosim.game.record_text import plain, read_names
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules

_COLOURS = [colour.name.lower() for colour in BY_CORNER["ludo"]]
_BETWEEN_NAMES = re.compile(r"\s*[,;/]\s*(?:and\s+)?|\s+(?:and|&|vs?\.?|versus|against)\s+", re.IGNORECASE)
_WITH_A_COLOUR = re.compile(r"(?P<name>.+?) ?(?:\(|= ?)(?P<colour>[a-z]+)\)?", re.IGNORECASE)
_BY_NUMBER = re.compile(r"(?:seat|player|p) ?\d\b", re.IGNORECASE)
_LEADING_NAME = re.compile(r"(?:seat|player) ?\d\b|[^\W\d_][\w']*", re.IGNORECASE)


class Player(NamedTuple):
    name: str
    colour: str = ""  # if the notes give one


def read_players(text: str) -> list[Player]:
    """Read `Ana, Ben`, `Ana (red) vs Ben (blue)` or a JSON list."""
    if text.startswith('["'):
        return list(map(Player, read_names(text)))
    names = _BETWEEN_NAMES.split(" ".join(text.strip("[]").split())[:1000])
    players = []
    for name in names if len(names) > 1 else names[0].split():
        found = _WITH_A_COLOUR.fullmatch(name := name.strip("\"'“”"))
        has_colour = found and found["colour"].lower() in _COLOURS
        players.append(
            Player(found["name"], found["colour"].lower()) if found and has_colour else Player(name)
        )
    if not all(player.name for player in players):
        raise InputError("a name is missing; write them as in 'players: Ana, Ben'")
    return players


def names_in_turn(steps: Sequence[str]) -> tuple[list[str], bool]:
    """Return the names that begin the lines, in order, and whether the turn has gone all the way round."""
    names = [found[0] for step in steps if (found := _LEADING_NAME.match(step))]
    turns = [name for name, _ in groupby(map(plain, names))]
    spelled = {plain(name): name for name in reversed(names)}
    distinct = list(dict.fromkeys(turns))
    if len(turns) > len(distinct):  # a name that is new after the first round is a slip, and fails later
        distinct = turns[: next(at for at, name in enumerate(turns) if name in turns[:at])]
    return [spelled[name] for name in distinct], len(turns) > len(distinct)


def unlisted_players(names: Sequence[str], rules: Rules) -> list[Player]:
    """The board's own colours and seat numbers keep their seats. Other names take theirs in turn."""
    colours = [seat_colour(rules, seat).name for seat in range(rules.players)]
    is_by_colour = " ".join(map(plain, names)) in plain(" ".join(colours * 2))
    if is_by_colour or any(map(_BY_NUMBER.fullmatch, names)):
        names = []
    return list(map(Player, [*names, *colours[len(names) :]][: rules.players]))


class Seats:
    """A seat goes by its number, its player's name, its colour or an initial, whichever fits first."""

    def __init__(self, players: Sequence[Player], rules: Rules) -> None:
        self.names = [player.name for player in players]
        has_own_colours = any(colour or plain(name) in _COLOURS for name, colour in players)
        ways = [
            [[f"seat {seat}", f"seat{seat}"] for seat in range(len(players))],
            [[plain(name)] for name in self.names],
            [
                [player.colour if has_own_colours else seat_colour(rules, seat).name.lower()]
                for seat, player in enumerate(players)
            ],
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
