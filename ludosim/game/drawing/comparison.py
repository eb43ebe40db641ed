"""Two moves on one board, for a picture that cannot be played with. No piece hides what a caption names."""

from ludosim.game.drawing.empty_board import INK, piece_point, symbol_mark, tag, translation
from ludosim.game.drawing.grid import grid_of, symbol_of_safety
from ludosim.game.drawing.marks import Pieces, frame, in_gold, piece_marks, standing, way
from ludosim.game.move import Route
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules

_RING = 21  # This is the radius round a piece of full size.
_CORNER = 18  # A pair leaves the top right of its square free.
_CLEARANCE = 14  # A line stops this far from the middle of its two ends, whose letters stay readable.


def comparison_marks(rules: Rules, pieces: Pieces, advised: Route, other: Route) -> list[str]:
    """Draw the pieces, and over them one move in gold and the other dotted, each from a ring to a frame."""
    return [
        *piece_marks(rules, pieces, beside_numbers=True),
        in_gold(_from_ring_to_frame(rules, pieces, advised)),
        _dotted(_from_ring_to_frame(rules, pieces, other)),
        *_covered_stars(rules, pieces),
    ]


def _from_ring_to_frame(rules: Rules, pieces: Pieces, route: Route) -> str:
    (x, y), scale = next(
        (token.point, token.scale)
        for token in standing(rules, pieces, beside_numbers=True)
        if (token.seat, token.progress) == (route.seat, route.walk[0])
    )
    path, arrowheads, end = way(rules, route, _CLEARANCE)
    return tag("circle", cx=x, cy=y, r=round(_RING * scale)) + tag("path", d=path) + frame(end) + arrowheads


def _dotted(shapes: str) -> str:
    """The dots are black on a white band, which shows on a square or a piece of any colour."""
    band = tag("g", shapes, stroke="#fff", stroke_width=7)
    dots = tag("g", shapes, stroke=INK, stroke_width=5, stroke_dasharray="0 7.5")
    return tag("g", band + dots, class_="trail", fill="none")


def _covered_stars(rules: Rules, pieces: Pieces) -> list[str]:
    """Captions count squares from the stars, so a star under a piece is drawn again at the piece's corner."""
    taken = {rules.square(seat, progress) for seat, own in enumerate(pieces) for progress in own}
    grid = grid_of(rules)
    cells = [grid.loop[square] for square in Geometry.of(rules).safe_stars if square in taken]
    disc = tag("circle", r=15, fill="#fff", stroke=INK, stroke_width=1.5)
    star = disc + symbol_mark(symbol_of_safety(rules), (0, 0), INK)
    corners = [(x + _CORNER, y - _CORNER) for x, y in (piece_point(grid, cell) for cell in cells)]
    return [tag("g", star, transform=f"{translation(at)} scale(.68)", class_="star") for at in corners]
