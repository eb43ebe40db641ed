"""The rivals behind and ahead of a square, each measured along its own path.

A locked colour's further laps are left out of account.
"""

from typing import NamedTuple

from ludosim.engine.batch import PIECES, Batch, is_rival
from ludosim.engine.rulebook import EXPOSED, Rulebook
from ludosim.engine.squares import count_at, is_safe, wrapped
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import Block, Lanes, RowArray, filled, maximum, minimum, where
from ludosim.engine.vector.lowering import compiled_block
from ludosim.rules.board import CORNERS, START, YARD

NEAR, FAR = 6, 12

# Places that are far from every square, and from each other, in either direction.
_NOT_IN_THE_CHASE = 100
_OUT_OF_REACH = 200


@compiled_block
class Rivals(Block):
    """The first two go by piece, as `Batch.pieces` does, and count squares past its own start."""

    chaser = RowArray(CORNERS * PIECES)
    prey = RowArray(CORNERS * PIECES)  # only if it could be captured where it stands
    entrant = RowArray(CORNERS)  # mask: the colour has a piece in the yard
    standing = RowArray(CORNERS)  # a quarter of each piece's progress, summed


class Threats(NamedTuple):
    near: Lanes  # rival colours with a piece 1 to 6 squares behind
    far: Lanes  # those with one 1 to 12 behind, or that could enter and be 1 to 6 behind
    hit_worth: Lanes  # the greatest progress among each colour's nearest prey, if 1 to 6 squares ahead


@inlined
def travelled(rules: Rulebook, progress: Lanes) -> Lanes:
    """Progress, with a gap square counted as the turn-off."""
    return where(progress > rules.home, rules.turn_off, progress) if rules.capture_to_unlock else progress


@inlined
def find_rivals(rules: Rulebook, batch: Batch, rivals: Rivals) -> None:
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            standing = filled(0) - (PIECES - rules.pieces) * (rules.home >> 2)  # the padding is no piece
            for piece in range(PIECES):
                row = PIECES * colour + piece
                progress = batch.pieces[row]
                square = minimum(progress - START, _NOT_IN_THE_CHASE)
                sheltered = (square >= rules.turn_off) | is_safe(rules, square)
                if rules.pairs != EXPOSED:
                    sheltered |= count_at(batch, colour, progress) > 1
                rivals.chaser[row] = square
                rivals.prey[row] = where(sheltered, _NOT_IN_THE_CHASE, square)
                standing += travelled(rules, progress) >> 2
            rivals.standing[colour] = standing
            rivals.entrant[colour] = batch.pieces[PIECES * colour] == YARD


@inlined
def on_path_of(rules: Rulebook, colour: int, square: Lanes) -> Lanes:
    """How far past a colour's start a square is; out of reach if it turns off first, or for NOWHERE."""
    own = wrapped(square + (rules.loop - colour * rules.quarter), rules.loop)
    return where(maximum(own + (rules.loop - rules.turn_off), square) < rules.loop, own, _OUT_OF_REACH)


@inlined
def threats_at(rules: Rulebook, rivals: Rivals, square: Lanes) -> Threats:
    near = far = hit_worth = filled(0)
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            place = on_path_of(rules, colour, square)
            previous, following = place - 1, place + 1
            behind = ahead = filled(255)  # squares in between; a negative number is a large one
            for piece in range(PIECES):
                behind = minimum(behind, previous - rivals.chaser[PIECES * colour + piece])
                ahead = minimum(ahead, rivals.prey[PIECES * colour + piece] - following)
            near -= behind < NEAR  # true is -1
            far -= (behind < FAR) | ((previous < NEAR) & rivals.entrant[colour])
            hit_worth = maximum(hit_worth, (following + ahead + START) & (ahead < NEAR))
    return Threats(near, far, hit_worth)
