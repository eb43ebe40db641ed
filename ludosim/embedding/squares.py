"""Where each progress number lies on the board: the test vectors for an app, and the points for the page."""

from typing import Any

from ludosim.game.drawing.colours import seat_colour
from ludosim.game.drawing.empty_board import nests, piece_point
from ludosim.game.drawing.grid import cell_of, grid_of
from ludosim.game.drawing.marks import token_mark
from ludosim.rules.board import START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules

VECTORS_FORMAT = 1


def start_squares(rules: Rules) -> list[int | None]:
    return [rules.square(seat, START) for seat in range(rules.players)]


def square_vectors(rules: Rules) -> list[dict[str, Any]]:
    """Return a row for each seat and each place. A home that is the lane's last square has a row as both."""
    geometry = Geometry.of(rules)
    rows = [_vector(rules, seat, progress) for seat in range(rules.players) for progress in geometry.places]
    if rules.home_square == "lane_end":
        rows += [
            row | {"area": "lane", "square": len(geometry.lane)} for row in rows if row["area"] == "home"
        ]
    return rows


def _vector(rules: Rules, seat: int, progress: int) -> dict[str, Any]:
    geometry, square = Geometry.of(rules), rules.square(seat, progress)
    row, column = (None, None) if progress == YARD else cell_of(rules, seat, progress)
    if square is not None:
        area = "loop"
    elif progress in geometry.lane:
        area, square = "lane", geometry.lane.index(progress)
    else:
        area = "yard" if progress == YARD else "home"
    return {"seat": seat, "area": area, "square": square, "row": row, "column": column, "progress": progress}


def seat_drawings(rules: Rules) -> list[dict[str, Any]]:
    """For each seat, return its colour, its token, and the points of its yard and of its other places."""
    grid, geometry = grid_of(rules), Geometry.of(rules)
    return [
        {
            "name": seat_colour(rules, seat).name,
            "fill": seat_colour(rules, seat).fill,
            "token": token_mark(seat_colour(rules, seat)),
            "nests": nests(grid, corner),
            "points": {
                at: piece_point(grid, cell_of(rules, seat, at)) for at in geometry.places if at != YARD
            },
        }
        for seat, corner in enumerate(geometry.corners)
    ]
