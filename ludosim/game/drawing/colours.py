"""The four colours. Each has a shape and a letter too, for those who cannot tell the hues apart."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from ludosim.rules.rules import Rules, corners


class Colour(NamedTuple):
    name: str
    fill: str
    tint: str
    edge: str
    ink: str  # for writing on `fill`
    shape: str  # an SVG path round the origin


RED = Colour("Red", "#cf3a32", "#f4c4bd", "#74160f", "#fff", "M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0Z")
GREEN = Colour("Green", "#1f8554", "#b9dfc6", "#0b4328", "#fff", "M-13-13H13V13H-13Z")
YELLOW = Colour("Yellow", "#f3c331", "#faeab0", "#7a5800", "#33270a", "M0-17 17 0 0 17-17 0Z")
BLUE = Colour("Blue", "#2b68c2", "#bdd3f2", "#102f63", "#fff", "M-16 0-8-14H8L16 0 8 14H-8Z")

BY_NAME = {colour.name.lower(): colour for colour in (RED, GREEN, YELLOW, BLUE)}

BY_CORNER = {
    "ludo": (RED, GREEN, YELLOW, BLUE),
    "parchis": (YELLOW, BLUE, RED, GREEN),
    "mini": (RED, GREEN, YELLOW, BLUE),
    "german": (RED, BLUE, GREEN, YELLOW),
}


_own_by_corner: ContextVar[tuple[Colour, ...]] = ContextVar("own_by_corner", default=())


def corner_colours(rules: Rules) -> tuple[Colour, ...]:
    return _own_by_corner.get() or BY_CORNER[rules.board]


def seat_colour(rules: Rules, seat: int) -> Colour:
    return corner_colours(rules)[corners(rules)[seat]]


def usual_colours(rules: Rules) -> tuple[str, ...]:
    """Return the board's own colour for each seat, as a key of `BY_NAME`."""
    return tuple(BY_CORNER[rules.board][corner].name.lower() for corner in corners(rules))


@contextmanager
def in_colours(rules: Rules, by_seat: Sequence[str]) -> Iterator[None]:
    """Draw and name the seats in these colours, if any are given. Empty corners take those that are left."""
    taken = {corner: BY_NAME[name] for corner, name in zip(corners(rules), by_seat, strict=False)}
    usual = BY_CORNER[rules.board]
    left = (colour for colour in usual if colour not in taken.values())
    by_corner = tuple(taken.get(corner) or next(left) for corner in range(len(usual)))
    token = _own_by_corner.set(by_corner)
    try:
        yield
    finally:
        _own_by_corner.reset(token)


def seat_words(rules: Rules, seat: int) -> str:
    """Name a seat by both colour and number, since drawings show one and the notation takes the other."""
    return f"{seat_colour(rules, seat).name} (seat {seat})"
