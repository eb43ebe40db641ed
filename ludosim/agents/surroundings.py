"""The rivals behind and ahead of a square."""

from typing import NamedTuple

from ludosim.engine.batch import PIECES, Batch, is_rival
from ludosim.engine.compiling import inlined
from ludosim.engine.lanes import Block, Lanes, RowArray, filled, maximum, minimum, where
from ludosim.engine.lowering import compiled_block
from ludosim.engine.rulebook import EXPOSED, Rulebook
from ludosim.engine.squares import NOWHERE, count_at, is_lapping, is_safe, own_square, square_of, wrapped
from ludosim.rules.board import CORNERS, YARD

NEAR, FAR = 6, 12


@compiled_block
class Rivals(Block):
    """By piece row, as in `Batch.pieces`."""

    square = RowArray(CORNERS * PIECES)
    room = RowArray(CORNERS * PIECES)  # squares that it can still go on the loop
    worth = RowArray(CORNERS * PIECES)  # its progress if it could be captured where it stands, else 0


class Outlook(NamedTuple):
    near: Lanes  # rival pieces 1 to 6 squares behind that do not turn off first
    far: Lanes  # likewise 7 to 12, and each colour that could enter and be 1 to 6 behind
    behind: Lanes  # likewise at any distance
    hit_worth: Lanes  # the greatest worth of a piece 1 to 6 squares ahead
    prey: Lanes  # rival pieces on the loop squares still ahead


@inlined
def travelled(rules: Rulebook, progress: Lanes) -> Lanes:
    """Progress, with a gap square counted as the turn-off."""
    return where(progress > rules.home, rules.turn_off, progress) if rules.capture_to_unlock else progress


@inlined
def room_of(rules: Rulebook, batch: Batch, colour: int, progress: Lanes) -> Lanes:
    room = (rules.turn_off - progress) & (progress - 1 < rules.turn_off)
    return where(is_lapping(rules, batch, colour, progress), rules.loop - 1, room)


@inlined
def find_rivals(rules: Rulebook, batch: Batch, rivals: Rivals) -> None:
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            for row in range(PIECES * colour, PIECES * (colour + 1)):
                progress = batch.pieces[row]
                square = square_of(rules, colour, progress)
                sheltered = (square == NOWHERE) | is_safe(rules, square)
                if rules.pairs != EXPOSED:
                    sheltered |= count_at(batch, colour, progress) > 1
                rivals.square[row] = square
                rivals.room[row] = room_of(rules, batch, colour, progress)
                rivals.worth[row] = travelled(rules, progress) & ~sheltered


@inlined
def look_around(rules: Rulebook, batch: Batch, rivals: Rivals, progress: Lanes) -> Outlook:
    """What a piece of the mover would face at `progress`: nothing, off the loop."""
    square, room = own_square(rules, progress), room_of(rules, batch, 0, progress)
    near = within_far = behind = hit_worth = prey = filled(0)
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            for row in range(PIECES * colour, PIECES * (colour + 1)):
                lead = wrapped(square + rules.loop - rivals.square[row], rules.loop)
                chase = (lead - 1) | (lead > rivals.room[row])  # squares between, or NOWHERE
                near -= chase < NEAR  # true is -1
                within_far -= chase < FAR
                behind -= chase != NOWHERE
                hunt = (rules.loop - 1 - lead) | (lead == 0) | (rivals.square[row] == NOWHERE)
                prey -= hunt < room
                hit_worth = maximum(hit_worth, rivals.worth[row] & (hunt < minimum(room, NEAR)))
            just_past_its_start = square - (colour * rules.quarter + 1) < NEAR
            within_far -= just_past_its_start & (batch.pieces[PIECES * colour] == YARD)
    on_loop = square != NOWHERE
    return Outlook(near & on_loop, (within_far - near) & on_loop, behind & on_loop, hit_worth, prey)
