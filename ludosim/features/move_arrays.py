"""The legal moves of many decisions, as the arrays that a habit reads. See docs/tasks/test-your-advice.md."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ludosim.engine.batch import PIECES
from ludosim.engine.packed import PackedPositions, pieces_of
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.move_features import FEATURE_NAMES
from ludosim.features.move_list import MoveList, list_moves, write_greatest, write_wanted
from ludosim.features.threats import write_nearest
from ludosim.plumbing.inputs import unknown
from ludosim.rules.board import Board
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, board_of
from ludosim.rules.values import FACES

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_FLAG_FEATURES = {
    *("enters", "rearmost", "reaches_lane", "in_lane", "reaches_home", "goes_round", "capture"),
    *("breaks_pair", "safe_before", "makes_pair", "safe_after", "repelled"),
}


@dataclass(frozen=True, eq=False)
class Moves:
    """Each array has a row for each move, in order of decision and slot. Every `Feature` is an array too."""

    rules: Rules
    _positions: PackedPositions  # by decision
    _records: MoveList

    @classmethod
    def of(cls, rules: Rules, positions: PackedPositions) -> Self:
        return cls(rules, positions, list_moves(compiled_rules(rules), positions))

    def __len__(self) -> int:
        return len(self._records)

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name not in FEATURE_NAMES:
            known = [*FEATURE_NAMES, *(each for each in dir(self) if not each.startswith("_"))]
            raise AttributeError(str(unknown("array of moves", name, known)), name=None)
        column: NDArray[Any] = self._records["features"][:, FEATURE_NAMES.index(name)]
        return column.astype(bool if name in _FLAG_FEATURES else np.int64)

    @property
    def board(self) -> Board:
        return board_of(self.rules)

    @property
    def source(self) -> Numbers:
        return self._records["source"].astype(np.int64)

    @property
    def target(self) -> Numbers:
        return self._records["target"].astype(np.int64)

    @property
    def end(self) -> Numbers:
        """Where the piece then stands: elsewhere than its target after a jump or a repulse."""
        return self._records["end"].astype(np.int64)

    @property
    def pieces(self) -> Numbers:
        """By move, colour and piece, ascending. Colour 0 moves, and colour k sits k corners later."""
        return self._pieces.astype(np.int64)

    @property
    def own_after(self) -> Numbers:
        """By move and piece: where the mover's pieces stand after it."""
        own = self._pieces[:, 0].astype(np.int64)
        own[np.arange(len(self)), self._records["slot"] % PIECES] = self._records["end"]
        return own[:, : self.rules.pieces]

    @property
    def rivals(self) -> Flags:
        """By move and colour: is it a rival that still plays?"""
        return self._records["rivals"].astype(bool)

    @property
    def leader_standing(self) -> Numbers:
        """The greatest standing among the rivals, counted as `victim_standing` is."""
        return self._records["leader_standing"].astype(np.int64)

    def on_loop(self, place: Numbers) -> Flags:
        return Geometry.of(self.rules).on_loop[place]

    def on_safe_square(self, place: Numbers) -> Flags:
        """Say whether each place is a start or a star that the rules make safe."""
        return Geometry.of(self.rules).is_safe[place]

    def chaser(self, place: Numbers) -> Numbers:
        """Squares back from each of the mover's places to the nearest rival piece that will pass it."""
        return self._nearest(place, is_ahead=False)

    def prey(self, place: Numbers) -> Numbers:
        """Squares on from each of the mover's places to the nearest rival piece before the turn-off."""
        return self._nearest(place, is_ahead=True)

    def any(self, flags: Flags) -> Flags:
        """For each move: does any move of its decision have the flag?"""
        return self._greatest(self._one_for_each(flags, bool))

    def most(self, values: NDArray[Any]) -> Flags:
        """For each move: has no move of its decision a greater value?"""
        values = self._one_for_each(values, np.int64 if np.can_cast(values.dtype, np.int64) else np.float64)
        return values == self._greatest(values)  # type: ignore[no-any-return]

    def least(self, values: NDArray[Any]) -> Flags:
        return self.most(-1 * values)

    @property
    def _pieces(self) -> NDArray[np.uint8]:
        return pieces_of(self._positions.take(self._records["decision"]))

    def _greatest(self, values: NDArray[Any]) -> NDArray[Any]:
        greatest = np.empty_like(values)
        write_greatest(self._records, values, greatest)
        return greatest

    def _nearest(self, place: Numbers, is_ahead: bool) -> Numbers:
        squares = self._one_for_each(Geometry.of(self.rules).square[0][place], np.int64)
        places, distances = self._one_for_each(place, np.int64), np.empty(len(self), np.int64)
        write_nearest(
            compiled_rules(self.rules), self._positions, self._records, places, squares, is_ahead, distances
        )
        return distances

    def _one_for_each(self, values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
        """Make one value for each move. The values may be a user's, and kernels check no bounds."""
        array = np.ascontiguousarray(values, dtype)
        return array if array.shape == (len(self),) else np.broadcast_to(array, len(self)).copy()


def narrowed(moves: Moves, flags: Flags, wanted: bool) -> Moves:
    """Keep the moves whose flag is the wanted one. A decision with no such move keeps all its moves."""
    kept = np.empty_like(moves._records)
    count = write_wanted(moves._records, moves._one_for_each(flags, bool), wanted, kept)
    return Moves(moves.rules, moves._positions, kept[:count])


def records_of(moves: Moves) -> MoveList:
    """This is no attribute of `Moves`, because every attribute is offered to users' habits."""
    return moves._records


def decisions_and_slots(moves: Moves) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    return moves._records["decision"], moves._records["slot"]


def longest_throw(rules: Rules) -> int:
    """Return the most squares that one throw can move a piece, before any extra throw or bonus."""
    return max(FACES) * rules.dice + rules.six_counts_seven


def starts_in_danger(moves: Moves) -> Flags:
    """Danger is a rival within one throw, whereas the features of a move stop at six squares."""
    is_chased = moves.chaser(moves.source) <= longest_throw(moves.rules)
    return (moves.risk_before > 0) | (is_chased & ~moves.safe_before)  # type: ignore[no-any-return]


def ends_in_danger(moves: Moves) -> Flags:
    is_chased = moves.chaser(moves.end) <= longest_throw(moves.rules)
    return (moves.risk_after > 0) | (is_chased & ~moves.safe_after)  # type: ignore[no-any-return]
