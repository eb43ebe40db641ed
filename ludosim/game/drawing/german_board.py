"""The empty board of Mensch ärgere dich nicht as SVG: round spots on a line."""

from collections.abc import Iterator

from ludosim.game.drawing.colours import BY_CORNER, Colour
from ludosim.game.drawing.empty_board import (
    CELL,
    INK,
    PAPER,
    Box,
    Point,
    board_side,
    caption,
    cell_box,
    lane_fills,
    nests,
    square_fill,
    square_symbols,
    tag,
    translation,
    yard_box,
)
from ludosim.game.drawing.grid import lane_cell, loop_cells
from ludosim.rules.board import CORNERS
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, corners

_CARD = "#fbe9a6"
_RADIUS = 17


def german_board(rules: Rules) -> str:
    side, geometry = board_side(rules.board), Geometry.of(rules)
    loop = [cell_box(rules.board, cell).centre for cell in loop_cells(rules.board)]
    line = "M" + " ".join(f"{x} {y}" for x, y in loop) + "Z"
    parts = [
        Box(0, 0, side, side).rect(fill=_CARD),
        tag("path", d=line, fill="none", stroke=INK, stroke_width=3),
    ]
    for square, point in enumerate(loop):
        fill = square_fill(rules, square)
        if square in geometry.starts and fill == PAPER:  # it is printed in its colour, though it is not safe
            fill = BY_CORNER[rules.board][geometry.starts.index(square)].tint
        parts += [_spot(point, fill), *square_symbols(rules, square)]
    for corner in range(CORNERS):
        parts += [*_lane(rules, corner), *_yard(rules, corner)]
    return "".join(parts)


def _spot(point: Point, fill: str) -> str:
    return tag("circle", cx=point[0], cy=point[1], r=_RADIUS, fill=fill, stroke=INK, stroke_width=2)


def _lane(rules: Rules, corner: int) -> Iterator[str]:
    for place, fill in lane_fills(rules, corner).items():
        yield _spot(cell_box(rules.board, lane_cell(rules.board, corner, place)).centre, fill)
    if rules.home_square == "centre":
        yield _quarter_of_the_centre(board_side(rules.board) // 2, corner, BY_CORNER[rules.board][corner])


def _quarter_of_the_centre(middle: int, corner: int, colour: Colour) -> str:
    radius = CELL // 2
    reach = round(radius / 2**0.5)
    wedge = f"M0 0 {-reach} {reach}A{radius} {radius} 0 0 1 {-reach} {-reach}Z"
    turned = f"{translation((middle, middle))} rotate({90 * corner})"
    return tag("path", d=wedge, transform=turned, fill=colour.fill, stroke=INK)


def _yard(rules: Rules, corner: int) -> Iterator[str]:
    colour, is_taken = BY_CORNER[rules.board][corner], corner in corners(rules)
    for nest in nests(rules.board, corner)[: rules.pieces]:
        yield _spot(nest, colour.fill if is_taken else colour.tint)
    if is_taken:
        yard = yard_box(rules.board, corner)
        yield caption(rules, corner, (yard.centre[0], yard.y + CELL // 2), INK)
