"""Numbers for positions, in the order in which they are met."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.packed import OVER, POSITION, SIXES, PackedPositions
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.streams import splitmix
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.rules.rules import Rules

UNNUMBERED = -1
_WORDS = np.dtype((np.record, [(name, np.int64) for name in ("near", "far", "flags")]))  # of a position
_IS_OVER, _SIXES = OVER.mask, SIXES.mask
_PLACES_PER_POSITION = 4  # a table this empty seldom needs a second look

Numbers = NDArray[np.int64]
Words = NDArray[Any]  # by position
Table = NDArray[np.int32]  # a hash table of numbers


class Numbering:
    """Numbers up to `most` positions. A position in which the game is over gets no number."""

    def __init__(self, rules: Rules, most: int) -> None:
        self._rulebook = compiled_rules(rules)
        self._table, self._known = _empty_table(most), np.empty(most + 1, _WORDS)
        self.size = 0

    @property
    def has_overflowed(self) -> bool:
        return self.size == len(self._known)

    @property
    def positions(self) -> PackedPositions:
        """The positions so far, in the order of their numbers."""
        return self._known[: self.size].view(POSITION)

    def add(self, positions: PackedPositions) -> Numbers:
        """Return the positions' numbers. A new position gets the next number, while there is room."""
        return self._numbers(positions, room=len(self._known))

    def find(self, positions: PackedPositions) -> Numbers:
        return self._numbers(positions, room=0)

    def _numbers(self, positions: PackedPositions, room: int) -> Numbers:
        words = np.ascontiguousarray(positions).view(_WORDS)
        numbers = np.empty(len(positions), np.int64)
        self.size = _look_up(self._rulebook, self._table, self._known, self.size, room, words, numbers)
        return numbers


@inlined
def merged(rulebook: CompiledRules, positions: PackedPositions) -> tuple[PackedPositions, Numbers]:
    """Return the distinct positions, and each one's row among them. Ended games are not merged."""
    count, words = len(positions), positions.view(_WORDS)
    distinct, rows = np.empty(count, _WORDS), np.empty(count, np.int64)
    size = _look_up(rulebook, _empty_table(count), distinct, 0, count, words, rows)
    return distinct[: _add_the_ended(distinct, size, words, rows)].view(POSITION), rows


@quick_kernel
def _add_the_ended(known: Words, size: int, words: Words, numbers: Numbers) -> int:
    for row in range(len(words)):
        if numbers[row] == UNNUMBERED:
            known[size], numbers[row], size = words[row], size, size + 1
    return size


@inlined
def _empty_table(most: int) -> Table:
    places = np.int64(1)
    while 2 * places <= _PLACES_PER_POSITION * most:
        places *= 2
    table = np.empty(places, np.int32)
    table[:] = UNNUMBERED
    return table


@quick_kernel
def _look_up(
    rulebook: CompiledRules, table: Table, known: Words, size: int, room: int, words: Words, numbers: Numbers
) -> int:
    """Write each position's number, and add new positions while there is room. Return the new size."""
    # Where three sixes do nothing, their run is still counted, but does not tell positions apart.
    telling_flags = ~0 if rulebook[0].third_six_is_void else ~_SIXES
    for row in range(len(words)):
        near, far, flags = words[row].near, words[row].far, words[row]["flags"] & telling_flags
        place = _place_in(table, known, near, far, flags)
        if table[place] == UNNUMBERED and size < room and not flags & _IS_OVER:
            known[size].near, known[size].far, known[size]["flags"] = near, far, flags
            table[place] = size
            size += 1
        numbers[row] = table[place]
    return size


@inlined
def _place_in(table: Table, known: Words, near: int, far: int, flags: int) -> int:
    """Find the place in the table that holds this position's number, or the empty one where it belongs."""
    last = len(table) - 1
    place = np.int64(splitmix(splitmix(np.uint64(near), far) ^ np.uint64(flags), 0) & np.uint64(last))
    while table[place] != UNNUMBERED:
        other = known[table[place]]
        if (other.near == near) & (other.far == far) & (other["flags"] == flags):
            break
        place = (place + 1) & last
    return place  # type: ignore[return-value]
