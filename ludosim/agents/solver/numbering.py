"""Numbers for positions, in the order in which they are met."""

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.packed import OVER, POSITION, SIXES, PackedPositions
from ludosim.engine.streams import splitmix
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.rules.rules import Rules

UNNUMBERED = -1
_WORDS = POSITION.itemsize // 8  # two of pieces, and then the flags
_IS_OVER = OVER.mask
_PLACES_PER_POSITION = 4  # a table this empty seldom needs a second look

Numbers = NDArray[np.int64]
Words = NDArray[np.int64]  # by position
Table = NDArray[np.int32]  # a hash table of numbers


class Numbering:
    """Numbers up to `most` positions. A position in which the game is over gets no number."""

    def __init__(self, rules: Rules, most: int) -> None:
        # Where three sixes do nothing, their run is still counted, but does not tell positions apart.
        self._telling_flags = ~SIXES.mask if rules.three_sixes == "off" else ~0
        self._table = np.full(1 << (_PLACES_PER_POSITION * most).bit_length() - 1, UNNUMBERED, np.int32)
        self._known = np.empty((most + 1, _WORDS), np.int64)
        self.size = 0

    @property
    def has_overflowed(self) -> bool:
        return self.size == len(self._known)

    @property
    def positions(self) -> PackedPositions:
        """The positions so far, in the order of their numbers."""
        return self._known[: self.size].view(POSITION).ravel()

    def add(self, positions: PackedPositions) -> Numbers:
        """Return the positions' numbers. A new position gets the next number, while there is room."""
        return self._numbers(positions, room=len(self._known))

    def find(self, positions: PackedPositions) -> Numbers:
        return self._numbers(positions, room=0)

    def _numbers(self, positions: PackedPositions, room: int) -> Numbers:
        words = np.ascontiguousarray(positions).view(np.int64).reshape(-1, _WORDS)
        numbers = np.empty(len(positions), np.int64)
        self.size = _look_up(self._table, self._known, self.size, room, self._telling_flags, words, numbers)
        return numbers


@quick_kernel
def _look_up(
    table: Table, known: Words, size: int, room: int, telling_flags: int, words: Words, numbers: Numbers
) -> int:
    """Write each position's number, and add new positions while there is room. Return the new size."""
    for row in range(len(words)):
        near, far, flags = words[row, 0], words[row, 1], words[row, 2] & telling_flags
        place = _place_in(table, known, near, far, flags)
        if table[place] == UNNUMBERED and size < room and not flags & _IS_OVER:
            known[size, 0], known[size, 1], known[size, 2] = near, far, flags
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
        number = table[place]
        if (known[number, 0] == near) & (known[number, 1] == far) & (known[number, 2] == flags):
            break
        place = (place + 1) & last
    return place  # type: ignore[return-value]
