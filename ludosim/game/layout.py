"""A position written out seat by seat, and converted to and from the engine's packed form."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import EMPTY_CORNER, PIECES
from ludosim.engine.packed import (
    FLAGS,
    MOVER,
    PIECE_ROWS,
    POSITION,
    PROGRESS_MASK,
    PackedPositions,
    flag,
    misses_of,
    packed,
    piece_bytes,
    pieces_of,
)
from ludosim.rules.board import CORNERS, START, YARD
from ludosim.rules.rules import Rules, board_of, corners
from ludosim.rules.sides import Sides

KEPT_DETAILS = 4096  # a cache's size; positions have few distinct details

_WITHOUT_MISSES = bytes(byte & PROGRESS_MASK for byte in range(256))

Pieces = tuple[tuple[int, ...], ...]  # by seat


class Layout(NamedTuple):
    pieces: Pieces
    turn: int = 0
    dice: tuple[int, ...] = ()
    bonus: int = 0
    again: bool = False  # another throw is earned, to follow the unspent dice and bonus
    sixes: int = 0
    last: int = 0  # the progress of the piece that a third six would send back
    unlocked: tuple[int, ...] = ()  # seats
    finished: tuple[int, ...] = ()  # seats, in order of finishing
    tries: int = 0
    turns_left: int | None = None  # None for all that the rules give
    misses: tuple[int, ...] = ()  # by seat; empty if all are 0


def starting_layout(rules: Rules, first: int) -> Layout:
    own = (YARD,) * (rules.pieces - rules.start_out) + (START,) * rules.start_out
    return Layout((own,) * rules.players, turn=first)


@lru_cache(maxsize=1024)
def openings(rules: Rules) -> PackedPositions:
    """Return the starting positions, indexed by the seat that begins."""
    return np.concatenate([pack_layout(rules, starting_layout(rules, seat)) for seat in range(rules.players)])


def pack_layout(rules: Rules, layout: Layout) -> PackedPositions:
    return np.frombuffer(layout_bytes(rules, layout), POSITION)


def layout_bytes(rules: Rules, layout: Layout) -> bytearray:
    without_pieces, first_rows, padding = _packed_details(rules, layout[1:])
    position = bytearray(without_pieces)
    for row, own in zip(first_rows, layout.pieces, strict=True):
        position[row : row + PIECES] = sorted(own + padding)
    if layout.misses:
        misses, one = np.zeros((1, CORNERS), np.int64), np.frombuffer(position, POSITION)
        misses[0, np.array(first_rows) // PIECES] = layout.misses
        one["pieces"] = piece_bytes(pieces_of(one), misses)
    return position


@lru_cache(KEPT_DETAILS)
def _packed_details(rules: Rules, details: tuple[Any, ...]) -> tuple[bytes, list[int], tuple[int, ...]]:
    """Return the position with all pieces home, each seat's first row, and the padding of its rows."""
    layout, seat_corners, home = Layout((), *details), corners(rules), board_of(rules).home
    mover = seat_corners[mover_in(rules, layout)]
    colours = [(corner - mover) % CORNERS for corner in seat_corners]
    finished, unlocked = [EMPTY_CORNER] * CORNERS, [False] * CORNERS
    for seat, colour in enumerate(colours):
        finished[colour] = layout.finished.index(seat) + 1 if seat in layout.finished else 0
        unlocked[colour] = rules.capture_to_unlock and seat in layout.unlocked
    fields: dict[str, Sequence[int]] = {
        "mover": [mover],
        "turn": [seat_corners[layout.turn]],
        "throw_owed": [layout.again or not (layout.dice or layout.bonus)],
        "dice": sorted(layout.dice, reverse=True),
        "bonus": [layout.bonus],
        "sixes": [layout.sixes],
        "last_moved": [layout.last],
        "finished": finished,
        "unlocked": unlocked,
        "tries": [layout.tries],
        "turns_left": [all_turns(rules) if layout.turns_left is None else layout.turns_left],
    }
    position = packed([home] * PIECE_ROWS, fields).tobytes()
    return position, [PIECES * colour for colour in colours], (home,) * (PIECES - rules.pieces)


def all_turns(rules: Rules) -> int:
    return 0 if rules.turn_limit == "off" else rules.players * rules.turn_limit


def lacks_turns_left(rules: Rules, layout: Layout) -> bool:
    """Say whether a layout omits `turns_left` under a turn limit, though the first turn is over."""
    if rules.turn_limit == "off" or layout.turns_left is not None:
        return False
    start = starting_layout(rules, layout.turn).pieces
    moved = {seat for seat, own in enumerate(layout.pieces) if tuple(sorted(own)) != start[seat]}
    sixes_before = layout.sixes - (6 in layout.dice)
    is_in_mid_turn = sixes_before > 0 or layout.bonus or 0 < len(layout.dice) < rules.dice
    return bool(moved - {layout.turn} if is_in_mid_turn else moved)


def mover_in(rules: Rules, layout: Layout) -> int:
    partner = Sides.of(rules).partner(layout.turn)
    if partner is None or not (rules.partner_moves and layout.turn in layout.finished):
        return layout.turn
    ended_the_game = partner in layout.finished and layout.finished[-1] == layout.turn
    return layout.turn if ended_the_game else partner


def seat_colours(rules: Rules, flags: int) -> list[int]:
    """For each seat, count how many corners after the mover it sits."""
    mover = flag(flags, FLAGS["mover"])
    return [(corner - mover) % CORNERS for corner in corners(rules)]


def seats_to_act(rules: Rules, positions: PackedPositions) -> NDArray[np.int64]:
    """Return the seat that throws or decides in each position."""
    return np.searchsorted(corners(rules), flag(positions["flags"], FLAGS["turn"]))  # type: ignore[no-any-return]


def unpack_pieces(rules: Rules, rows: bytes, flags: int) -> Pieces:
    if rules.sure_six_after != "off":
        rows = rows.translate(_WITHOUT_MISSES)
    by_seat = _rows_by_seat(corners(rules), flag(flags, MOVER))(rows)
    if padding := PIECES - rules.pieces:
        by_seat = [own.replace(bytes([board_of(rules).home]), b"", padding) for own in by_seat]
    return tuple(map(tuple, by_seat))


@cache
def _rows_by_seat(seat_corners: tuple[int, ...], mover: int) -> Callable[[bytes], Sequence[bytes]]:
    colours = [(corner - mover) % CORNERS for corner in seat_corners]
    return itemgetter(*(slice(PIECES * colour, PIECES * (colour + 1)) for colour in colours))


def unpack_dice(flags: int) -> tuple[int, ...]:
    bits = FLAGS["dice"]
    return tuple(face for die in reversed(range(bits.items)) if (face := flag(flags, bits, die)))


def unpack_misses(rules: Rules, rows: bytes, flags: int) -> tuple[int, ...]:
    if rules.sure_six_after == "off":
        return (0,) * rules.players
    return tuple(misses_of(np.frombuffer(rows, POSITION, 1))[0, seat_colours(rules, flags)].tolist())


def unpack_layout(rules: Rules, rows: bytes, flags: int) -> Layout:
    colours = list(enumerate(seat_colours(rules, flags)))
    order = {seat: flag(flags, FLAGS["finished"], colour) for seat, colour in colours}
    dice, bonus = unpack_dice(flags), flag(flags, FLAGS["bonus"])
    return Layout(
        pieces=unpack_pieces(rules, rows, flags),
        turn=corners(rules).index(flag(flags, FLAGS["turn"])),
        dice=dice,
        bonus=bonus,
        again=bool((dice or bonus) and flag(flags, FLAGS["throw_owed"])),
        sixes=flag(flags, FLAGS["sixes"]),
        last=flag(flags, FLAGS["last_moved"]),
        unlocked=tuple(seat for seat, colour in colours if flag(flags, FLAGS["unlocked"], colour)),
        finished=tuple(sorted(filter(order.get, order), key=order.__getitem__)),
        tries=flag(flags, FLAGS["tries"]),
        turns_left=None if rules.turn_limit == "off" else flag(flags, FLAGS["turns_left"]),
        misses=misses if any(misses := unpack_misses(rules, rows, flags)) else (),
    )
