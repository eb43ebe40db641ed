"""The layout of a network's inputs. A few dozen out of many are active in a position that awaits a throw.

Each row of `Codes` picks at most one input from a table; code 0 picks none. All is seen from the mover.
The basic inputs describe the race and its threats. The further inputs, most for one rule each, follow them.
The inputs of the chase come last, and say more exactly who is behind each piece.
"""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import PARTNER, PIECES
from ludosim.engine.vector.compiling import inlined, unrolled
from ludosim.engine.vector.lanes import Block, RowArray, filled
from ludosim.engine.vector.lowering import compiled_block
from ludosim.rules.board import CORNERS
from ludosim.rules.values import MAX_MISSES

OTHERS = CORNERS - 1
PLACES = 72  # that a piece's progress tells apart
STAGES = 9  # progress on the loop, in eighths
TURN_STAGES, LEAD_CLASSES, TO_GO_CLASSES = 6, 31, 64
GAP_CLASSES, FOLLOWER_CLASSES, FINE_STAGES = 14, 8, 18
ZONES = 19  # the yard, four in each quarter of the loop, the lane and home
ROWS_IN_A_WORD = 64

# How many inputs a table of each kind has.
_BASIC_SIZES = {"progress": PLACES, "pair": 18, "census": 25, "rearmost": 36, "locked": 1}
_FURTHER_SIZES = {
    "entrant": 2 * STAGES,
    "jump": STAGES,
    "obstacle": 3 * STAGES,
    "lead": TURN_STAGES * LEAD_CLASSES,
    "goal": 2 * PIECES,
    "to_go": TO_GO_CLASSES,
}
_SIZES_FOR_THE_TABLE = {"turns": 32, "tries": 4, "last_moved": STAGES, "seating": 2}
_CHASE_SIZES = {
    "early_chaser": 2 * GAP_CLASSES * STAGES,
    "late_chaser": 2 * GAP_CLASSES * STAGES,
    "followers": FOLLOWER_CLASSES * FINE_STAGES,
}
_SIZES = {
    **_CHASE_SIZES,
    "neighbours": ZONES * (ZONES + 1) // 2,
    **_BASIC_SIZES,
    "threat": 5 * STAGES,
    "sixes": 2,
    **_FURTHER_SIZES,
    **_SIZES_FOR_THE_TABLE,
    "sure_six": MAX_MISSES + 1,
}

Table = tuple[Any, ...]  # its kind, then the colours that it concerns


def _by_colour(kind: str, rows: int = 1) -> list[Table]:
    return [(kind, colour) for colour in range(CORNERS) for _ in range(rows)]


def _word_of(tables: list[Table]) -> list[Table]:
    """Pad the rows to the bits of a word. The spare rows keep code 0."""
    return tables + tables[-1:] * (ROWS_IN_A_WORD - len(tables))


# The table of each row. Within a kind, rows go by colour, then by piece, then by the chasing colour.
# Sparse rows seldom pick an input, and fit the bits of a word. Dense ones mostly do.
_THREATS = [
    ("threat", colour, (colour + later) % CORNERS)
    for colour, _, later in product(range(CORNERS), range(PIECES), range(1, CORNERS))
]
_BASIC_SPARSE = _word_of([*_THREATS, *_by_colour("pair", PIECES - 1), *_by_colour("locked")])
_FURTHER_SPARSE = _word_of(
    [
        *_by_colour("entrant", PIECES),
        *_by_colour("jump", PIECES),
        *_by_colour("obstacle", PIECES),
        *_by_colour("lead"),
        *_by_colour("goal"),
        *((kind,) for kind in _SIZES_FOR_THE_TABLE),
        *_by_colour("sure_six"),
    ]
)
_CHASE_SPARSE = _word_of(
    [
        *(table for kind in _CHASE_SIZES for table in _by_colour(kind, PIECES)),
        *_by_colour("neighbours", PIECES - 1),
    ]
)
_BASIC_DENSE = [*_by_colour("progress", PIECES), *_by_colour("census"), *_by_colour("rearmost"), ("sixes",)]
_FURTHER_DENSE = _by_colour("to_go")
_TABLES_BY_ROW = [*_BASIC_SPARSE, *_FURTHER_SPARSE, *_CHASE_SPARSE, *_BASIC_DENSE, *_FURTHER_DENSE]

# The first row of each.
BASIC_SPARSE, FURTHER_SPARSE, CHASE_SPARSE, BASIC_DENSE = (word * ROWS_IN_A_WORD for word in range(4))
ROWS = len(_TABLES_BY_ROW)

# The order of the tables is part of the files' formats.
_BASIC_TABLES = [
    *(table for kind in _BASIC_SIZES for table in _by_colour(kind)),
    *sorted(set(_THREATS)),
    ("sixes",),
]
_TABLES = [
    *_BASIC_TABLES,
    *(table for kind in _FURTHER_SIZES for table in _by_colour(kind)),
    *((kind,) for kind in _SIZES_FOR_THE_TABLE),
    *_by_colour("sure_six"),
    *(table for kind in _CHASE_SIZES for table in _by_colour(kind)),
    *_by_colour("neighbours"),
]
_ENDS = np.cumsum([_SIZES[table[0]] for table in _TABLES]).tolist()

NO_INPUT, BIAS = 0, 1  # one is never active and one always; both are entries too
TABLE_INPUTS = {
    table: range(2 + end - _SIZES[table[0]], 2 + end) for table, end in zip(_TABLES, _ENDS, strict=True)
}
BASIC_INPUTS, ALL_INPUTS = TABLE_INPUTS[_BASIC_TABLES[-1]].stop, TABLE_INPUTS[_TABLES[-1]].stop
INPUTS_BEFORE_THE_CHASE = TABLE_INPUTS["early_chaser", 0].start

# Entries number the codes of all the tables in a row. Unlike inputs, they include each table's code 0.
ALL_ENTRIES = ALL_INPUTS + len(_TABLES)
_FIRST_ENTRIES = np.array([TABLE_INPUTS[table].start + _TABLES.index(table) for table in _TABLES_BY_ROW])


def first_row(kind: str) -> int:
    return [table[0] for table in _TABLES_BY_ROW].index(kind)


def roles_for(players: int) -> tuple[int, ...]:
    """Map each colour to the one whose weights it uses. A lone rival is the same wherever it sits."""
    return (0, PARTNER, PARTNER, PARTNER) if players == 2 else tuple(range(CORNERS))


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
    active = RowArray(BASIC_DENSE // 8)  # a bit for each sparse row that is not 0
    racing = RowArray(CORNERS)  # masks: the colour can still be the next to win
    chasers = RowArray(CORNERS * PIECES)  # as in `Rivals`
    obstacles = RowArray(CORNERS * PIECES)  # the square of each piece that is one, or NOWHERE
    figures = RowArray(CORNERS, np.uint32)  # by which a turn limit ranks the sides


@inlined
def mark_active(codes: Codes, word: int) -> None:
    """Set the bits of `codes.active` for the sparse rows from `word`, such as BASIC_SPARSE."""
    for first in range(word, word + ROWS_IN_A_WORD, 8):
        bits = filled(0)
        for bit in range(8):
            bits |= (codes.rows[first + bit] != 0) & (1 << bit)
        codes.active[first // 8] = bits


@unrolled
def active_rows(codes: Codes, word: int, lane: int) -> int:
    """Return the sparse rows that pick an input, as a set of bits that count from `word`."""
    rows = 0
    for byte in range(ROWS_IN_A_WORD // 8):
        rows |= codes.active[word // 8 + byte, lane] << 8 * byte
    return rows


@inlined
def entry_of(codes: Codes, lane: int, row: int) -> int:
    entry: int = _FIRST_ENTRIES[np.uint64(row)] + codes.rows[row, lane]
    return entry
