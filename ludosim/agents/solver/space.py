"""Numbers for all the positions of a small two-player game that await a throw.

A *side* is one player's pieces, with its misses and its lock. A *phase* is how far a turn has come: the
failed tries, the piece last moved and the run of sixes. Every turn begins in phase 0. A position is the
mover's seat, its side, the phase and the rival's side.
"""

import math
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import EMPTY_CORNER, PIECES
from ludosim.engine.dice import THIRD_SIX
from ludosim.engine.packed import (
    FINISHED,
    FLAGS,
    MOVER,
    POSITION,
    PROGRESS_MASK,
    SIXES,
    TRIES,
    UNLOCKED,
    PackedPosition,
    PackedPositions,
    flag,
    misses_in,
    piece_bytes,
    progress_in,
)
from ludosim.engine.rulebook import CompiledRules, Rulebook, compiled_rules
from ludosim.engine.throws import Numbers
from ludosim.engine.vector.compiling import inlined, quick_kernel, unrolled
from ludosim.engine.vector.records import local_copy
from ludosim.rules.board import CORNERS, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, corners, pieces_needed

NO_SIDE = -1  # for a player who has finished, or has more pieces in play than the game has
_LAST_MOVED = FLAGS["last_moved"]

SideNumbers = NDArray[np.int32]  # by the rank of the pieces, the misses and the lock


class Located(NamedTuple):
    seats: Numbers
    owns: Numbers
    phases: Numbers
    rivals: Numbers


def arrangements(rules: Rules) -> int:
    """Count the ways to place all the pieces with no seat finished, for any number of players and pieces."""
    return int(_placings_of_a_seat(rules) ** rules.players)


def _placings_of_a_seat(rules: Rules) -> int:
    homes = len(Geometry.of(rules).homes)
    others = len(Geometry.of(rules).places) - homes
    return sum(
        _multisets(homes, at_home) * _multisets(others, rules.pieces - at_home)
        for at_home in range(pieces_needed(rules))
    )


def _multisets(places: int, pieces: int) -> int:
    return math.comb(places + pieces - 1, pieces)


def _misses_and_locks(rules: Rules) -> tuple[int, int]:
    return 1 if rules.sure_six_after == "off" else rules.sure_six_after + 1, 1 + rules.capture_to_unlock


def phase_shape(rules: Rules) -> tuple[int, int, int]:
    """Count the values of a phase's three digits: the tries, the piece last moved and the sixes."""
    tries = rules.entry_tries + 1 if rules.entry_tries > 1 else 1
    last_moved = 1 + rules.pieces * (rules.three_sixes == "send_back")  # which piece, from 1
    return tries, last_moved, 1 if rules.three_sixes == "off" else THIRD_SIX


def side_count(rules: Rules) -> int:
    return _placings_of_a_seat(rules) * math.prod(_misses_and_locks(rules))


def distinct_seats(rules: Rules) -> int:
    """Opposite seats are alike, so one table serves both."""
    return 2 if rules.seating == "adjacent" else 1


def position_count(rules: Rules) -> int:
    return distinct_seats(rules) * math.prod(phase_shape(rules)) * int(side_count(rules) ** rules.players)


class Space:
    """Sides are numbered by their *level*, the sum of their pieces' progress, which most moves raise.

    A *stance* is the mover's side and the phase, numbered as `side * phases + phase`.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules, geometry = rules, Geometry.of(rules)
        self.phases, self.sides = math.prod(phase_shape(rules)), side_count(rules)
        self.stances = self.sides * self.phases
        placings = np.array([*combinations_with_replacement(geometry.places, rules.pieces)], np.uint8)
        placings = placings[np.isin(placings, geometry.homes).sum(axis=1) < pieces_needed(rules)]
        # Neighbours share their foremost pieces, and so read much the same values.
        placings = placings[np.lexsort([*placings.T, geometry.distance[placings].sum(axis=1)])]
        shape = len(placings), *_misses_and_locks(rules)
        placing, self._misses, self._unlocked = np.unravel_index(np.arange(self.sides), shape)
        self.pieces = placings[placing]
        self.levels: Numbers = geometry.distance[self.pieces].sum(axis=1)
        padding = np.full((self.sides, PIECES - rules.pieces), geometry.home, np.uint8)
        self._padded = np.sort(np.hstack([self.pieces, padding]))
        self._side_numbers = np.full(
            (_RANKS[-1, max(geometry.home, *geometry.places) + 1], *shape[1:]), NO_SIDE, np.int32
        )
        ranks = _RANKS[np.arange(PIECES), self._padded].sum(axis=1)
        self._side_numbers[ranks, self._misses, self._unlocked] = np.arange(self.sides)

    @staticmethod
    @lru_cache(maxsize=4)
    def of(rules: Rules) -> "Space":
        return Space(rules)

    def sides_on_one_place(self) -> Numbers:
        """List the sides whose pieces are all together, apart from those in the yard."""
        return np.flatnonzero(((self.pieces == YARD) | (self.pieces == self.pieces[:, -1:])).all(axis=1))

    def locate(self, positions: PackedPositions) -> Located:
        """The positions may also be those of a game with more pieces, of which the extra ones are home."""
        located = Located(*np.empty((len(Located._fields), len(positions)), np.int64))
        digits = phase_shape(self.rules)
        _locate(compiled_rules(self.rules), self._side_numbers, *digits, positions, *located)
        return located

    def positions(self, seat: int, stances: Numbers, rivals: Numbers) -> PackedPositions:
        """Return the position of each stance against each rival side, in that order."""
        corner, rival_corner = corners(self.rules)[seat], corners(self.rules)[1 - seat]
        colour = (rival_corner - corner) % CORNERS
        owns, phases = np.divmod(stances, self.phases)
        tries, which, sixes = np.unravel_index(phases, phase_shape(self.rules))
        last = np.where(which > 0, self.pieces[owns, which - 1], YARD)
        fields: dict[str, Any] = {"mover": corner, "turn": corner, "throw_owed": 1}
        fields |= {"tries": tries, "sixes": sixes}
        fields["last_moved"] = last * Geometry.of(self.rules).on_loop[last].astype(np.int64)
        own = self._with_only(0, owns)
        own["flags"] += sum(value << FLAGS[name].shift for name, value in fields.items())
        for empty in {*range(1, CORNERS)} - {colour}:
            own["pieces"][:, PIECES * empty : PIECES * (empty + 1)] = Geometry.of(self.rules).home
            own["flags"] += EMPTY_CORNER << FINISHED.shift + empty * FINISHED.width
        words = _as_words(own)[:, None] | _as_words(self._with_only(colour, rivals))
        return words.reshape(-1).view(POSITION)  # type: ignore[no-any-return]

    def _with_only(self, colour: int, sides: Numbers) -> PackedPositions:
        """Return positions in which this colour has these sides, and every other bit is zero."""
        pieces = np.zeros((len(sides), CORNERS, PIECES), np.uint8)
        misses = np.zeros((len(sides), CORNERS), np.int64)
        pieces[:, colour], misses[:, colour] = self._padded[sides], self._misses[sides]
        positions = np.zeros(len(sides), POSITION)
        positions["pieces"] = piece_bytes(pieces, misses)
        positions["flags"] = self._unlocked[sides] << UNLOCKED.shift + colour
        return positions


def _as_words(positions: PackedPositions) -> NDArray[Any]:
    return positions.view(np.int64).reshape(len(positions), -1)


# By piece and progress. Summed over a colour's sorted pieces, these give each placing a number of its own.
_RANKS = np.array(
    [[_multisets(place, piece + 1) for place in range(PROGRESS_MASK + 1)] for piece in range(PIECES)]
)


@quick_kernel
def _locate(
    rulebook: CompiledRules,
    side_numbers: SideNumbers,
    tries: int,
    lasts: int,
    sixes: int,
    positions: PackedPositions,
    seats: Numbers,
    owns: Numbers,
    phases: Numbers,
    rivals: Numbers,
) -> None:
    rules = local_copy(rulebook[0])
    for row in range(len(positions)):
        position, flags = positions[row], positions[row]["flags"]
        seats[row] = flag(flags, MOVER) != 0
        rival = CORNERS - rules.corner_stride if seats[row] else np.int64(rules.corner_stride)
        owns[row] = _side_of(rules, side_numbers, position, np.int64(0))
        rivals[row] = _side_of(rules, side_numbers, position, rival)
        last = _last_moved(rules, position) if lasts > 1 else 0
        phases[row] = (flag(flags, TRIES) % tries * lasts + last) * sixes + flag(flags, SIXES) * (sixes > 1)


@unrolled
def _side_of(rules: Rulebook, side_numbers: SideNumbers, position: PackedPosition, colour: Any) -> int:
    rank = 0
    for piece in range(PIECES):
        rank += _RANKS[piece, progress_in(position, PIECES * colour + piece)]
    misses = misses_in(position, colour) if rules.sure_six_after else 0
    side: int = side_numbers[
        rank, misses, flag(position["flags"], UNLOCKED, colour) * rules.capture_to_unlock
    ]
    return side


@inlined
def _last_moved(rules: Rulebook, position: PackedPosition) -> int:
    """Say which of the mover's pieces moved last, counting from 1 and leaving out the padding, or 0."""
    last, before = flag(position["flags"], _LAST_MOVED), 0
    for piece in range(PIECES):
        before += progress_in(position, piece) < last
    padding_before = (PIECES - rules.pieces) * (last > rules.home)
    return before - padding_before + 1 if last else 0
