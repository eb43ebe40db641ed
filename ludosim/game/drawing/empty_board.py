"""The empty board as SVG, and where its cells lie.

Appearance is set by attributes and never by `style`, which a strict Content-Security-Policy would drop.
"""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ludosim.game.drawing.colours import Colour, corner_colours
from ludosim.game.drawing.grid import (
    Cell,
    Grid,
    Symbol,
    grid_of,
    has_danish_symbols,
    protects_only_its_owner,
    symbol_of_safety,
    symbols_on,
)
from ludosim.rules.board import CORNERS
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, corners

CELL = 40
INK, PAPER = "#33302b", "#fffdf7"
_ARM_WIDTHS = {"parchis": 68}  # where not CELL: a Parchís square holds its number and a pair abreast
_NUMBER_SIZE = 24  # about 10 px on a phone
_JUMP_SIZE = 18
_LINE, _SAFE, _GREY = "#9c9585", "#e9e4d6", "#6b6557"
_STAR = "M0-13 3.4-4.6 12.4-4 5.4 1.8 7.6 10.5 0 5.7-7.6 10.5-5.4 1.8-12.4-4-3.4-4.6Z"
_GLOBE = (
    "M0-13a13 13 0 0 0 0 26a13 13 0 0 0 0-26a6 13 0 0 0 0 26a6 13 0 0 0 0-26"  # the rim and two meridians
    "M-13 0H13M-11-7H11M-11 7H11"
)
_ARROW = "M-9 0H8M1-7 8 0 1 7"

Point = tuple[int, int]

_CARD = "#fbe9a6"
_RADIUS = 17


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> Point:
        return self.x + self.width // 2, self.y + self.height // 2

    def rect(self, **attributes: object) -> str:
        return tag("rect", **self._asdict(), **attributes)


def tag(name: str, content: object = "", /, **attributes: object) -> str:
    """Write an SVG element. Nothing is escaped, so a user's text must not be passed."""
    listed = "".join(f' {key.strip("_").replace("_", "-")}="{value}"' for key, value in attributes.items())
    return f"<{name}{listed}>{content}</{name}>" if content != "" else f"<{name}{listed}/>"


def text(words: object, at: Point, size: int, fill: str) -> str:
    return tag("text", words, x=at[0], y=at[1] + round(size * 0.36), font_size=size, fill=fill)


def translation(point: Point) -> str:
    return f"translate({point[0]} {point[1]})"


def _edge(grid: Grid, line: int) -> int:
    arm_lines = min(max(line - grid.arm, 0), 3)
    return line * CELL + arm_lines * (_ARM_WIDTHS.get(grid.name, CELL) - CELL)


def board_side(grid: Grid) -> int:
    return _edge(grid, grid.side)


def cell_box(grid: Grid, cell: Cell) -> Box:
    y, x = (_edge(grid, line) for line in cell)
    bottom, right = (_edge(grid, line + 1) for line in cell)
    return Box(x, y, right - x, bottom - y)


def _number_and_piece_points(grid: Grid, cell: Cell) -> tuple[Point, Point]:
    """On a numbered square, the number takes the outer end, and leaves the other to a piece or a star."""
    box, middle = cell_box(grid, cell), board_side(grid) // 2
    x, y = box.centre
    if box.width > box.height:
        outward = 1 if x > middle else -1
        return (x + 19 * outward, y), (x - 17 * outward, y)
    outward = 1 if y > middle else -1
    return (x, y + 20 * outward), (x, y - 15 * outward)


@cache
def piece_point(grid: Grid, cell: Cell) -> Point:
    """Return the point where a lone piece stands on a cell."""
    if cell in grid.loop and grid.printed_number(grid.loop.index(cell)):
        return _number_and_piece_points(grid, cell)[1]
    return cell_box(grid, cell).centre


def yard_box(grid: Grid, corner: int) -> Box:
    arm = grid.arm
    y, x = (0 if line < arm else _edge(grid, arm + 3) for line in grid.yard_cell(corner))
    return Box(x, y, arm * CELL, arm * CELL)


def nests(grid: Grid, corner: int) -> list[Point]:
    """Return the points where the pieces in a yard stand."""
    yard = yard_box(grid, corner)
    (x, y), reach = yard.centre, yard.width // 8
    return [(x + across, y + down) for down in (-reach, reach) for across in (-reach, reach)]


def empty_board(rules: Rules) -> str:
    return _empty_board(rules, corner_colours(rules))


@lru_cache(maxsize=16)
def _empty_board(rules: Rules, colours: tuple[Colour, ...]) -> str:
    """The colours only keep apart, in the cache, boards that are drawn in different ones."""
    if grid_of(rules).has_round_spots:
        return _german_board(rules)
    parts = [part for corner in range(CORNERS) for part in (*_quarter(rules, corner), *_yard(rules, corner))]
    return "".join(parts)


def _yard(rules: Rules, corner: int) -> Iterator[str]:
    colour, yard = corner_colours(rules)[corner], yard_box(grid_of(rules), corner)
    taken, (x, y), reach = corner in corners(rules), yard.centre, round(yard.width * 0.29)
    yield yard.rect(fill=colour.fill if taken else colour.tint, stroke=_LINE)
    rounding = reach if rules.board == "parchis" else 18
    yield Box(x - reach, y - reach, 2 * reach, 2 * reach).rect(rx=rounding, fill=PAPER)
    if taken:
        for nest_x, nest_y in nests(grid_of(rules), corner)[: rules.pieces]:
            yield tag("circle", cx=nest_x, cy=nest_y, r=yard.width // 10, fill=colour.tint)
        yield caption(rules, corner, (x, (yard.y + y - reach) // 2), colour.ink)


def caption(rules: Rules, corner: int, at: Point, ink: str) -> str:
    words = f"{corner_colours(rules)[corner].name}, seat {corners(rules).index(corner)}"
    return text(words, at, yard_box(grid_of(rules), corner).width // 14, ink)


def _quarter(rules: Rules, corner: int) -> Iterator[str]:
    grid, colour = grid_of(rules), corner_colours(rules)[corner]
    board = grid.board
    for square in range(corner * board.quarter, (corner + 1) * board.quarter):
        yield cell_box(grid, grid.loop[square]).rect(fill=square_fill(rules, square), stroke=_LINE)
        yield from square_symbols(rules, square)
    lane = [cell_box(grid, grid.lane_cell(corner, step)) for step in range(board.turn_off, board.home)]
    for box, fill in zip(lane[1:], lane_fills(rules, corner).values(), strict=True):
        yield box.rect(fill=fill, stroke=_LINE)
    has_goal = rules.home_square == "goal"
    yield _arrow(lane[1].centre, _bearing(lane[1], lane[2]), colour.ink if has_goal else colour.fill)
    middle, half = board_side(grid) // 2, _ARM_WIDTHS.get(grid.name, CELL) * 3 // 2
    turned = f"{translation((middle, middle))} rotate({_bearing(lane[0], lane[1])})"
    if not has_goal:
        yield tag("path", d=f"M0 0 {-half} {-half}V{half}Z", transform=turned, fill=colour.fill, stroke=PAPER)


def lane_fills(rules: Rules, corner: int) -> dict[int, str]:
    """Return the fill of each lane square, by place. A square that counts as home has the full colour."""
    geometry, colour = Geometry.of(rules), corner_colours(rules)[corner]
    homes = {geometry.home_cell, *geometry.homes}
    lane = range(geometry.turn_off + 1, geometry.home)
    return {place: colour.fill if place in homes else colour.tint for place in lane}


def _owner_of_start(rules: Rules, square: int) -> Colour | None:
    starts = Geometry.of(rules).starts
    return corner_colours(rules)[starts.index(square)] if square in starts else None


def square_fill(rules: Rules, square: int) -> str:
    """Only a safe square is filled, and a start that is safe for its owner alone is pale."""
    if (owner := _owner_of_start(rules, square)) and rules.safe_starts:
        return owner.tint if protects_only_its_owner(rules) else owner.fill
    return _SAFE if square in Geometry.of(rules).safe_stars else PAPER


def square_symbols(rules: Rules, square: int) -> Iterator[str]:
    """Yield all that is printed on a square of the loop."""
    grid, owner = grid_of(rules), _owner_of_start(rules, square)
    point = piece_point(grid, grid.loop[square])
    ink_on_colour = owner.ink if owner and square_fill(rules, square) == owner.fill else None
    if owner and protects_only_its_owner(rules):
        yield symbol_mark(symbol_of_safety(rules), point, owner.edge)
    elif owner:
        bearing = _bearing(cell_box(grid, grid.loop[square]), cell_box(grid, grid.loop[square + 1]))
        yield _arrow(point, bearing, ink_on_colour or owner.fill)
    for symbol in symbols_on(rules, square):
        if symbol == Symbol.ARROW:  # It is shown by its length, since where it leads depends on the colour.
            yield text(f"+{rules.jump_length}", point, _JUMP_SIZE, INK)
        else:
            yield symbol_mark(symbol, point, _GREY if has_danish_symbols(rules) else _LINE)
    if number := grid.printed_number(square):
        at, _ = _number_and_piece_points(grid, grid.loop[square])
        yield text(number, at, _NUMBER_SIZE, ink_on_colour or _GREY)


def symbol_mark(symbol: Symbol, point: Point, ink: str) -> str:
    if symbol == Symbol.STAR:
        return tag("path", d=_STAR, transform=translation(point), fill=ink)
    return tag("path", d=_GLOBE, transform=translation(point), fill="none", stroke=ink, stroke_width=1.5)


def _bearing(start: Box, end: Box) -> int:
    return round(math.degrees(math.atan2(end.y - start.y, end.x - start.x)))


def _arrow(point: Point, bearing: int, colour: str) -> str:
    turned = f"{translation(point)} rotate({bearing})"
    return tag("path", d=_ARROW, transform=turned, fill="none", stroke=colour, stroke_width=3)


def _german_board(rules: Rules) -> str:
    grid, geometry = grid_of(rules), Geometry.of(rules)
    side, loop = board_side(grid), [cell_box(grid, cell).centre for cell in grid.loop]
    line = "M" + " ".join(f"{x} {y}" for x, y in loop) + "Z"
    parts = [
        Box(0, 0, side, side).rect(fill=_CARD),
        tag("path", d=line, fill="none", stroke=INK, stroke_width=3),
    ]
    for square, point in enumerate(loop):
        fill = square_fill(rules, square)
        if square in geometry.starts and fill == PAPER:  # an unsafe start is still coloured here
            fill = corner_colours(rules)[geometry.starts.index(square)].tint
        parts += [_spot(point, fill), *square_symbols(rules, square)]
    for corner in range(CORNERS):
        parts += [*_german_lane(rules, corner), *_german_yard(rules, corner)]
    return "".join(parts)


def _spot(point: Point, fill: str) -> str:
    return tag("circle", cx=point[0], cy=point[1], r=_RADIUS, fill=fill, stroke=INK, stroke_width=2)


def _german_lane(rules: Rules, corner: int) -> Iterator[str]:
    grid = grid_of(rules)
    for place, fill in lane_fills(rules, corner).items():
        yield _spot(cell_box(grid, grid.lane_cell(corner, place)).centre, fill)
    if rules.home_square == "centre":
        yield _quarter_of_the_centre(board_side(grid) // 2, corner, corner_colours(rules)[corner])


def _quarter_of_the_centre(middle: int, corner: int, colour: Colour) -> str:
    radius = CELL // 2
    reach = round(radius / 2**0.5)
    wedge = f"M0 0 {-reach} {reach}A{radius} {radius} 0 0 1 {-reach} {-reach}Z"
    turned = f"{translation((middle, middle))} rotate({90 * corner})"
    return tag("path", d=wedge, transform=turned, fill=colour.fill, stroke=INK)


def _german_yard(rules: Rules, corner: int) -> Iterator[str]:
    colour, is_taken = corner_colours(rules)[corner], corner in corners(rules)
    for nest in nests(grid_of(rules), corner)[: rules.pieces]:
        yield _spot(nest, colour.fill if is_taken else colour.tint)
    if is_taken:
        yard = yard_box(grid_of(rules), corner)
        yield caption(rules, corner, (yard.centre[0], yard.y + CELL // 2), INK)
