"""What the network sees of a position that awaits a throw: a few dozen active inputs out of many.

Each row of `Codes` picks at most one input from a table; code 0 picks none. All is seen from the mover.
"""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import EMPTY_CORNER, PARTNER, PIECES, Batch
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.squares import count_at, own_square
from ludosim.engine.vector.compiling import inlined, unrolled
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

# The first row of each kind. Within a kind, rows go by colour, then by piece, then by the chasing colour.
# The sparse ones seldom pick an input, and fit the bits of a word. The dense ones mostly do.
_THREAT = 0
_PAIR = _THREAT + CORNERS * PIECES * OTHERS
_LOCKED = _PAIR + CORNERS * (PIECES - 1)
SPARSE_ROWS = _PROGRESS = _LOCKED + CORNERS
_CENSUS = _PROGRESS + CORNERS * PIECES
_REARMOST = _CENSUS + CORNERS
_SIXES = _REARMOST + CORNERS
ROWS = _SIXES + 1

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

NO_INPUT, BIAS = 0, 1  # never active, and always; they are entries too
TABLE_INPUTS = {
    table: range(2 + end - _SIZES[table[0]], 2 + end) for table, end in zip(_TABLES, _ENDS, strict=True)
}
INPUTS = 2 + _ENDS[-1]


def roles_for(players: int) -> tuple[int, ...]:
    """The colour whose inputs and output stand for each colour. A lone rival is the same wherever it sits."""
    return (0, PARTNER, PARTNER, PARTNER) if players == 2 else tuple(range(CORNERS))


def _tables_by_row() -> list[tuple[Any, ...]]:
    tables: list[tuple[Any, ...]] = [
        ("threat", colour, (colour + later) % CORNERS)
        for colour, _, later in product(range(CORNERS), range(PIECES), range(1, CORNERS))
    ]
    rows_of_a_colour = {"pair": PIECES - 1, "locked": 1, "progress": PIECES, "census": 1, "rearmost": 1}
    for name, rows in rows_of_a_colour.items():
        tables += [(name, colour) for colour in range(CORNERS) for _ in range(rows)]
    return [*tables, ("sixes",)]


# Entries number the codes of all the tables in a row. Unlike inputs, they include each table's code 0.
ENTRIES = INPUTS + len(_TABLES)
_FIRST_ENTRIES = np.array([TABLE_INPUTS[table].start + _TABLES.index(table) for table in _tables_by_row()])


@cache
def inputs_by_entry(roles: tuple[int, ...]) -> NDArray[np.uint16]:
    inputs = [NO_INPUT, BIAS]
    for name, *colours in _TABLES:
        never_active = [NO_INPUT] * _SIZES[name]  # a threat between two colours of one role
        inputs += [NO_INPUT, *TABLE_INPUTS.get((name, *(roles[each] for each in colours)), never_active)]
    return np.array(inputs, np.uint16)


@compiled_block
class Codes(Block):
    rows = RowArray(ROWS)
    active = RowArray(SPARSE_ROWS // 8)  # a bit for each sparse row that is not 0
    racing = RowArray(CORNERS)  # masks: the colour can still be the next to win
    chasers = RowArray(CORNERS * PIECES)  # as in `Rivals`


@unrolled
def encode(rules: Rulebook, batch: Batch, codes: Codes) -> None:
    for row in range(CORNERS * PIECES):
        codes.chasers[row] = chaser_square(batch.pieces[row])
    for colour in range(CORNERS):
        finished = batch.finished[colour]
        codes.racing[colour] = finished != EMPTY_CORNER if rules.teams else finished == 0
        _encode_colour(rules, batch, codes, colour)
    codes.rows[_SIXES] = batch.sixes if rules.third_six_is_void else filled(0)
    _mark_active(codes)


@unrolled
def _encode_colour(rules: Rulebook, batch: Batch, codes: Codes, colour: int) -> None:
    racing, rearmost = codes.racing[colour], filled(255)
    for piece in range(PIECES):
        progress = batch.pieces[PIECES * colour + piece]
        out = travelled(rules, progress) & (progress != rules.home)
        codes.rows[_PROGRESS + PIECES * colour + piece] = out
        if piece:
            paired = (progress == batch.pieces[PIECES * colour + piece - 1]) & (out != 0)
            codes.rows[_PAIR + (PIECES - 1) * colour + piece - 1] = ((out >> 2) + 1) & paired
        _encode_threats(rules, batch, codes, colour, piece)
        rearmost = minimum(rearmost, out - 1)
    at_home, in_yard = count_at(batch, colour, filled(rules.home)), count_at(batch, colour, filled(YARD))
    codes.rows[_CENSUS + colour] = (at_home * (PIECES + 1) + in_yard + 1) & racing
    codes.rows[_REARMOST + colour] = ((rearmost >> 1) + 1) & (rearmost != 255)
    codes.rows[_LOCKED + colour] = ~batch.unlocked[colour] & racing & rules.capture_to_unlock


@unrolled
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
        codes.rows[_THREAT + OTHERS * (PIECES * colour + piece) + later - 1] = code & within_far


@inlined
def _mark_active(codes: Codes) -> None:
    for first in range(0, SPARSE_ROWS, 8):
        bits = filled(0)
        for bit in range(8):
            bits |= (codes.rows[first + bit] != 0) & (1 << bit)
        codes.active[first // 8] = bits


@unrolled
def active_sparse_rows(codes: Codes, lane: int) -> int:
    """Those that pick an input, as a set of bits."""
    rows = 0
    for byte in range(SPARSE_ROWS // 8):
        rows |= codes.active[byte, lane] << 8 * byte
    return rows


@inlined
def entry_of(codes: Codes, lane: int, row: int) -> int:
    entry: int = _FIRST_ENTRIES[np.uint64(row)] + codes.rows[row, lane]
    return entry
