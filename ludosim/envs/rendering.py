"""What `render()` returns: a position as text, or as pixels for a video."""

import math
import textwrap
from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ludosim.game.drawing.colours import BY_CORNER, Colour, seat_colour
from ludosim.game.drawing.empty_board import INK, PAPER
from ludosim.game.drawing.grid import (
    Cell,
    Symbol,
    cell_of,
    grid_of,
    has_danish_symbols,
    protects_only_its_owner,
    symbol_of_safety,
    symbols_on,
)
from ludosim.game.drawing.text_board import count_words
from ludosim.game.state import State, deciding_scores
from ludosim.plumbing.inputs import one_of
from ludosim.rules.board import CORNERS, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules

RENDER_MODES = ("ansi", "rgb_array")

_CELL = 32  # pixels; video encoders want a side that is a multiple of 16
_BACKGROUND, _LINE, _SAFE, _SYMBOL = "#f0ece0", "#9c9585", "#cfc8b6", "#6b6557"
_LETTERS_IN_A_LINE = 18  # so many fit the smallest yard
_CROWDED = ((-7, -7), (7, 7), (7, -7), (-7, 7))  # from the middle of a cell that colours share


def checked_render_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of("render_mode", mode, RENDER_MODES)


def rendered(state: State, mode: str) -> Any:
    return state.picture() if mode == "ansi" else _pixels(state)


def _pixels(state: State) -> NDArray[np.uint8]:
    image = _empty_board(state.rules)
    pen = ImageDraw.Draw(image)
    for cell, counts in _pieces_by_cell(state).items():
        x, y = _middle(cell)
        offsets, radius = (_CROWDED, 8) if len(counts) > 1 else (((0, 0),), 13)
        for (colour, count), (across, down) in zip(counts.items(), offsets, strict=False):
            _draw_token(pen, (x + across, y + down), radius, colour, count)
    if not state.over:
        x, y = _yard_middle(state.rules, state.turn)
        due = f"bonus {state.bonus}" if state.bonus else f"dice {' '.join(map(str, state.dice))}"
        pen.text((x, y + _CELL), due if state.moves else "to throw", INK, _font(18), anchor="mm")
    _write_counts(pen, state)
    return np.array(image)


def _yard_middle(rules: Rules, seat: int) -> tuple[int, int]:
    return _middle(cell_of(rules, seat, YARD))


def _write_counts(pen: ImageDraw.ImageDraw, state: State) -> None:
    """Write each seat's total above its yard, and one of the other counts in each yard that has no dice."""
    for seat, total in enumerate(deciding_scores(state)):
        x, y = _yard_middle(state.rules, seat)
        pen.text((x, y - 26), f"{state.rules.ranking} {total}", INK, _font(14), anchor="mm")
    on_turn = Geometry.of(state.rules).corners[state.turn]
    yards = [grid_of(state.rules).yard_cell(corner) for corner in range(CORNERS) if corner != on_turn]
    for (x, y), words in zip(map(_middle, yards), count_words(state.rules, state._layout()), strict=False):
        in_two_lines = textwrap.fill(words, _LETTERS_IN_A_LINE)
        pen.text((x, y + _CELL), in_two_lines, INK, _font(11), anchor="mm", align="center", spacing=2)


def _empty_board(rules: Rules) -> Image.Image:
    geometry, grid = Geometry.of(rules), grid_of(rules)
    loop = grid.loop
    fills = dict.fromkeys(loop, PAPER) | {loop[square]: _SAFE for square in geometry.safe_stars}
    for corner, colour in enumerate(BY_CORNER[rules.board]):
        fills |= {grid.lane_cell(corner, place): colour.tint for place in geometry.lane}
        fills[loop[geometry.starts[corner]]] = fills[grid.yard_cell(corner)] = colour.tint
        homes = (min(place, geometry.home_cell) for place in geometry.homes)
        fills |= {grid.lane_cell(corner, place): colour.fill for place in homes}
    side = grid.side * _CELL
    image = Image.new("RGB", (side, side), _BACKGROUND)
    pen = ImageDraw.Draw(image)
    if grid.has_round_spots:
        pen.line([*map(_middle, loop), _middle(loop[0])], INK, width=2)
    for cell, fill in fills.items():
        if grid.has_round_spots:
            pen.ellipse(_square(_middle(cell), _CELL // 2 - 2), fill, INK)
        else:
            pen.rectangle(_square(_middle(cell), _CELL // 2), fill, _LINE)
    _draw_symbols(pen, rules)
    return image


def _draw_symbols(pen: ImageDraw.ImageDraw, rules: Rules) -> None:
    """Draw only the symbols that say more than the fills do. A safe square is grey in any case."""
    for square, cell in enumerate(grid_of(rules).loop):
        symbols = [
            each for each in symbols_on(rules, square) if has_danish_symbols(rules) or each == Symbol.ARROW
        ]
        if square in Geometry.of(rules).starts and protects_only_its_owner(rules):
            symbols = [symbol_of_safety(rules)]
        for symbol in symbols:
            if symbol == Symbol.ARROW:
                pen.text(_middle(cell), f"+{rules.jump_length}", INK, _font(16), anchor="mm")
            else:
                (_draw_star if symbol == Symbol.STAR else _draw_globe)(pen, *_middle(cell))


def _draw_star(pen: ImageDraw.ImageDraw, x: int, y: int) -> None:
    corners = [(4.5 if tenth % 2 else 11, tenth * math.tau / 10) for tenth in range(10)]
    pen.polygon(
        [(x + reach * math.sin(angle), y - reach * math.cos(angle)) for reach, angle in corners], _SYMBOL
    )


def _draw_globe(pen: ImageDraw.ImageDraw, x: int, y: int) -> None:
    for half_width, half_height in ((11, 11), (5, 11), (11, 0)):
        pen.ellipse((x - half_width, y - half_height, x + half_width, y + half_height), outline=_SYMBOL)


def _pieces_by_cell(state: State) -> dict[Cell, dict[Colour, int]]:
    cells: dict[Cell, dict[Colour, int]] = defaultdict(lambda: defaultdict(int))
    for seat, pieces in enumerate(state.pieces):
        for progress in pieces:
            cells[cell_of(state.rules, seat, progress)][seat_colour(state.rules, seat)] += 1
    return cells


def _draw_token(
    pen: ImageDraw.ImageDraw, middle: tuple[int, int], radius: int, colour: Colour, count: int
) -> None:
    pen.ellipse(_square(middle, radius), colour.fill, colour.edge, width=2)
    pen.text(middle, colour.name[0] if count == 1 else str(count), colour.ink, _font(radius + 4), anchor="mm")


def _middle(cell: Cell) -> tuple[int, int]:
    row, column = cell
    return column * _CELL + _CELL // 2, row * _CELL + _CELL // 2


def _square(middle: tuple[int, int], reach: int) -> tuple[int, int, int, int]:
    x, y = middle
    return x - reach, y - reach, x + reach, y + reach


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
