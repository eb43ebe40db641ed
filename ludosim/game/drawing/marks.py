"""A position as SVG: the one drawing that Jupyter, the replay page and the browser all show.

A drawing is the empty board under a list of marks. Marks carry `data-` attributes for a page to act on.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ludosim.game.drawing.colours import BY_CORNER, Colour, seat_colour
from ludosim.game.drawing.empty_board import (
    CELL,
    INK,
    PAPER,
    Box,
    Point,
    board_side,
    cell_box,
    empty_board,
    nests,
    piece_point,
    tag,
    text,
    translation,
    yard_box,
)
from ludosim.game.drawing.grid import cell_of, grid_of
from ludosim.game.move import Move, Route
from ludosim.rules.board import YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, corners

Pieces = Sequence[Sequence[int]]

_GOLD, _FRAME, _DIE = "#ffb400", 8, 32
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}  # in a grid of three by three
_ARROWHEAD = "M-5-7 6 0-5 7Z"
_FONT = {"font_family": "Helvetica,Arial,sans-serif", "font_weight": 700, "text_anchor": "middle"}


def svg(rules: Rules, marks: Iterable[str], title: str = "The board") -> str:
    side = board_side(grid_of(rules)) + 2 * _FRAME
    tokens = [tag("g", _token(colour), id=f"ludosim-{colour.name}") for colour in BY_CORNER[rules.board]]
    parts = [
        tag("title", title),
        tag("defs", "".join(tokens)),
        Box(-_FRAME, -_FRAME, side, side).rect(rx=_FRAME, fill=INK),
        empty_board(rules),
        tag("g", "\n".join(["", *marks]), class_="marks"),
    ]
    return tag(
        "svg",
        "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{-_FRAME} {-_FRAME} {side} {side}",
        width=560,
        height=560,
        role="img",
        class_="board",
        stroke_linejoin="round",
        stroke_linecap="round",
        **_FONT,
    )


def badge(colour: Colour) -> str:
    """Draw one piece by itself, to stand beside a name."""
    content = _token(colour) + text(colour.name[0], (0, 0), 16, colour.ink)
    return tag("svg", content, viewBox="-20 -20 40 40", class_="badge", aria_hidden="true", **_FONT)


def _token(colour: Colour) -> str:
    halo = tag("path", d=colour.shape, stroke="#fff", stroke_width=5.5)
    return halo + tag("path", d=colour.shape, fill=colour.fill, stroke=colour.edge, stroke_width=2)


def _box(rules: Rules, seat: int, progress: int) -> Box:
    if progress == YARD:
        return yard_box(grid_of(rules), corners(rules)[seat])
    return cell_box(grid_of(rules), cell_of(rules, seat, progress))


def _point(rules: Rules, seat: int, progress: int) -> Point:
    if progress == YARD:
        return _box(rules, seat, YARD).centre
    return piece_point(grid_of(rules), cell_of(rules, seat, progress))


class Token(NamedTuple):
    seat: int
    progress: int
    pieces: int  # In a crowd, one token stands for all the pieces of a colour.
    point: Point
    scale: float


def standing(rules: Rules, pieces: Pieces, beside_numbers: bool = False) -> Iterator[Token]:
    """With `beside_numbers`, tokens that share a numbered square are smaller, and leave its number clear."""
    stacks: dict[Box, list[tuple[int, int]]] = defaultdict(list)
    for seat, own in enumerate(pieces):
        in_the_yard = 1 if grid_of(rules).has_round_spots else _box(rules, seat, YARD).width / 210
        for nest in nests(grid_of(rules), corners(rules)[seat])[: own.count(YARD)]:
            yield Token(seat, YARD, 1, nest, in_the_yard)
        for progress in filter(None, own):
            stacks[_box(rules, seat, progress)].append((seat, progress))
    for box, stack in stacks.items():
        merged = len(stack) > 2 or stack[0][1] == Geometry.of(rules).home
        tokens = list(Counter(stack).items()) if merged else [(piece, 1) for piece in stack]
        point = _point(rules, *stack[0])
        room = _square_round(point) if len(tokens) == 1 or (beside_numbers and point != box.centre) else box
        (offsets, scale), (x, y) = _arrangement(room, len(tokens)), room.centre
        for ((seat, progress), count), (across, down) in zip(tokens, offsets, strict=False):
            yield Token(seat, progress, count, (x + across, y + down), scale)


def _square_round(point: Point) -> Box:
    return Box(point[0] - CELL // 2, point[1] - CELL // 2, CELL, CELL)


def _arrangement(box: Box, tokens: int) -> tuple[list[Point], float]:
    if tokens == 1:
        return [(0, 0)], 1
    if tokens == 2 and box.width != box.height:
        return ([(-16, 0), (16, 0)] if box.width > CELL else [(0, -16), (0, 16)]), 0.92
    return [(-9, -9), (9, 9), (9, -9), (-9, 9)], 0.68 if tokens == 2 else 0.58


def token_mark(colour: Colour, pieces: int = 1) -> str:
    """Draw a token round the origin, with its colour's letter or the number of its pieces."""
    label = text(colour.name[0] if pieces == 1 else pieces, (0, 0), 16 if pieces == 1 else 20, colour.ink)
    return tag("use", href=f"#ludosim-{colour.name}") + label


def piece_marks(
    rules: Rules, pieces: Pieces, movable: Iterable[tuple[int, int]] = (), beside_numbers: bool = False
) -> list[str]:
    """Draw every piece, with a gold ring if its (seat, progress) is among the `movable`."""
    marks, ringed = [], set(movable)
    for seat, progress, count, point, scale in standing(rules, pieces, beside_numbers):
        content = token_mark(seat_colour(rules, seat), count)
        if (seat, progress) in ringed:
            rim = tag("circle", r=20, fill="#fff", stroke=INK, stroke_width=7.5)
            content = (
                rim
                + tag("circle", r=20, class_="movable", fill="none", stroke=_GOLD, stroke_width=5)
                + content
            )
        placed = translation(point) if scale == 1 else f"{translation(point)} scale({scale:.2f})"
        marks.append(tag("g", content, transform=placed, data_seat=seat, data_progress=progress))
    return marks


def landing_marks(rules: Rules, seat: int, moves: Iterable[Move]) -> list[str]:
    """Draw a faint ring on each square that a move lands on."""
    ring = tag("circle", r=19, fill="transparent", stroke="#ffeaa8", stroke_width=4)
    ring += tag("circle", r=19, fill="none", stroke="#a87400", stroke_width=2, stroke_dasharray="3 5")
    places = {move.target: translation(_point(rules, seat, move.target)) for move in moves}
    return [tag("g", ring, transform=at, class_="landing", data_target=to) for to, at in places.items()]


def trail_mark(rules: Rules, route: Route, advised: bool = False) -> str:
    """Draw the way that a move goes: dotted if it was played, or as a gold line and frame if advised."""
    path, arrowheads, end = way(rules, route)
    if advised:
        return in_gold(tag("path", d=path) + frame(end) + arrowheads)
    ink, last_stop = seat_colour(rules, route.seat).edge, [*route.walk, *route.flights][-1]
    dotted = {"fill": "none", "stroke": ink, "stroke_width": 5, "stroke_dasharray": "0 10"}
    trail = tag("path", d=path, class_="trail", data_mover=route.seat, data_end=last_stop, **dotted)
    return tag("g", trail + arrowheads, fill=ink, stroke=PAPER) if arrowheads else trail


def way(rules: Rules, route: Route, clearance: int = 0) -> tuple[str, str, Point]:
    """Return a move's path, its arrowheads and its end. The walk stops `clearance` short of either end.

    A bounce, a jump, a repulse and a captor's way home are each an arc with an arrowhead.
    """
    walk = [_point(rules, route.seat, place) for place in route.walk]
    stops = [walk[-1], *(_point(rules, route.seat, place) for place in route.flights)]
    flights = [_flight(start, end) for start, end in pairwise(stops)]
    walk[0] = _towards(walk[0], walk[1], clearance)
    if not flights:
        walk[-1] = _towards(walk[-1], walk[-2], clearance)
    path = "M" + " ".join(f"{x} {y}" for x, y in walk) + "".join(arc for arc, _ in flights)
    return path, "".join(arrowhead for _, arrowhead in flights), stops[-1]


def frame(point: Point) -> str:
    return _square_round(point).rect(rx=6)


def in_gold(shapes: str) -> str:
    lines = [tag("g", shapes, stroke=ink, stroke_width=width) for ink, width in ((INK, 7), (_GOLD, 4))]
    return tag("g", "".join(lines), class_="advised", fill="none")


def _towards(start: Point, goal: Point, distance: int) -> Point:
    bearing = math.atan2(goal[1] - start[1], goal[0] - start[0])
    return round(start[0] + distance * math.cos(bearing)), round(start[1] + distance * math.sin(bearing))


def _flight(start: Point, end: Point) -> tuple[str, str]:
    """Return an arc that continues a path from `start`, bending right, and an arrowhead for its middle."""
    across, down = end[0] - start[0], end[1] - start[1]
    bend = CELL * 0.6 / math.hypot(across, down)

    def beside_the_middle(share: float) -> Point:
        return round(start[0] + across / 2 - share * down), round(start[1] + down / 2 + share * across)

    x, y = beside_the_middle(2 * bend)  # a quadratic curve goes half way to its control point
    bearing = round(math.degrees(math.atan2(down, across)))
    turned = f"{translation(beside_the_middle(bend))} rotate({bearing})"
    return f"Q{x} {y} {end[0]} {end[1]}", tag("path", d=_ARROWHEAD, transform=turned, class_="flight")


def turn_mark(rules: Rules, seat: int, faces: Sequence[int], bonus: int = 0) -> str:
    """Draw the dice and the bonus, or else the words "to throw", in the yard of the seat on turn."""
    yard, colour = _box(rules, seat, YARD), seat_colour(rules, seat)
    items = [_die(_pips(face)) for face in faces]
    if bonus:
        items.append(_die(text(f"+{bonus}", (0, 0), 15, INK)))
    row = [
        tag("g", item, transform=translation((CELL * index - CELL * (len(items) - 1) // 2, 0)))
        for index, item in enumerate(items)
    ]
    foot = translation((yard.centre[0], yard.y + round(yard.height * 0.895)))
    content = "".join(row) or text(
        "to throw", (0, 0), 16, INK if grid_of(rules).has_round_spots else colour.ink
    )
    return tag("g", content, transform=f"{foot} scale({(yard.width / 200) ** 0.5:.2f})", class_="turn")


def _die(face: str) -> str:
    return Box(-_DIE // 2, -_DIE // 2, _DIE, _DIE).rect(rx=6, fill=PAPER, stroke=INK, stroke_width=1.5) + face


def _pips(face: int) -> str:
    dots = "".join(f"M{8 * (pip % 3 - 1)} {8 * (pip // 3 - 1)}h0" for pip in map(int, _PIPS[face]))
    return tag("path", d=dots, stroke=INK, stroke_width=6)


def spot_marks(rules: Rules, seat: int) -> list[str]:
    """Lay an invisible patch over every place on a seat's path, so that a click names the place."""
    places = Geometry.of(rules).places
    return [_box(rules, seat, progress).rect(fill="transparent", data_spot=progress) for progress in places]
