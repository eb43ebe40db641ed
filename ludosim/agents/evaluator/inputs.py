"""What the network sees of a position that awaits a throw: a few dozen active inputs out of many.

Each row of `Codes` picks at most one input from a table; code 0 picks none. All is seen from the mover.
"""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import EMPTY_CORNER, PARTNER, PIECES, Batch
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.squares import count_at, own_square
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import Block, RowArray, filled, minimum, where
from ludosim.engine.vector.lowering import compiled_block
from ludosim.features.threats import (
    FAR,
    chaser_square,
    gap_to_chaser,
    is_sheltered,
    near_chasers,
    on_path_of,
    travelled,
)
from ludosim.rules.board import CORNERS, YARD

OTHERS = CORNERS - 1
_STAGES = 9  # progress on the loop, in eighths

# A colour's rows, and the size of the table that each picks from.
_PROGRESS, _PAIR, _THREAT = 0, PIECES, 2 * PIECES - 1
_CENSUS, _REARMOST, _LOCKED = range(_THREAT + PIECES * OTHERS, _THREAT + PIECES * OTHERS + 3)
_COLOUR_ROWS = _LOCKED + 1
_SIXES = CORNERS * _COLOUR_ROWS
PARTS, PART_ROWS = 2, 48  # a part's rows fit the bits of a word
ROWS = PARTS * PART_ROWS  # those after _SIXES stay 0
_SIZES = {
    "progress": 72,
    "pair": 18,
    "threat": 5 * _STAGES,
    "census": 25,
    "rearmost": 36,
    "locked": 1,
    "sixes": 2,
}

_OWN_TABLES: list[tuple[Any, ...]] = [
    (name, colour)
    for name in ("progress", "pair", "census", "rearmost", "locked")
    for colour in range(CORNERS)
]
_THREAT_TABLES = [
    ("threat", colour, chaser) for colour, chaser in product(range(CORNERS), repeat=2) if colour != chaser
]
_TABLES = [*_OWN_TABLES, *_THREAT_TABLES, ("sixes",)]
_ENDS = np.cumsum([_SIZES[table[0]] for table in _TABLES]).tolist()

BIAS = 1  # always active; input 0 never is
TABLE_INPUTS = {
    table: range(2 + end - _SIZES[table[0]], 2 + end) for table, end in zip(_TABLES, _ENDS, strict=True)
}
INPUTS = 2 + _ENDS[-1]


def roles_for(players: int) -> tuple[int, ...]:
    """The colour whose inputs and output stand for each colour. A lone rival is the same wherever it sits."""
    return (0, PARTNER, PARTNER, PARTNER) if players == 2 else tuple(range(CORNERS))


def row_offsets(roles: tuple[int, ...]) -> NDArray[np.uint16]:
    """For each row, the number to add to a code to get its input."""
    tables: list[tuple[Any, ...]] = []
    for colour, role in enumerate(roles):
        chasers = [roles[(colour + later) % CORNERS] for later in range(1, CORNERS)]
        tables += [("progress", role)] * PIECES + [("pair", role)] * (PIECES - 1)
        tables += [("threat", role, chaser) for _ in range(PIECES) for chaser in chasers]
        tables += [("census", role), ("rearmost", role), ("locked", role)]
    never_active = range(1, 2)  # a threat between two colours of one role
    return np.array(
        [TABLE_INPUTS.get(table, never_active).start - 1 for table in [*tables, ("sixes",)]], np.uint16
    )


@compiled_block
class Codes(Block):
    rows = RowArray(ROWS)
    active = RowArray(ROWS // 8)  # a bit for each row that is not 0
    racing = RowArray(CORNERS)  # masks: the colour can still be the next to win
    chasers = RowArray(CORNERS * PIECES)  # as in `Rivals`


@inlined
def encode(rules: Rulebook, batch: Batch, codes: Codes) -> None:
    for row in range(CORNERS * PIECES):
        codes.chasers[row] = chaser_square(batch.pieces[row])
    for colour in range(CORNERS):
        finished = batch.finished[colour]
        codes.racing[colour] = finished != EMPTY_CORNER if rules.teams else finished == 0
        _encode_colour(rules, batch, codes, colour)
    codes.rows[_SIXES] = batch.sixes if rules.third_six_is_void else filled(0)
    _mark_active(codes)


@inlined
def _encode_colour(rules: Rulebook, batch: Batch, codes: Codes, colour: int) -> None:
    first, racing = _COLOUR_ROWS * colour, codes.racing[colour]
    rearmost = filled(255)
    for piece in range(PIECES):
        progress = batch.pieces[PIECES * colour + piece]
        out = travelled(rules, progress) & (progress != rules.home)
        codes.rows[first + _PROGRESS + piece] = out
        if piece:
            paired = (progress == batch.pieces[PIECES * colour + piece - 1]) & (out != 0)
            codes.rows[first + _PAIR + piece - 1] = ((out >> 2) + 1) & paired
        _encode_threats(rules, batch, codes, colour, piece)
        rearmost = minimum(rearmost, out - 1)
    at_home, in_yard = count_at(batch, colour, filled(rules.home)), count_at(batch, colour, filled(YARD))
    codes.rows[first + _CENSUS] = (at_home * (PIECES + 1) + in_yard + 1) & racing
    codes.rows[first + _REARMOST] = ((rearmost >> 1) + 1) & (rearmost != 255)
    codes.rows[first + _LOCKED] = ~batch.unlocked[colour] & racing & rules.capture_to_unlock


@inlined
def _encode_threats(rules: Rulebook, batch: Batch, codes: Codes, colour: int, piece: int) -> None:
    """For each other colour, how it chases this piece and how far the piece has come."""
    progress = batch.pieces[PIECES * colour + piece]
    square = own_square(rules, progress)
    sheltered = is_sheltered(rules, square, count_at(batch, colour, progress))
    for later in range(1, CORNERS):
        chaser, place = (colour + later) % CORNERS, on_path_of(rules, later, square)
        near = near_chasers(codes.chasers, chaser, place)
        within_far = gap_to_chaser(codes.chasers, chaser, place) < FAR
        kind = where(sheltered, minimum(near, 1) + 3, minimum(near, 2))
        code = kind * _STAGES + (travelled(rules, progress) >> 3) + 1
        codes.rows[_COLOUR_ROWS * colour + _THREAT + OTHERS * piece + later - 1] = code & within_far


@inlined
def _mark_active(codes: Codes) -> None:
    for first in range(0, ROWS, 8):
        bits = filled(0)
        for bit in range(8):
            bits |= (codes.rows[first + bit] != 0) & (1 << bit)
        codes.active[first // 8] = bits


@inlined
def active_rows(codes: Codes, lane: int, part: int) -> int:
    """A lane's rows that pick an input, as a set of bits, for each of PARTS parts of PART_ROWS rows."""
    rows = 0
    for byte in range(PART_ROWS // 8):
        rows |= codes.active[part * PART_ROWS // 8 + byte, lane] << 8 * byte
    return rows


@inlined
def input_of(codes: Codes, lane: int, offsets: NDArray[np.uint16], row: int) -> int:
    index: int = offsets[np.uint64(row)] + codes.rows[row, lane]
    return index
