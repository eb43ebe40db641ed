"""What is noted while many games are watched: samples of their positions, and the trail of each piece."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import PIECES
from ludosim.engine.packed import (
    MOVER,
    POSITION,
    PackedPosition,
    PackedPositions,
    flag,
    pieces_of,
    progress_in,
)
from ludosim.engine.successors import Indices
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.features.move_features import Feature
from ludosim.features.move_list import MoveList
from ludosim.rules.board import CORNERS, START, YARD

Array = NDArray[Any]
ByPiece = NDArray[np.int16]  # The axes are game, corner and piece.

_LANDING = np.dtype(
    (np.record, [("game", np.int64), ("piece", np.int64), ("life", np.int16), ("target", np.uint8)]),
    align=True,
)
_CAPTURE = np.dtype((np.record, [("game", np.int64), ("progress", np.int16)]), align=True)


class Sample(NamedTuple):
    games: Indices
    positions: PackedPositions

    def where(self, kept: Any) -> Self:
        """Keep the flagged rows. NumPy's indexing would give up the GIL four times, and slow threads."""
        count = np.count_nonzero(kept)
        chosen = type(self)(np.empty(count, np.int64), np.empty(count, POSITION))
        _copy_kept(self.games, self.positions, kept, chosen.games, chosen.positions)
        return chosen

    @classmethod
    def joined(cls, samples: Sequence[Self]) -> Self:
        games, positions = zip(*samples, strict=True)
        return cls(np.concatenate(games), joined_records(positions))


def joined_records(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """NumPy is slow to concatenate many arrays of records, since it compares their fields."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), parts[0].dtype)


@quick_kernel
def _copy_kept(
    games: Indices,
    positions: PackedPositions,
    kept: NDArray[np.bool_],
    kept_games: Indices,
    kept_positions: PackedPositions,
) -> None:
    count = 0
    for row in range(len(games)):
        if kept[row]:
            kept_games[count], kept_positions[count] = games[row], positions[row]
            count += 1


class Trails:
    """A piece's life ends when it is sent back. The methods take the games' numbers and their positions."""

    def __init__(self, openings: PackedPositions) -> None:
        colours = (np.arange(CORNERS) - flag(openings["flags"], MOVER)[:, None]) % CORNERS
        by_colour = pieces_of(openings).astype(np.int16)
        self._places: ByPiece = by_colour[np.arange(len(openings))[:, None], colours]
        self._lives = np.zeros_like(self._places)
        self._landings, self._captures = [np.empty(0, _LANDING)], [np.empty(0, _CAPTURE)]
        self._room = np.empty(self._places.size, _CAPTURE)

    def note_throws(self, games: Indices, after: PackedPositions) -> None:
        """Follow throws, since a third six may send a piece back."""
        _follow_throws(self._places, self._lives, games, after)

    def note_moves(
        self, games: Indices, before: PackedPositions, moves: MoveList, slots: Array, after: PackedPositions
    ) -> None:
        """`moves` are all that were legal, and `slots` those that were played."""
        landings = np.empty(len(games), _LANDING)
        captures = _follow_moves(
            self._places, self._lives, games, before, moves, slots, after, landings, self._room
        )
        self._landings.append(landings)
        self._captures.append(self._room[:captures].copy())

    def captures(self) -> list[Array]:
        """Return the game and the progress of each piece that was captured."""
        captures = joined_records(self._captures)
        return [captures["game"], captures["progress"]]

    def landings(self, homes: range) -> list[Array]:
        """Return the game and target of each move, and whether its piece later got home or was sent back."""
        landings = joined_records(self._landings)
        sent_back = landings["life"] < self._lives.ravel()[landings["piece"]]
        got_home = ~sent_back & np.isin(self._places.ravel(), homes)[landings["piece"]]
        return [landings["game"], landings["target"], got_home, sent_back]


@quick_kernel
def _follow_throws(places: ByPiece, lives: ByPiece, games: Indices, after: PackedPositions) -> None:
    for row in range(len(games)):
        for corner in range(CORNERS):
            own = places[games[row], corner]
            gone, back_to = _sent_back(own, after[row], corner)
            for piece in range(PIECES):
                if gone >> piece & 1:
                    own[piece] = back_to
                    lives[games[row], corner, piece] += 1


@quick_kernel
def _follow_moves(
    places: ByPiece,
    lives: ByPiece,
    games: Indices,
    before: PackedPositions,
    moves: MoveList,
    slots: Array,
    after: PackedPositions,
    landings: Array,
    captures: Array,
) -> int:
    """Write a landing for each game, and then the captures. Return the count of captures."""
    for index in range(len(moves)):
        row = moves[index].decision
        if moves[index].slot == slots[row]:
            mover = flag(before[row]["flags"], MOVER)
            _advance_piece(places, lives, games[row], mover, moves[index], landings[row])
    count = 0
    for row in range(len(games)):
        for corner in range(CORNERS):
            own = places[games[row], corner]
            gone, back_to = _sent_back(own, after[row], corner)
            for piece in range(PIECES):
                if gone >> piece & 1:
                    if corner != flag(before[row]["flags"], MOVER):  # Or else a finished seat has left.
                        captures[count].game, captures[count].progress = games[row], own[piece]
                        lives[games[row], corner, piece] += 1
                        count += 1
                    own[piece] = back_to
    return count


@inlined
def _advance_piece(places: ByPiece, lives: ByPiece, game: int, mover: int, move: Any, landing: Any) -> None:
    piece = 0
    while piece < PIECES - 1 and places[game, mover, piece] != move.source:
        piece += 1
    landing.game, landing.piece = game, (game * CORNERS + mover) * PIECES + piece
    landing.target, landing.life = move.target, lives[game, mover, piece]
    places[game, mover, piece] = move.end
    lives[game, mover, piece] += move.features[Feature.REPELLED.value]


@inlined
def _sent_back(places: Array, position: PackedPosition, corner: int) -> tuple[int, int]:
    """Return a bit for each of a corner's pieces that has left its place, and the place where they went."""
    first = PIECES * ((corner - flag(position["flags"], MOVER)) % CORNERS)
    gone, progress_lost, more_on_start = 0, 0, 0
    for piece in range(PIECES):
        progress_lost += int(places[piece]) - progress_in(position, first + piece)
        more_on_start += int(progress_in(position, first + piece) == START) - int(places[piece] == START)
    for piece in range(PIECES if progress_lost else 0):
        among_equals, still_there = 0, 0
        for other in range(PIECES):
            among_equals += int(other <= piece and places[other] == places[piece])
            still_there += int(progress_in(position, first + other) == places[piece])
        gone |= int(among_equals > still_there) << piece
    return gone, START if more_on_start > 0 else YARD
