"""Numbers for all the positions of a small two-player game that await a throw."""

import math
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import EMPTY_CORNER, PIECES
from ludosim.engine.dice import THIRD_SIX
from ludosim.engine.packed import (
    FLAGS,
    MOVER,
    POSITION,
    SIXES,
    TRIES,
    UNLOCKED,
    PackedPositions,
    flag,
    misses_of,
    piece_bytes,
    pieces_of,
)
from ludosim.rules.board import CORNERS
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, board_of, corners, pieces_needed

MOST_PIECES = 2
Numbers = NDArray[np.int64]


def arrangements(rules: Rules) -> int:
    """Count the ways to place all the pieces with no seat finished, for any number of players and pieces."""
    homes = len(Geometry.of(rules).homes)
    others = len(Geometry.of(rules).places) - homes
    for_one_seat = sum(
        _multisets(homes, at_home) * _multisets(others, rules.pieces - at_home)
        for at_home in range(pieces_needed(rules))
    )
    return int(for_one_seat**rules.players)


def _multisets(places: int, pieces: int) -> int:
    return math.comb(places + pieces - 1, pieces)


def _other_digits(rules: Rules) -> dict[str, int]:
    """Name what tells positions apart besides their pieces, with the number of values of each."""
    locks = 2 if rules.capture_to_unlock else 1
    misses = 1 if rules.sure_six_after == "off" else rules.sure_six_after + 1
    return {
        "own_misses": misses,
        "rival_misses": misses,
        "seat": 2 if rules.seating == "adjacent" else 1,  # opposite seats are alike
        "own_unlocked": locks,
        "rival_unlocked": locks,
        "last": 1 + rules.pieces * (rules.three_sixes == "send_back"),  # which piece, from 1
        "sixes": 1 if rules.three_sixes == "off" else THIRD_SIX,
        "tries": rules.entry_tries + 1 if rules.entry_tries > 1 else 1,
    }


def position_count(rules: Rules) -> int:
    return arrangements(rules) * math.prod(_other_digits(rules).values())


class Space:
    """A position's number is made of digits: the mover's side, the rival's side and the circumstances."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._home = rules, board_of(rules).home
        sides = combinations_with_replacement(Geometry.of(rules).places, rules.pieces)
        homes = Geometry.of(rules).homes
        self._sides = np.array([side for side in sides if sum(map(side.count, homes)) < pieces_needed(rules)])
        padding = np.full((len(self._sides), PIECES - rules.pieces), self._home)
        self._rows = np.sort(np.hstack([self._sides, padding])).astype(np.uint8)
        # A side's four bytes, less the padding's, sum to a key that is quick to look up.
        self._side_of = np.zeros(1 << 16, np.int64)
        self._side_of[self._keys(self._rows)] = np.arange(len(self._sides))
        radices = {"own": len(self._sides), "rival": len(self._sides), **_other_digits(rules)}
        self._radices = {name: radix for name, radix in radices.items() if radix > 1}
        self.size = position_count(rules)

    def _keys(self, rows: NDArray[np.uint8]) -> NDArray[Any]:
        """Make a key of a side's first and last real piece. A piece in the gap sorts after the padding."""
        first, last = rows[:, 0], rows[:, self._rules.pieces - 1]
        if self._rules.capture_to_unlock:
            first = np.where(rows[:, -self._rules.pieces] > self._home, rows[:, -self._rules.pieces], first)
            last = np.where(rows[:, -1] > self._home, rows[:, -1], last)
        return first.astype(np.uint16) << 8 | last

    def _rival_colour(self, mover: Any) -> Any:
        return 1 + 2 * mover if "seat" in self._radices else corners(self._rules)[1]

    def numbers(self, positions: PackedPositions) -> Numbers:
        flags, colours = positions["flags"], pieces_of(positions)
        mover = flag(flags, MOVER)
        rival = self._rival_colour(mover)
        own = self._side_of[self._keys(colours[:, 0])]
        digits = {
            "own": lambda: own,
            "rival": lambda: self._side_of[self._keys(colours[_rows_for(rival), rival])],
            "own_misses": lambda: misses_of(positions)[:, 0],
            "rival_misses": lambda: misses_of(positions)[_rows_for(rival), rival],
            "seat": lambda: mover,
            "own_unlocked": lambda: flag(flags, UNLOCKED),
            "rival_unlocked": lambda: flag(flags, UNLOCKED, rival),
            "last": lambda: self._which_piece(own, flag(flags, FLAGS["last_moved"])),
            "sixes": lambda: flag(flags, SIXES),
            "tries": lambda: flag(flags, TRIES),
        }
        numbers = np.zeros(len(positions), np.int64)
        for name, radix in self._radices.items():
            numbers = numbers * radix + digits[name]()  # type: ignore[no-untyped-call]
        return numbers

    def _which_piece(self, sides: Numbers, progress: Numbers) -> Numbers:
        return np.where(progress == 0, 0, 1 + (progress != self._sides[sides, 0]))

    def positions(self, numbers: Numbers) -> PackedPositions:
        digits = dict.fromkeys(_other_digits(self._rules), np.zeros_like(numbers))
        digits |= zip(self._radices, np.unravel_index(numbers, list(self._radices.values())), strict=True)
        mover, rival = digits["seat"], self._rival_colour(digits["seat"])
        colours = np.full((len(numbers), CORNERS, PIECES), self._home, np.uint8)
        colours[:, 0], colours[_rows_for(rival), rival] = (
            self._rows[digits["own"]],
            self._rows[digits["rival"]],
        )
        last = np.where(digits["last"] > 0, self._sides[digits["own"], digits["last"] - 1], 0)
        on_loop = Geometry.of(self._rules).on_loop[last]
        fields: list[tuple[str, Any, Any]] = [
            ("mover", 0, mover),
            ("turn", 0, mover),
            ("throw_owed", 0, 1),
            ("sixes", 0, digits["sixes"]),
            ("tries", 0, digits["tries"]),
            ("last_moved", 0, last * on_loop),
            ("unlocked", 0, digits["own_unlocked"]),
            ("unlocked", rival, digits["rival_unlocked"]),
            *(("finished", colour, EMPTY_CORNER * (rival != colour)) for colour in range(1, CORNERS)),
        ]
        positions = np.zeros(len(numbers), POSITION)
        positions["pieces"] = colours.reshape(-1, CORNERS * PIECES)
        if "own_misses" in self._radices:
            misses = np.zeros((len(numbers), CORNERS), np.int64)
            misses[:, 0], misses[_rows_for(rival), rival] = digits["own_misses"], digits["rival_misses"]
            positions["pieces"] = piece_bytes(colours, misses)
        positions["flags"] = sum(
            value << FLAGS[name].shift + item * FLAGS[name].width for name, item, value in fields
        )
        return positions

    def from_the_end(self) -> NDArray[np.int32]:
        """Order all numbers with the furthest advanced first, so that most moves lead to an earlier one."""
        advance = self._sides.sum(axis=1).astype(np.int16)
        pairs = np.argsort(-np.add.outer(advance, advance).ravel(), kind="stable").astype(np.int32)
        each = self.size // len(pairs)
        return np.add.outer(pairs * each, np.arange(each, dtype=np.int32)[::-1]).ravel()

    def places_in_memory(self, order: NDArray[np.int32]) -> NDArray[np.int32]:
        """Place each number in memory so that a sweep in this order reads values that lie close together.

        Most moves pass the turn, and so lead to the first of the circumstances, with the sides swapped.
        """
        sides, each = len(self._sides), self.size // len(self._sides) ** 2
        ranks = np.empty(sides**2, np.int32)
        ranks[order[::each] // each] = np.arange(sides**2, dtype=np.int32)
        places = np.add.outer(ranks, np.arange(each, dtype=np.int32) * sides**2)
        places[:, 0] = ranks.reshape(sides, sides).T.ravel()
        return places.ravel()


def _rows_for(colours: Any) -> Any:
    """Return the index of rows that goes with one colour for all rows, or with a colour for each."""
    return np.arange(len(colours)) if isinstance(colours, np.ndarray) else slice(None)
