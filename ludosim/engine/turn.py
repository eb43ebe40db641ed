"""The course of a turn: `throw`, then `generate_moves` and `make_move` in turn, with `settle` after each.

Each function changes only the lanes that it concerns, so lanes may be at any point of their games.
"""

from ludosim.engine.batch import LONGEST_RUN, NO_SLOT, PIECES, Batch, order, rotate, sort_pieces
from ludosim.engine.captures import AFTER_JUMP, AT_TARGET, capture
from ludosim.engine.dice import THIRD_SIX, count_misses
from ludosim.engine.ending import finish, has_enough_home, has_finished
from ludosim.engine.landing import aim
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.squares import NOWHERE, is_home, is_idle, jump_from, own_square
from ludosim.engine.vector.compiling import WIDTH, inlined
from ludosim.engine.vector.lanes import TRUE, Lanes, Mask, Rows, filled, lanes_in, maximum, minimum, where
from ludosim.rules.board import CORNERS, YARD


@inlined
def has_nothing_to_spend(batch: Batch) -> Mask:
    return (batch.dice[0] | batch.bonus) == 0


@inlined
def awaits_throw(batch: Batch) -> Mask:
    return batch.throw_owed & has_nothing_to_spend(batch)


@inlined
def throw(rules: Rulebook, batch: Batch, faces: Rows, lanes: Mask) -> None:
    for die in range(rules.dice):
        batch.dice[die] |= faces[die] & lanes
    again = filled(0)
    if rules.dice > 1:
        sort_dice(batch)
        if rules.doubles_roll_again:
            again = (batch.dice[0] == batch.dice[1]) | (batch.dice[1] == batch.dice[2])
    six = batch.dice[0] == 6
    if rules.six_rolls_again:
        again |= six
    batch.throw_owed = where(lanes, again, batch.throw_owed)
    batch.sixes = where(lanes, minimum(batch.sixes + 1, LONGEST_RUN) & six, batch.sixes)
    if rules.sure_six_after:
        count_misses(rules, batch, lanes, six)
    if rules.third_six_is_void:
        _void_throw(rules, batch, batch.sixes == THIRD_SIX)


@inlined
def sort_dice(batch: Batch) -> None:
    order(batch.dice, 1, 0)
    order(batch.dice, 2, 1)
    order(batch.dice, 1, 0)


@inlined
def _void_throw(rules: Rulebook, batch: Batch, lanes: Mask) -> None:
    for die in range(rules.dice):
        batch.dice[die] &= ~lanes
    batch.throw_owed &= ~lanes
    if rules.third_six_sends_back:
        doomed = batch.last_moved | ~lanes
        for piece in range(PIECES):
            hit = batch.pieces[piece] == doomed
            batch.pieces[piece] = where(hit, YARD, batch.pieces[piece])
            doomed |= hit  # of a pair, only one goes
        sort_pieces(batch, 0)


@inlined
def make_move(rules: Rulebook, batch: Batch, slot: Lanes) -> Lanes:
    """Make the generated move in `slot`, or none for NO_SLOT. Returns the number of pieces captured."""
    moving = slot != NO_SLOT
    piece = slot if rules.dice == 1 else (slot & (PIECES - 1)) | ~moving
    source, target = filled(0), filled(0)
    for first in range(0, rules.slots, PIECES):
        for row in range(PIECES):
            target |= batch.targets[first + row] & (slot == first + row)
    for row in range(PIECES):
        source |= batch.pieces[row] & (piece == row)
    end = aim(rules, batch, source, target)
    for row in range(PIECES):
        batch.pieces[row] = where(piece == row, end, batch.pieces[row])
    sort_pieces(batch, 0)
    captured = capture(rules, batch, AT_TARGET)
    if rules.jumps:
        captured += capture(rules, batch, AFTER_JUMP)
        if rules.jump_rolls_again:
            batch.throw_owed |= (jump_from(rules, target) != 0) & ~batch.repelled
    _spend(rules, batch, slot, moving)
    if rules.third_six_sends_back:
        batch.last_moved = where(moving, end & (own_square(rules, end) != NOWHERE), batch.last_moved)
    arrived = is_home(rules, end) & ~is_home(rules, source) if rules.has_goal else end == rules.home
    _reward(rules, batch, captured != 0, arrived)
    finishing = arrived & has_enough_home(rules, batch)
    if lanes_in(finishing):
        finish(rules, batch, finishing)
    return captured


@inlined
def _spend(rules: Rulebook, batch: Batch, slot: Lanes, moving: Mask) -> None:
    spends_dice = moving & (batch.bonus == 0)
    batch.bonus &= ~moving
    if rules.dice == 1:
        batch.dice[0] &= ~spends_dice
        return
    spend = ((slot >> 2) + 1) & spends_dice
    for die in range(rules.dice):
        batch.dice[die] &= (spend & (1 << die)) == 0
    sort_dice(batch)


@inlined
def _reward(rules: Rulebook, batch: Batch, captured: Mask, arrived: Mask) -> None:
    batch.bonus |= maximum(captured & rules.capture_bonus, arrived & rules.home_bonus)
    if rules.capture_rolls_again:
        batch.throw_owed |= captured
    if rules.home_rolls_again:
        batch.throw_owed |= arrived
    if rules.capture_to_unlock:
        batch.unlocked[0] |= captured


@inlined
def settle(rules: Rulebook, batch: Batch, stuck: Mask) -> None:
    """Lanes with no legal move lose their bonus, or else their dice. Then spent turns pass on."""
    loses_dice = stuck & (batch.bonus == 0)
    if not rules.unplayable_six_rolls_again:
        batch.throw_owed &= ~(loses_dice & _has_just_thrown(rules, batch))
    if rules.entry_tries > 1:
        _count_failed_try(rules, batch, loses_dice & _has_just_thrown(rules, batch) & is_idle(rules, batch))
    batch.bonus &= ~stuck
    for die in range(rules.dice):
        batch.dice[die] &= ~loses_dice
    _pass_turn(rules, batch, has_nothing_to_spend(batch) & ~(batch.throw_owed | batch.over))


@inlined
def _has_just_thrown(rules: Rulebook, batch: Batch) -> Mask:
    return batch.dice[rules.dice - 1] != 0


@inlined
def _count_failed_try(rules: Rulebook, batch: Batch, lanes: Mask) -> None:
    batch.tries = minimum(batch.tries + (lanes & 1), rules.entry_tries)
    batch.throw_owed |= lanes & (batch.tries < rules.entry_tries)


@inlined
def _use_up_turns(rules: Rulebook, batch: Batch, lanes: Mask) -> None:
    """Count down the turn that ends, and the turns of the finished seats that are skipped."""
    used, skipping = filled(1), filled(0 if rules.partner_moves else TRUE)
    for colour in range(1, CORNERS - 1):
        used += skipping & has_finished(batch, colour) & 1
        skipping &= batch.finished[colour] != 0
    batch.turns_left -= minimum(used & lanes, batch.turns_left)
    batch.over |= lanes & (batch.turns_left == 0)


@inlined
def _pass_turn(rules: Rulebook, batch: Batch, lanes: Mask) -> None:
    """The next mover is 1, 2 or 3 corners on: a rotation by one, by two, or both."""
    if rules.turn_limit:
        _use_up_turns(rules, batch, lanes)
    next_is_out = batch.finished[1] != 0
    if rules.partner_moves:
        for_partner = batch.turn != batch.mover
        by_one, by_two = lanes, lanes & where(for_partner, batch.finished[3] == 0, next_is_out)
    else:
        by_one, by_two = lanes & (~next_is_out | (batch.finished[2] != 0)), lanes & next_is_out
    if WIDTH == 1:  # a GPU would go through every branch that any of its threads takes
        rotate(rules, batch, by_one, by_two)
    elif not lanes_in(by_two):  # the compiler leaves out a rotation of no lanes
        rotate(rules, batch, by_one, filled(0))
    elif not lanes_in(by_one):
        rotate(rules, batch, filled(0), by_two)
    else:
        rotate(rules, batch, by_one, by_two)
    batch.turn = (batch.turn + (lanes & 1)) & (CORNERS - 1) if rules.partner_moves else batch.mover
    batch.sixes &= ~lanes
    batch.last_moved &= ~lanes
    batch.tries &= ~lanes
    batch.throw_owed |= lanes & ~batch.over
