"""A position in 24 bytes: a byte for each of the 16 pieces, then one word of flags.

The fields mean what they do in `Batch`, and are likewise seen from the mover. The flags have no room for
`misses`, so each colour's four bits of them lie in the top bits of its pieces' bytes. Read pieces with
`pieces_of` or `progress_in`, which leave those out.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import PIECES, Batch
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.vector.compiling import WIDTH, inlined, unrolled
from ludosim.engine.vector.lanes import LARGEST_BYTE, TRUE, Block, RowArray, filled
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.transposing import read_records, write_records
from ludosim.rules.board import CORNERS


class Bits(NamedTuple):
    shift: int
    width: int  # a width of 1 is a mask
    items: int = 1

    @property
    def mask(self) -> int:
        return ((1 << self.width * self.items) - 1) << self.shift


# fmt: off
FLAGS = {
    "mover":      Bits(shift=0,  width=2),
    "turn":       Bits(shift=2,  width=2),
    "over":       Bits(shift=4,  width=1),
    "throw_owed": Bits(shift=5,  width=1),
    "dice":       Bits(shift=6,  width=3, items=3),
    "bonus":      Bits(shift=15, width=5),
    "sixes":      Bits(shift=20, width=5),
    "last_moved": Bits(shift=25, width=7),
    "finished":   Bits(shift=32, width=3, items=4),
    "unlocked":   Bits(shift=44, width=1, items=4),
    "tries":      Bits(shift=48, width=3),
    "turns_left": Bits(shift=51, width=8),
}
# fmt: on

MOVER, TURN, OVER = FLAGS["mover"], FLAGS["turn"], FLAGS["over"]
DICE, BONUS, SIXES = FLAGS["dice"], FLAGS["bonus"], FLAGS["sixes"]
FINISHED, UNLOCKED = FLAGS["finished"], FLAGS["unlocked"]
TRIES, TURNS_LEFT = FLAGS["tries"], FLAGS["turns_left"]

PIECE_ROWS = CORNERS * PIECES
_PROGRESS_BITS = 7
PROGRESS_MASK = (1 << _PROGRESS_BITS) - 1
POSITION = np.dtype((np.record, [("pieces", np.uint8, PIECE_ROWS), ("flags", np.int64)]))
RAW_POSITION = np.dtype((np.void, POSITION.itemsize))  # NumPy copies these far faster than records

PackedPosition: TypeAlias = Any  # one POSITION record
PackedPositions: TypeAlias = NDArray[Any]

_FLAG_ROWS = np.array(
    [
        (Batch.fields[name].index + item, bits.shift + item * bits.width, (1 << bits.width) - 1)
        for name, bits in FLAGS.items()
        for item in range(bits.items)
    ]
)


@inlined
def flag(flags: Any, bits: Bits, item: int = 0) -> Any:
    """One field of a flags word, or of an array of them."""
    return flags >> (bits.shift + item * bits.width) & ((1 << bits.width) - 1)


def pieces_of(positions: PackedPositions) -> NDArray[np.uint8]:
    """Return the progress by position, colour and piece."""
    return (positions["pieces"] & PROGRESS_MASK).reshape(-1, CORNERS, PIECES)  # type: ignore[no-any-return]


def misses_of(positions: PackedPositions) -> NDArray[np.int64]:
    """Return the misses by position and colour."""
    bits = (positions["pieces"] >> _PROGRESS_BITS).reshape(-1, CORNERS, PIECES)
    return bits @ (1 << np.arange(PIECES))  # type: ignore[no-any-return]


def piece_bytes(pieces: NDArray[Any], misses: NDArray[Any]) -> NDArray[np.uint8]:
    """Join what `pieces_of` and `misses_of` return into the field "pieces" of packed positions."""
    bits = misses[:, :, None] >> np.arange(PIECES) & 1
    return (pieces | bits << _PROGRESS_BITS).reshape(-1, PIECE_ROWS).astype(np.uint8)  # type: ignore[no-any-return]


@inlined
def progress_in(position: PackedPosition, row: Any) -> int:
    return int(position.pieces[row]) & PROGRESS_MASK


@unrolled
def misses_in(position: PackedPosition, colour: int) -> int:
    misses = 0
    for piece in range(PIECES):
        misses |= int(position.pieces[PIECES * colour + piece]) >> _PROGRESS_BITS << piece
    return misses


@unrolled
def unpack(rules: Rulebook, position: PackedPosition, batch: Batch, lane: int) -> None:
    pieces, flags = position.pieces, position["flags"]
    for row in range(PIECE_ROWS):
        batch.pieces[row, lane] = pieces[row]
    if rules.sure_six_after:
        for row in range(PIECE_ROWS):
            batch.pieces[row, lane] &= PROGRESS_MASK
        for colour in range(CORNERS):
            batch.misses[colour, lane] = misses_in(position, colour)
    for field in range(len(_FLAG_ROWS)):
        row, shift, largest = _FLAG_ROWS[field, 0], _FLAG_ROWS[field, 1], _FLAG_ROWS[field, 2]
        batch.cells[row, lane] = (flags >> shift & largest) * (TRUE if largest == 1 else 1)


@unrolled
def pack(rules: Rulebook, batch: Batch, lane: int, position: PackedPosition) -> None:
    pieces, flags = position.pieces, 0
    for row in range(PIECE_ROWS):
        pieces[row] = batch.pieces[row, lane]
    if rules.sure_six_after:
        for row in range(PIECE_ROWS):
            pieces[row] |= (batch.misses[row // PIECES, lane] >> row % PIECES & 1) << _PROGRESS_BITS
    for field in range(len(_FLAG_ROWS)):
        row, shift, largest = _FLAG_ROWS[field, 0], _FLAG_ROWS[field, 1], _FLAG_ROWS[field, 2]
        flags |= (batch.cells[row, lane] & largest) << shift
    position["flags"] = flags


@compiled_block
class _PackedBatch(Block):
    rows = RowArray(POSITION.itemsize)  # the flags follow the pieces, low byte first


@unrolled
def unpack_batch(rules: Rulebook, positions: PackedPositions, start: int, batch: Batch) -> int:
    """Returns how many lanes got a position of their own. The other lanes repeat the last position."""
    rows = _PackedBatch().rows
    read_records(positions, start, rows)
    for row in range(PIECE_ROWS):
        batch.pieces[row] = rows[row]
    if rules.sure_six_after:
        for colour in range(CORNERS):
            batch.misses[colour] = filled(0)
        for row in range(PIECE_ROWS):
            batch.misses[row // PIECES] |= (rows[row] > PROGRESS_MASK) & (1 << row % PIECES)
            batch.pieces[row] &= PROGRESS_MASK
    for field in range(len(_FLAG_ROWS)):
        row, shift, largest = _FLAG_ROWS[field, 0], _FLAG_ROWS[field, 1], _FLAG_ROWS[field, 2]
        byte, bit = PIECE_ROWS + shift // 8, shift % 8
        value = rows[byte] >> bit
        if largest << bit > LARGEST_BYTE:
            value |= rows[byte + 1] << (8 - bit)
        batch.cells[row] = (value & 1) != 0 if largest == 1 else value & largest
    return min(WIDTH, len(positions) - start)


@unrolled
def pack_batch(rules: Rulebook, batch: Batch, positions: PackedPositions, start: int) -> None:
    """Pack as many lanes as the array has room for."""
    rows = _PackedBatch().rows
    for row in range(PIECE_ROWS):
        rows[row] = batch.pieces[row]
    if rules.sure_six_after:
        for row in range(PIECE_ROWS):
            rows[row] |= (batch.misses[row // PIECES] & (1 << row % PIECES) != 0) & (1 << _PROGRESS_BITS)
    for field in range(len(_FLAG_ROWS)):
        row, shift, largest = _FLAG_ROWS[field, 0], _FLAG_ROWS[field, 1], _FLAG_ROWS[field, 2]
        byte, bit, value = PIECE_ROWS + shift // 8, shift % 8, batch.cells[row] & largest
        rows[byte] |= value << bit
        if largest << bit > LARGEST_BYTE:
            rows[byte + 1] |= value >> (8 - bit)
    write_records(positions, start, rows)


def packed(pieces: Sequence[int], fields: Mapping[str, Sequence[int]]) -> PackedPositions:
    """An array of one position, from the items of each field."""
    flags = sum(
        int(value) << FLAGS[name].shift + item * FLAGS[name].width
        for name, values in fields.items()
        for item, value in enumerate(values)
    )
    return np.array([(pieces, flags)], POSITION)
