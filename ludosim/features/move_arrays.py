"""The legal moves of many decisions, as the arrays that a habit reads. See docs/reference/advice.md."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import PIECES
from ludosim.engine.packed import FINISHED, PackedPositions, flag
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.measuring import Bytes, measure_positions
from ludosim.features.move_features import FEATURE_NAMES
from ludosim.features.threats import chaser_distance, prey_distance
from ludosim.inputs import unknown
from ludosim.rules.board import CORNERS, START, YARD, Board
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_FLAG_FEATURES = {
    *("enters", "rearmost", "reaches_lane", "in_lane", "reaches_home", "goes_round", "capture"),
    *("breaks_pair", "safe_before", "makes_pair", "safe_after", "repelled"),
}


@dataclass(frozen=True, eq=False)
class Moves:
    """Each array has a row for each move, in order of decision and slot. Each `Feature` is one, by name."""

    rules: Rules
    _positions: PackedPositions
    _targets: Bytes  # these two go by decision and slot, in one index
    _features: Bytes
    _cells: Numbers  # that index, of each move

    @classmethod
    def of(cls, rules: Rules, positions: PackedPositions) -> Self:
        _, targets, features = measure_positions(compiled_rules(rules), positions)
        cells = np.flatnonzero(targets != 0)
        return cls(rules, positions, targets.ravel(), features.reshape(-1, features.shape[2]), cells)

    def __len__(self) -> int:
        return len(self._cells)

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name not in FEATURE_NAMES:
            known = [*FEATURE_NAMES, *(each for each in dir(self) if not each.startswith("_"))]
            raise AttributeError(str(unknown("array of moves", name, known)), name=None)
        feature = FEATURE_NAMES.index(name)
        is_measured = feature < self._features.shape[1]  # the last few are 0 under rules that lack them
        column = self._features[:, feature][self._cells] if is_measured else np.zeros(len(self))
        return column.astype(bool if name in _FLAG_FEATURES else np.int64)

    @property
    def board(self) -> Board:
        return self._geometry.board

    @property
    def source(self) -> Numbers:
        return self._positions["pieces"][self._decision, self._cells % PIECES].astype(np.int64)

    @property
    def target(self) -> Numbers:
        return self._targets[self._cells].astype(np.int64)

    @property
    def end(self) -> Numbers:
        """Where the piece then stands: elsewhere than its target after a jump or a repulse."""
        sent_back_to = START if self.rules.captured_to == "start" else YARD
        advanced = np.where(
            self.steps_gained, self._geometry.distance[self.target] + self.steps_gained, self.target
        )
        return np.where(self.repelled, sent_back_to, advanced)

    @property
    def pieces(self) -> Numbers:
        """By move, colour and piece, ascending. Colour 0 moves, and colour k sits k corners later."""
        return self._pieces.take(self._decision, axis=0).astype(np.int64)

    @property
    def own_after(self) -> Numbers:
        """By move and piece: where the mover's pieces stand after it."""
        own = self._pieces[:, 0].take(self._decision, axis=0).astype(np.int64)
        own[np.arange(len(self)), self._cells % PIECES] = self.end
        return own[:, : self.rules.pieces]

    @property
    def rivals(self) -> Flags:
        """By move and colour: is it a rival that still plays?"""
        return self._rivals.take(self._decision, axis=0)

    @property
    def leader_standing(self) -> Numbers:
        """The greatest standing among the rivals, counted as `victim_standing` is."""
        pieces, board = self._pieces, self.board
        quarters = self._geometry.distance[pieces] >> 2
        standings = sum(quarters[:, :, piece] for piece in range(PIECES)) * self._rivals
        padding = (PIECES - self.rules.pieces) * (board.home >> 2)
        return np.maximum.reduce(list(standings.T)).astype(np.int64)[self._decision] - padding  # type: ignore[no-any-return]

    def on_loop(self, place: Numbers) -> Flags:
        return self._geometry.on_loop[place]

    def on_safe_square(self, place: Numbers) -> Flags:
        """A start or a star, if the rules make it safe."""
        return self._geometry.is_safe[place]

    def chaser(self, place: Numbers) -> Numbers:
        """Squares back from each of the mover's places to the nearest rival piece that will pass it."""
        return chaser_distance(self._geometry, self._rivals_pieces, place)

    def prey(self, place: Numbers) -> Numbers:
        """Squares on from each of the mover's places to the nearest rival piece before the turn-off."""
        return prey_distance(self._geometry, self._rivals_pieces, place)

    def any(self, flags: Flags) -> Flags:
        """For each move: does any move of its decision have the flag?"""
        found = np.zeros(len(self._positions), bool)
        found[self._decision[np.flatnonzero(flags)]] = True
        return found[self._decision]

    def most(self, values: NDArray[Any]) -> Flags:
        """For each move: has no move of its decision a greater value?"""
        greatest = np.full(len(self._positions), values.min(), values.dtype)
        np.maximum.at(greatest, self._decision, values)
        return values == greatest[self._decision]  # type: ignore[no-any-return]

    def least(self, values: NDArray[Any]) -> Flags:
        return self.most(-1 * values)

    @property
    def _geometry(self) -> Geometry:
        return Geometry.of(self.rules)

    @cached_property
    def _decision(self) -> Numbers:
        return self._cells // self._slots

    @property
    def _slots(self) -> int:
        return PIECES * ((1 << self.rules.dice) - 1)

    @property
    def _pieces(self) -> Bytes:
        return self._positions["pieces"].reshape(-1, CORNERS, PIECES)

    @property
    def _rivals(self) -> Flags:
        colours: Any = np.arange(CORNERS)
        may_be = ~Sides.of(self.rules).are_allied(colours, 0)
        return may_be & (flag(self._positions["flags"][:, None], FINISHED, colours) == 0)  # type: ignore[no-any-return]

    @property
    def _rivals_pieces(self) -> Numbers:
        return np.where(self.rivals[:, :, None], self.pieces, YARD)


def narrowed(moves: Moves, wanted: Flags) -> Moves:
    """The wanted moves. A decision with none keeps all of its moves."""
    return replace(moves, _cells=moves._cells[wanted | ~moves.any(wanted)])


def decisions_and_slots(moves: Moves) -> tuple[Numbers, Bytes]:
    return moves._decision, (moves._cells - moves._decision * moves._slots).astype(np.uint8)


def weighted_sums(moves: Moves, weights: NDArray[np.int32]) -> Numbers:
    features = moves._features.take(moves._cells, axis=0)
    return np.einsum("mf,f->m", features, weights[: features.shape[1]]).astype(np.int64)  # type: ignore[no-any-return]
