"""A whole log in memory, at nine bytes a row, with each game's rows side by side."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.successors import Indices
from ludosim.logs.histories import NOBODY, Lists
from ludosim.logs.reading.cells import PASSED_OVER, CellReader, Cells
from ludosim.logs.reading.tables import LogTable
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.progress import OnProgress
from ludosim.rules.board import CORNERS

MOST_ROWS = 10**9
NO_NAME, ONE_TOO_MANY = 255, CORNERS
# A row's `name` counts the game's players in the order in which they first appear.
ROW = np.dtype([("throw", np.uint16), ("name", np.uint8), ("source", np.uint8), ("target", np.uint8)])


class _Numbering(NamedTuple):
    """The game of each row of a piece, by which a row's number in the log is found again."""

    first_row: int
    games: NDArray[np.int32]


@dataclass(frozen=True)
class Log:
    rows: Lists  # of ROW
    game_ids: list[Any]
    names: list[str]  # by player
    players: NDArray[np.int32]  # by game, in the order of their first rows
    _numberings: list[_Numbering]

    @classmethod
    def read(cls, table: LogTable, on_progress: OnProgress) -> Self:
        reader, players = CellReader(table), np.empty((0, CORNERS), np.int32)
        lengths, pieces = np.zeros(0, np.int64), []
        # The system takes back one large block when it is freed, but seldom many small ones.
        all_games, all_rows = bytearray(), bytearray()
        for piece in table:
            cells = reader.read(piece)
            games, more = cells.games[cells.games != PASSED_OVER], len(reader.game_ids) - len(players)
            players = np.pad(players, ((0, more), (0, 0)), constant_values=NOBODY)
            lengths = np.pad(lengths, (0, more)) + np.bincount(games, minlength=len(players))
            pieces.append((cells.first_row, len(all_games), len(cells.games)))
            all_games += cells.games.tobytes()
            all_rows += _rows_of(cells, _names(players, games, cells.players)).tobytes()
            if (count := int(lengths.sum())) > MOST_ROWS:
                raise InputError(f"the log has more rows than the limit of {MOST_ROWS:,}; split it by game")
            on_progress(0, None, f"Read {count:,} rows")
        numberings = [
            _Numbering(first_row, np.frombuffer(all_games, np.int32, count, offset))
            for first_row, offset, count in pieces
        ]
        return cls(
            _by_game(all_rows, numberings, lengths), reader.game_ids, reader.names, players, numberings
        )

    def row_numbers(self, games: Indices, places: Indices) -> Indices:
        """Find the number that the log gives to one row of each of these games, from its place in `rows`."""
        wanted, numbers = np.full(len(self.game_ids) + 1, -1), np.zeros(len(self.game_ids), np.int64)
        wanted[games], free = places, self.rows.starts.copy()
        for first_row, all_games in self._numberings:
            at = np.flatnonzero(wanted[all_games] >= 0)  # PASSED_OVER picks the spare item at the end.
            found = at[_places(all_games[at], free) == wanted[all_games[at]]]
            numbers[all_games[found]] = first_row + found
        return numbers[games]


def _rows_of(cells: Cells, names: NDArray[np.uint8]) -> NDArray[Any]:
    rows = np.empty(len(names), ROW)
    rows["throw"], rows["name"], rows["source"], rows["target"] = cells.throws, names, *cells[-2:]
    return rows


def _by_game(all_rows: bytearray, numberings: list[_Numbering], lengths: Indices) -> Lists:
    rows = Lists.of(np.empty(lengths.sum(), ROW), lengths)
    raw, free = rows.values.view(f"V{ROW.itemsize}"), rows.starts.copy()
    left = np.frombuffer(all_rows, raw.dtype)
    for _, games in numberings:
        places = _places(games[games != PASSED_OVER], free)
        raw[places], left = left[: len(places)], left[len(places) :]
    return rows


def _names(
    seen: NDArray[np.int32], games: NDArray[np.int32], players: NDArray[np.int32]
) -> NDArray[np.uint8]:
    """Give each row its ROW's `name`, and add a game's new players to those that it has `seen`."""
    names = np.where(players == NOBODY, NO_NAME, ONE_TOO_MANY).astype(np.uint8)
    open_rows = np.flatnonzero(players != NOBODY)
    for name, of_game in enumerate(seen.T):
        new = open_rows[of_game[games[open_rows]] == NOBODY]
        new_games, firsts = np.unique(games[new], return_index=True)
        of_game[new_games] = players[new[firsts]]
        is_named = of_game[games[open_rows]] == players[open_rows]
        names[open_rows[is_named]], open_rows = name, open_rows[~is_named]
    return names


def _places(games: NDArray[np.int32], free: Indices) -> Indices:
    """Hand each row the next free place of its game."""
    order = np.argsort(games, kind="stable")
    in_order = games[order]
    firsts = np.flatnonzero(np.diff(in_order, prepend=PASSED_OVER))
    counts, places = np.diff(firsts, append=len(games)), np.empty(len(games), np.int64)
    places[order] = np.arange(len(games)) + np.repeat(free[in_order[firsts]] - firsts, counts)
    free[in_order[firsts]] += counts
    return places
