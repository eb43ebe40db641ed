"""The printed board: its symbols, and each place as (row, column), with corner 0 at the top left."""

from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property

from ludosim.rules.board import CORNERS, YARD, Board
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, board_of

Cell = tuple[int, int]


@dataclass(frozen=True)
class Grid:
    """The cells of a cross. The board's `name` decides its style."""

    name: str
    board: Board

    @property
    def arm(self) -> int:
        return (self.board.quarter - 1) // 2

    @property
    def side(self) -> int:
        return 2 * self.arm + 3

    @property
    def has_round_spots(self) -> bool:
        return self.name == "german"

    @cached_property
    def loop(self) -> tuple[Cell, ...]:
        """The cell of each loop square, from corner 0's start."""
        arm = self.arm
        inward = [(arm, column) for column in range(arm)]
        outward = [(row, arm) for row in reversed(range(arm))]
        inner_corner = [(arm, arm)] if self.name == "german" else []  # on other boards it is part of home
        quarter = [*inward, *inner_corner, *outward, (0, arm + 1)]
        cells = [self._turned(cell, corner) for corner in range(CORNERS) for cell in quarter]
        start = len(self.board.gap)
        return (*cells[start:], *cells[:start])

    def lane_cell(self, corner: int, progress: int) -> Cell:
        """Return the cell of a lane square, or of home."""
        return self._turned((self.side // 2, progress - self.board.turn_off), corner)

    def yard_cell(self, corner: int) -> Cell:
        middle = self.side // 4 - 1
        return self._turned((middle, middle), corner)

    def printed_number(self, square: int) -> int | None:
        """A Parchís board numbers its loop, with 5 at the first start."""
        return (square + len(self.board.gap)) % self.board.loop + 1 if self.name == "parchis" else None

    def _turned(self, cell: Cell, quarters: int) -> Cell:
        """Turn a cell of corner 0 to another corner. Parchís runs the other way round, so it is mirrored."""
        row, column = cell
        for _ in range(quarters):
            row, column = column, self.side - 1 - row
        return (column, row) if self.name == "parchis" else (row, column)


_grid = cache(Grid)


def grid_of(rules: Rules) -> Grid:
    return _grid(rules.board, board_of(rules))


def cell_of(rules: Rules, seat: int, progress: int) -> Cell:
    grid, square = grid_of(rules), rules.square(seat, progress)
    if square is not None:
        return grid.loop[square]
    geometry = Geometry.of(rules)
    if progress == YARD:
        return grid.yard_cell(geometry.corners[seat])
    return grid.lane_cell(geometry.corners[seat], min(progress, geometry.home_cell))


class Symbol(Enum):
    STAR = "*"
    GLOBE = "@"
    ARROW = ">"


def has_danish_symbols(rules: Rules) -> bool:
    """Where jumps go from one jump square to the next, a globe is safe and a star is a jump."""
    return bool(rules.jumps) and rules.jump_length == "next"


def symbol_of_safety(rules: Rules) -> Symbol:
    return Symbol.GLOBE if has_danish_symbols(rules) else Symbol.STAR


def symbols_on(rules: Rules, square: int) -> list[Symbol]:
    """List the symbols on a square that is no start. A safe square that is also a jump has two."""
    geometry = Geometry.of(rules)
    safety = [symbol_of_safety(rules)] if square in geometry.safe_stars else []
    jump = Symbol.STAR if has_danish_symbols(rules) else Symbol.ARROW
    return [*safety, jump] if square in geometry.jump_squares else safety


def protects_only_its_owner(rules: Rules) -> bool:
    return rules.safe_starts and rules.starts_protect == "owner"
