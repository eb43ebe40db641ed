"""A batch of positions, one in each lane.

Everything is seen from the mover. Colour 0 is the one being moved and colour k sits k corners later,
so the rows rotate when the turn passes. Each colour's pieces are kept in ascending order. Pieces that
the rules leave out, and those of an empty corner, lie at home, where they meet nothing.
"""

from ludosim.engine.rulebook import Rulebook
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import (
    Block,
    Lanes,
    Mask,
    Row,
    RowArray,
    Rows,
    filled,
    maximum,
    minimum,
    where,
)
from ludosim.engine.vector.lowering import compiled_block
from ludosim.rules.board import CORNERS
from ludosim.rules.values import MAX_DICE, MAX_PIECES

PIECES = MAX_PIECES
MAX_SLOTS = PIECES * (2**MAX_DICE - 1)
PAIRS_PER_COLOUR = PIECES // 2
PARTNER = 2
NO_SLOT = 255
EMPTY_CORNER = 7  # in place of a finishing order
LONGEST_RUN = 31


@compiled_block
class Batch(Block):
    # The position.
    pieces = RowArray(CORNERS * PIECES)  # progress
    finished = RowArray(CORNERS)  # 1 for the first colour to finish, 0 while it plays, or EMPTY_CORNER
    unlocked = RowArray(CORNERS)  # masks, used only with capture_to_unlock
    misses = RowArray(CORNERS)  # throws since each seat's last 6; counted only where there is a sure six
    mover = Row()  # the corner of colour 0
    turn = Row()  # the corner that decides
    dice = RowArray(MAX_DICE)  # unspent faces, descending, then zeros
    bonus = Row()  # steps owed
    throw_owed = Row()  # mask: the seat throws once its dice and bonus are spent
    sixes = Row()
    last_moved = Row()  # progress of the piece that a third six would send back, or 0
    over = Row()  # mask
    tries = Row()  # failed in this turn; counted only where there are several
    turns_left = Row()  # for the whole table, or 0 without a limit

    # Written by the move generator. Slot `4 * (spend - 1) + piece` moves that piece; bit d of `spend`
    # says that it spends die d. A bonus move has `spend` 1.
    targets = RowArray(MAX_SLOTS)  # 0 where the slot holds no legal move
    move_count = Row()
    obstacles = RowArray(CORNERS * PAIRS_PER_COLOUR)  # by pair and colour: squares closed to the mover
    reach = RowArray(PIECES)  # steps that each piece can go before such a pair
    dutiful = RowArray(MAX_SLOTS)  # masks: the moves that meet a duty

    # Written by `aim`.
    victim = RowArray(2 * CORNERS)  # the progress at which each colour is hit: at the target, then a jump
    one_victim = Row()  # mask: only one piece goes at each landing
    repelled = Row()  # mask


@inlined
def is_rival(rules: Rulebook, colour: int) -> bool:
    return rules.rivals >> colour & 1 == 1


@inlined
def is_other(rules: Rulebook, colour: int) -> bool:
    return rules.others >> colour & 1 == 1


@inlined
def zero_unused_rows(rules: Rulebook, batch: Batch) -> None:
    """The rows are zero already. Saying so lets a kernel for one rulebook skip all work on them."""
    if not rules.has_bonus:
        batch.bonus = filled(0)
    if not rules.third_six_sends_back:
        batch.last_moved = filled(0)
    if rules.entry_tries == 1:
        batch.tries = filled(0)


@inlined
def order(rows: Rows, low: int, high: int) -> None:
    """Put the smaller of two rows' values in row `low`."""
    first, second = rows[low], rows[high]
    rows[low] = minimum(first, second)
    rows[high] = maximum(first, second)


@inlined
def sort_pieces(batch: Batch, colour: int) -> None:
    row = PIECES * colour
    order(batch.pieces, row, row + 1)
    order(batch.pieces, row + 2, row + 3)
    order(batch.pieces, row, row + 2)
    order(batch.pieces, row + 1, row + 3)
    order(batch.pieces, row + 1, row + 2)


@inlined
def rotate(rules: Rulebook, batch: Batch, by_one: Mask, by_two: Mask) -> None:
    """Make the mover the colour that sits one corner on, or two, or in lanes of both masks three."""
    for piece in range(PIECES):
        _rotate_rows(batch.pieces, piece, PIECES, by_one, by_two)
    _rotate_rows(batch.finished, 0, 1, by_one, by_two)
    if rules.capture_to_unlock:
        _rotate_rows(batch.unlocked, 0, 1, by_one, by_two)
    if rules.sure_six_after:
        _rotate_rows(batch.misses, 0, 1, by_one, by_two)
    batch.mover = (batch.mover + (by_one & 1) + (by_two & 2)) & (CORNERS - 1)


@inlined
def _rotate_rows(rows: Rows, first: int, stride: int, by_one: Mask, by_two: Mask) -> None:
    old = rows[first], rows[first + stride], rows[first + 2 * stride], rows[first + 3 * stride]
    new = _rotated(_rotated(old, 1, by_one), 2, by_two)
    for colour in range(CORNERS):
        rows[first + colour * stride] = new[colour]


@inlined
def _rotated(by_colour: tuple[Lanes, ...], corners: int, lanes: Mask) -> tuple[Lanes, ...]:
    return (
        where(lanes, by_colour[corners], by_colour[0]),
        where(lanes, by_colour[corners + 1], by_colour[1]),
        where(lanes, by_colour[(corners + 2) % CORNERS], by_colour[2]),
        where(lanes, by_colour[corners - 1], by_colour[3]),
    )
