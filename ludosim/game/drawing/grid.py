"""The printed board: its symbols, and each place as (row, column), with corner 0 at the top left."""

from enum import Enum
from functools import cache

from ludosim.rules.board import BOARDS, CORNERS, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules

Cell = tuple[int, int]

SIDES = {"ludo": 15, "parchis": 19, "mini": 11, "german": 11}


def has_round_spots(board: str) -> bool:
    return board == "german"


def _turned(board: str, cell: Cell, quarters: int) -> Cell:
    """Turn a cell of corner 0 to another corner. Parchís runs the other way round, so it is mirrored."""
    row, column = cell
    for _ in range(quarters):
        row, column = column, SIDES[board] - 1 - row
    return (column, row) if board == "parchis" else (row, column)


@cache
def loop_cells(board: str) -> tuple[Cell, ...]:
    """Return the cell of each loop square, from corner 0's start."""
    arm = SIDES[board] // 2 - 1
    inward = [(arm, column) for column in range(arm)]
    outward = [(row, arm) for row in reversed(range(arm))]
    inner_corner = [(arm, arm)] if board == "german" else []  # on other boards it is part of home
    quarter = [*inward, *inner_corner, *outward, (0, arm + 1)]
    cells = [_turned(board, cell, corner) for corner in range(CORNERS) for cell in quarter]
    start = len(BOARDS[board].gap)
    return (*cells[start:], *cells[:start])


def lane_cell(board: str, corner: int, progress: int) -> Cell:
    """Return the cell of a lane square, or of home."""
    return _turned(board, (SIDES[board] // 2, progress - BOARDS[board].turn_off), corner)


def yard_cell(board: str, corner: int) -> Cell:
    middle = SIDES[board] // 4 - 1
    return _turned(board, (middle, middle), corner)


def cell_of(rules: Rules, seat: int, progress: int) -> Cell:
    square = rules.square(seat, progress)
    if square is not None:
        return loop_cells(rules.board)[square]
    geometry = Geometry.of(rules)
    if progress == YARD:
        return yard_cell(rules.board, geometry.corners[seat])
    return lane_cell(rules.board, geometry.corners[seat], min(progress, geometry.home_cell))


def printed_number(board: str, square: int) -> int | None:
    """A Parchís board numbers its loop, with 5 at the first start."""
    return (square + len(BOARDS[board].gap)) % BOARDS[board].loop + 1 if board == "parchis" else None


class Symbol(Enum):
    STAR = "*"
    GLOBE = "@"


def symbol_of_safety(rules: Rules) -> Symbol:
    """A board with jumps has the Danish symbols, where a globe is safe and a star is a jump."""
    return Symbol.GLOBE if rules.jumps else Symbol.STAR


def symbols_on(rules: Rules, square: int) -> list[Symbol]:
    """List the symbols on a square that is no start. A safe square that is also a jump has two."""
    geometry = Geometry.of(rules)
    safety = [symbol_of_safety(rules)] if square in geometry.safe_stars else []
    return [*safety, Symbol.STAR] if square in geometry.jump_squares else safety


def protects_only_its_owner(rules: Rules) -> bool:
    return rules.safe_starts and rules.starts_protect == "owner"
