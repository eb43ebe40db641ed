"""Between the state in a message, which goes seat by seat, and the engine's position.

A state means what it does in the protocol, and is refused where `State` would refuse it. JavaScript has
checked that each number is in its range.
"""

from enum import IntEnum
from typing import Any

from ludosim.embedding.memory import NOT_GIVEN, SLOT, SOURCE, SPENT, TARGET, Message
from ludosim.engine.batch import EMPTY_CORNER, PARTNER, PIECES, Batch, rotate, sort_pieces
from ludosim.engine.dice import SIX, kinds_of_die, weight_of
from ludosim.engine.ending import colour_of, has_enough_home, is_over, write_places
from ludosim.engine.moves import generate_moves
from ludosim.engine.packed import PackedPosition, pack, unpack
from ludosim.engine.pairs import SQUARE_CAPACITY
from ludosim.engine.positions import Actions
from ludosim.engine.rulebook import BARRIERS, Rulebook
from ludosim.engine.squares import NOWHERE, is_home, own_square
from ludosim.engine.turn import awaits_throw, sort_dice, throw
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import TRUE, filled, maximum
from ludosim.rules.board import CORNERS, YARD
from ludosim.rules.values import FACES, MAX_DICE

_SIDES = len(FACES)


class Fault(IntEnum):
    NONE = 0
    STACK = 1
    BARRIER = 2
    FINISHERS = 3
    TOO_MANY_FINISHERS = 4
    FINISHER_ON_TURN = 5
    FINISHER_ON_THE_BOARD = 6
    LAST = 7
    OVER = 8


# JavaScript fills in the braces.
FAULT_WORDS = {
    Fault.STACK: "pieces: under the rule stacking, seat {seat} cannot have several pieces on {place}",
    Fault.BARRIER: "pieces: with pairs=barriers no square holds more than two pieces, but the one where seat "
    "{seat} has a piece on {place} does",
    Fault.FINISHERS: "finished: must list the seats with enough pieces home, and is wrong for seat {seat}",
    Fault.TOO_MANY_FINISHERS: "pieces: the game would have ended before so many seats finished",
    Fault.FINISHER_ON_TURN: "turn: seat {seat} has finished; give the turn to one who still plays",
    Fault.FINISHER_ON_THE_BOARD: "pieces: seat {seat} has finished, so those not home are in its yard (0)",
    Fault.LAST: "last: seat {seat} has no piece on {place}, or that place is not on the loop",
    Fault.OVER: "the game is over, so it has no dice, bonus, sixes, tries or last piece; leave them out",
}


@inlined
def read_state(rules: Rulebook, places: Any, message: Message, position: PackedPosition) -> int:
    """Write the position, which is not yet settled, or return a `Fault`."""
    batch = Batch()
    _seat_the_pieces(rules, message, batch)
    fault = _check_places(rules, places, message) or _read_finishers(rules, message, batch)
    if fault:
        return fault
    _read_the_turn(rules, message, batch)
    fault = _check_the_turn(rules, message, batch)
    if message.dice[rules.dice - 1] and not message.bonus:
        _throw_again(rules, message, batch)
    pack(rules, batch, 0, position)
    return fault


@inlined
def _blame(message: Message, fault: Fault, seat: int, place: int = 0) -> int:
    message.faulty_seat, message.faulty_place = seat, place
    return fault.value


@inlined
def _check_places(rules: Rulebook, places: Any, message: Message) -> int:
    for seat in range(rules.players):
        for piece in range(rules.pieces):
            place, own, everyones = message.pieces[seat, piece], 0, 0
            for other in range(rules.players):
                for others_place in message.pieces[other, : rules.pieces]:
                    is_there = places.shared[other, others_place] == places.shared[seat, place]
                    own, everyones = own + (is_there and other == seat), everyones + is_there
            if own > 1 and not places.may_stack[place]:
                return _blame(message, Fault.STACK, seat, place)
            is_on_a_square = (place != YARD) & (place != rules.home)
            if rules.pairs == BARRIERS and everyones > SQUARE_CAPACITY and is_on_a_square:
                return _blame(message, Fault.BARRIER, seat, place)
    return Fault.NONE.value


@inlined
def _seat_the_pieces(rules: Rulebook, message: Message, batch: Batch) -> None:
    """Until the turn is read, each colour is its own corner."""
    for row in range(CORNERS * PIECES):
        batch.pieces[row] = filled(rules.home)
    for corner in range(CORNERS):
        batch.finished[corner] = filled(EMPTY_CORNER)
    for seat in range(rules.players):
        corner = seat * rules.corner_stride
        for piece in range(rules.pieces):
            batch.pieces[PIECES * corner + piece] = filled(message.pieces[seat, piece])
        sort_pieces(batch, corner)
        batch.finished[corner] = filled(0)
        batch.unlocked[corner] = filled(TRUE * message.unlocked[seat])
        batch.misses[corner] = filled(message.misses[seat])


@inlined
def _read_finishers(rules: Rulebook, message: Message, batch: Batch) -> int:
    """Go once round the table. If no order is given, seats have finished in the order of their numbers."""
    count = 0
    for corner in range(CORNERS):
        if batch.finished[0, 0] != EMPTY_CORNER:
            seat, is_done = corner // rules.corner_stride, has_enough_home(rules, batch)[0] != 0
            count += is_done
            given = message.finish_order[seat]
            if given != NOT_GIVEN and is_done != (given > 0):
                return _blame(message, Fault.FINISHERS, seat)
            batch.finished[0] = filled(count * is_done if given == NOT_GIVEN else given)
        rotate(rules, batch, filled(TRUE), filled(0))
    if count > (CORNERS - 1 if rules.teams else rules.finishers_to_end):
        return Fault.TOO_MANY_FINISHERS.value
    return Fault.NONE.value


@inlined
def _read_the_turn(rules: Rulebook, message: Message, batch: Batch) -> None:
    turn = message.turn * rules.corner_stride
    own, partners = batch.finished[turn, 0], batch.finished[turn ^ PARTNER, 0]
    ended_the_game = 0 < partners < own
    mover = turn ^ PARTNER if rules.partner_moves and own and not ended_the_game else turn
    rotate(rules, batch, filled(mover & 1) != 0, filled(mover & 2) != 0)
    batch.turn, batch.bonus, batch.sixes = filled(turn), filled(message.bonus), filled(message.sixes)
    batch.last_moved, batch.tries = filled(message.last), filled(message.tries)
    batch.turns_left = filled(message.turns_left)
    for die in range(MAX_DICE):
        batch.dice[die] = filled(message.dice[die])
    sort_dice(batch)
    batch.sixes = maximum(batch.sixes, (batch.dice[0] == SIX) & 1)
    again = rules.six_rolls_again and batch.sixes[0] > 0 if message.again == NOT_GIVEN else message.again > 0
    batch.throw_owed = filled(TRUE if again or not (message.dice[0] or message.bonus) else 0)


@inlined
def _check_the_turn(rules: Rulebook, message: Message, batch: Batch) -> int:
    mover = batch.mover[0] // rules.corner_stride
    if is_over(rules, batch)[0]:
        has_details = message.dice[0] | message.bonus | message.sixes | message.last | message.tries
        return Fault.OVER.value if has_details else Fault.NONE.value
    if batch.finished[0, 0]:
        return _blame(message, Fault.FINISHER_ON_TURN, mover)
    for row in range(CORNERS * PIECES):
        is_on_the_board = (batch.pieces[row] != YARD) & ~is_home(rules, batch.pieces[row])
        if batch.finished[row // PIECES, 0] and is_on_the_board[0]:
            corner = (batch.mover[0] + row // PIECES) % CORNERS
            return _blame(message, Fault.FINISHER_ON_THE_BOARD, corner // rules.corner_stride)
    can_go_back = filled(0)
    for piece in range(PIECES):
        can_go_back |= (batch.pieces[piece] == batch.last_moved) & (
            own_square(rules, batch.last_moved) != NOWHERE
        )
    if message.last and not can_go_back[0]:
        return _blame(message, Fault.LAST, mover, message.last)
    return Fault.NONE.value


@inlined
def _throw_again(rules: Rulebook, message: Message, batch: Batch) -> None:
    """A whole throw is made anew, so that the engine says what it earns. `sixes` and `misses` count it."""
    actions, own_misses, partners_misses = Actions(), batch.misses[0], batch.misses[PARTNER]
    for die in range(MAX_DICE):
        actions.faces[die], batch.dice[die] = batch.dice[die], filled(0)
    batch.sixes = filled(max(message.sixes - 1, 0))
    throw(rules, batch, actions.faces, filled(TRUE))
    batch.misses[0], batch.misses[PARTNER] = own_misses, partners_misses


@inlined
def write_state(rules: Rulebook, position: PackedPosition, message: Message) -> None:
    batch = Batch()
    unpack(rules, position, batch, 0)
    for seat in range(rules.players):
        colour, to_skip, written = colour_of(rules, position, seat), PIECES - rules.pieces, 0
        for piece in range(PIECES):
            place = batch.pieces[PIECES * colour + piece, 0]
            if to_skip and place == rules.home:  # the pieces that the rules leave out lie there
                to_skip -= 1
            else:
                message.pieces[seat, written], written = place, written + 1
        message.unlocked[seat] = batch.unlocked[colour, 0] != 0 or not rules.capture_to_unlock
        message.misses[seat], message.finish_order[seat] = batch.misses[colour, 0], batch.finished[colour, 0]
    for die in range(MAX_DICE):
        message.dice[die] = batch.dice[MAX_DICE - 1 - die, 0]
    message.turn, message.mover = batch.turn[0] // rules.corner_stride, batch.mover[0] // rules.corner_stride
    message.bonus, message.sixes, message.last = batch.bonus[0], batch.sixes[0], batch.last_moved[0]
    message.tries, message.turns_left, message.over = batch.tries[0], batch.turns_left[0], batch.over[0]
    is_throw_due = awaits_throw(batch)[0] != 0
    message.again = batch.throw_owed[0] != 0 and not is_throw_due
    for face in range(_SIDES):
        message.face_weights[face] = is_throw_due * weight_of(rules, kinds_of_die(rules, batch)[0], face + 1)
    write_places(rules, position, message.places)


@inlined
def write_moves(rules: Rulebook, position: PackedPosition, message: Message) -> int:
    """Write a row for each legal move, and count them."""
    batch, count = Batch(), 0
    unpack(rules, position, batch, 0)
    generate_moves(rules, batch)
    for slot in range(rules.slots):
        if batch.targets[slot, 0]:
            row, spend = message.moves[count], 0 if batch.bonus[0] else slot // PIECES + 1
            row[SLOT], row[SOURCE], row[TARGET] = slot, batch.pieces[slot % PIECES, 0], batch.targets[slot, 0]
            for die in range(MAX_DICE):
                row[SPENT + MAX_DICE - 1 - die] = batch.dice[die, 0] * (spend >> die & 1)
            count += 1
    return count
