"""From progress to the shared loop and back. Squares count from 0 at the mover's start."""

from ludosim.engine.batch import PIECES, Batch
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import Lanes, Mask, filled, minimum, where
from ludosim.rules.board import START, YARD

NOWHERE = 255  # equals a true mask, so `square | mask` strikes a square out


@inlined
def wrapped(value: Lanes, modulus: int) -> Lanes:
    """`value % modulus` for values under twice the modulus: a difference that is negative is large."""
    return minimum(value, value - modulus)


@inlined
def own_square(rules: Rulebook, progress: Lanes) -> Lanes:
    """How many squares a piece is past its own start, or NOWHERE if it is not on the loop."""
    square = progress - START
    on_the_way = square | (square >= rules.turn_off)
    if rules.capture_to_unlock:
        return where(progress > rules.home, square - rules.gap_shift, on_the_way)
    return on_the_way


@inlined
def square_of(rules: Rulebook, colour: int, progress: Lanes) -> Lanes:
    square = own_square(rules, progress)
    return wrapped(square + colour * rules.quarter, rules.loop) | (square == NOWHERE)


@inlined
def progress_at(rules: Rulebook, colour: int, square: Lanes) -> Lanes:
    """The progress of a colour's piece on a square; NOWHERE, which no piece has, for NOWHERE."""
    progress = wrapped(square + (rules.loop - colour * rules.quarter), rules.loop) + START
    in_the_gap = progress > rules.turn_off
    if rules.capture_to_unlock:
        return (progress + (in_the_gap & rules.gap_shift)) | (square == NOWHERE)
    return progress | in_the_gap | (square == NOWHERE)


@inlined
def _past_a_start(rules: Rulebook, square: Lanes) -> Lanes:
    """How far a square lies past the start before it. NOWHERE gives more than any square does."""
    return wrapped(wrapped(square, 2 * rules.quarter), rules.quarter)


@inlined
def is_safe(rules: Rulebook, square: Lanes) -> Mask:
    """Is the square safe for every colour?"""
    past_a_start = _past_a_start(rules, square)
    on_a_star = (past_a_start == rules.safe_near_star) | (past_a_start == rules.safe_far_star)
    return on_a_star | (past_a_start == rules.safe_start)


@inlined
def is_safe_for_owner(rules: Rulebook, progress: Lanes) -> Mask:
    """Does a piece stand on its own start, where that protects it alone?"""
    return progress == START if rules.own_start_protects else filled(0)


@inlined
def jump_from(rules: Rulebook, progress: Lanes) -> Lanes:
    """Where a piece that lands here is carried, or 0 if it is no jump square."""
    past_a_start = _past_a_start(rules, own_square(rules, progress))
    length = (past_a_start == rules.near_jump) & rules.near_jump_length
    length |= (past_a_start == rules.far_jump) & rules.far_jump_length
    if rules.has_arrows:
        reached = progress + length
        return (
            where(reached == rules.finish_line, rules.home, reached)
            & (length != 0)
            & (reached <= rules.finish_line)
        )
    return where(progress + length > rules.turn_off, rules.home, progress + length) & (length != 0)


@inlined
def is_home(rules: Rulebook, progress: Lanes) -> Mask:
    return progress - rules.first_home <= rules.home - rules.first_home


@inlined
def count_at(batch: Batch, colour: int, progress: Lanes) -> Lanes:
    count = filled(0)
    for piece in range(PIECES):
        count -= batch.pieces[PIECES * colour + piece] == progress  # true is -1
    return count


@inlined
def is_at(batch: Batch, colour: int, progress: Lanes) -> Mask:
    found = filled(0)
    for piece in range(PIECES):
        found |= batch.pieces[PIECES * colour + piece] == progress
    return found


@inlined
def is_idle(rules: Rulebook, batch: Batch) -> Mask:
    """Does the yard hold a piece, while each piece outside it is at home or packed into the goal's end?"""
    idle, last_free = batch.pieces[0] == YARD, filled(rules.finish_line)
    for piece in range(PIECES - 1, 0, -1):
        progress = batch.pieces[piece]
        in_place = progress == last_free if rules.has_goal else filled(0)
        idle &= (progress == YARD) | (progress == rules.home) | in_place
        last_free += in_place  # true is -1
    return idle


@inlined
def is_lapping(rules: Rulebook, batch: Batch, colour: int, progress: Lanes) -> Mask:
    """Does a piece go on round the loop where it would otherwise turn off?"""
    if not rules.capture_to_unlock:
        return filled(0)
    return (progress > rules.home) | (~batch.unlocked[colour] & (progress - START < rules.turn_off))
