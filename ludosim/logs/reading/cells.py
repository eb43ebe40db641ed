"""What a log's cells say, as small numbers. Each distinct cell of a piece is read only once."""

import re
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ludosim.logs.histories import DIGIT_VALUES, FACES_OF_CODE, NOBODY, throw_code
from ludosim.logs.reading.headings import DICE, GAME, PLAYER, SOURCE, TARGET
from ludosim.logs.reading.tables import LogTable, Piece
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import whole_number
from ludosim.rules.values import FACES, MAX_DICE

NO_THROW, NO_FACES = 0, len(FACES_OF_CODE)  # the latter is a cell that has something else
NO_PLACE, NO_NUMBER = 255, 254  # for a source or a target: an empty cell, and one that has something else
PASSED_OVER = -1  # the game of a row that is blank, a comment, or the headings again
_MISSING = ("", "-", "na", "n/a", "nan", "null", "none", "\\n")  # as people and databases write it


class Cells(NamedTuple):
    """A piece of a log, with an item for each row."""

    first_row: int
    games: NDArray[np.int32]
    players: NDArray[np.int32]
    throws: NDArray[np.uint16]
    sources: NDArray[np.uint8]
    targets: NDArray[np.uint8]


class CellReader:
    """Numbers the games and the players as they first appear."""

    def __init__(self, table: LogTable) -> None:
        self._table = table
        self._games: dict[str, int] = {}
        self._players: dict[str, int] = {}
        self.game_ids: list[Any] = []  # as the log has them

    @property
    def names(self) -> list[str]:
        return list(self._players)

    def read(self, piece: Piece) -> Cells:
        rows = len(piece.cells[DICE][0])

        def column(role: str, read: Callable[[Any], int], kind: type[np.integer[Any]]) -> NDArray[Any]:
            if role not in piece.cells:
                return np.full(rows, read(None), kind)
            return _each(piece.cells[role][0], read, kind)

        is_row = self._are_rows(piece)
        piece = piece._replace(
            cells={role: [_kept(each, is_row) for each in own] for role, own in piece.cells.items()}
        )
        games, rows = np.full(rows, PASSED_OVER, np.int32), int(is_row.sum())
        games[is_row] = column(GAME, self._game, np.int32)
        return Cells(
            piece.first_row,
            games,
            column(PLAYER, self._player, np.int32),
            _throws(piece.cells[DICE]),
            column(SOURCE, _place, np.uint8),
            column(TARGET, _place, np.uint8),
        )

    def _are_rows(self, piece: Piece) -> NDArray[np.bool_]:
        dice, heading = piece.cells[DICE][0], self._table.headings[DICE][0]
        is_row = ~_each(dice, lambda cell: _text(cell) == heading, np.bool_)
        suspects = np.flatnonzero(_each(dice, lambda cell: _throw(cell) in (NO_THROW, NO_FACES), np.bool_))
        columns = [column.iloc[suspects] for own in piece.cells.values() for column in own]
        is_filled = np.any(
            [_each(each, lambda cell: bool(_text(cell)), np.bool_) for each in columns], axis=0
        )
        is_comment = np.any([_each(each, _is_a_comment, np.bool_) for each in columns], axis=0)
        is_row[suspects] &= is_filled & ~is_comment
        return is_row

    def _game(self, cell: Any) -> int:
        number = self._games.setdefault(text := _text(cell), len(self._games))
        if number == len(self.game_ids):
            self.game_ids.append(cell if text and isinstance(cell, int) else text)
        return number

    def _player(self, cell: Any) -> int:
        return self._players.setdefault(text, len(self._players)) if (text := _text(cell)) else NOBODY


def _kept(column: "pd.Series[Any]", is_row: NDArray[np.bool_]) -> "pd.Series[Any]":
    return column if is_row.all() else column[is_row]


def _each(column: "pd.Series[Any]", read: Callable[[Any], Any], kind: type[np.generic]) -> NDArray[Any]:
    try:
        codes, distinct = pd.factorize(column)
    except TypeError:  # A list of faces cannot be hashed.
        codes, distinct = pd.factorize(column.map(_text))
    values = [*map(read, distinct.tolist()), *([read(None)] if codes.min(initial=0) < 0 else [])]
    return np.array(values, kind)[codes]  # The code of a missing value is -1, which picks the last.


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, list | tuple | np.ndarray):
        return " ".join(map(_text, cell))
    if isinstance(cell, Real) and not isinstance(cell, int) and float(cell).is_integer():
        return str(int(float(cell)))  # One empty cell turns a column's whole numbers into floats.
    return "" if cell is None or cell != cell else str(cell)


def _is_a_comment(cell: Any) -> bool:
    return _text(cell).startswith("# ")


def _number(text: str, lowest: int, highest: int) -> int | None:
    """Read a whole number, which a spreadsheet may have written as 6.0, 6,0 or 6E+00."""
    with suppress(InputError):
        return whole_number(text.replace(",", "."), lowest, highest)
    return None


def _place(cell: Any) -> int:
    if (text := _text(cell)).lower() in _MISSING:
        return NO_PLACE
    return NO_NUMBER if (place := _number(text, 0, NO_NUMBER)) is None else place


def _throw(cell: Any) -> int:
    if (text := _text(cell)).lower() in _MISSING:
        return NO_THROW
    words = [text] if _number(text, FACES[0], FACES[-1]) else re.findall(r"[^\s,;+\[\]()]+", text)
    faces = [face for word in words if (face := _number(word, FACES[0], FACES[-1]))]
    return throw_code(faces) if len(faces) == len(words) <= MAX_DICE else NO_FACES


def _throws(columns: "list[pd.Series[Any]]") -> NDArray[np.uint16]:
    """Several columns have one die each."""
    codes = np.array([_each(column, _throw, np.uint16) for column in columns])
    if len(columns) == 1:
        return codes[0]  # type: ignore[no-any-return]
    has_a_gap = ((codes[:-1] == NO_THROW) & (codes[1:] != NO_THROW)).any(axis=0)
    is_wrong = has_a_gap | (codes >= DIGIT_VALUES[1]).any(axis=0)
    return np.where(is_wrong, NO_FACES, DIGIT_VALUES[: len(columns)] @ codes).astype(np.uint16)
