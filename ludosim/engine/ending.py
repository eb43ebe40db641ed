"""Finishing, the end of the game and the places."""

from typing import Any

from numpy.typing import NDArray

from ludosim.engine.batch import PARTNER, PIECES, Batch, rotate, sort_pieces
from ludosim.engine.packed import FINISHED, MOVER, OVER, Position, flag
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import Lanes, Mask, filled, where
from ludosim.rules.board import CORNERS, YARD

POINTS_FOR_HOME = 100
POINTS_FOR_THE_REST = 99
_FINISHER_MERIT = 1000  # above any distance or score


@inlined
def finish(rules: Rulebook, batch: Batch, lanes: Mask) -> None:
    """The mover has brought enough pieces home."""
    batch.finished[0] |= lanes & (_finisher_count(batch) + 1)
    batch.over |= is_over(rules, batch)
    goes_on = lanes & ~batch.over
    for piece in range(PIECES):
        batch.pieces[piece] = where(goes_on & (batch.pieces[piece] != rules.home), YARD, batch.pieces[piece])
    sort_pieces(batch, 0)
    turn_ends = lanes
    if rules.partner_moves:
        rotate(rules, batch, PARTNER, goes_on)
        turn_ends = lanes & batch.over
    for die in range(rules.dice):
        batch.dice[die] &= ~turn_ends
    batch.bonus &= ~turn_ends
    batch.throw_owed &= ~turn_ends
    batch.sixes &= ~turn_ends


@inlined
def _has_finished(batch: Batch, colour: int) -> Mask:
    return batch.finished[colour] - 1 < CORNERS


@inlined
def _finisher_count(batch: Batch) -> Lanes:
    count = filled(0)
    for colour in range(CORNERS):
        count += _has_finished(batch, colour) & 1
    return count


@inlined
def is_over(rules: Rulebook, batch: Batch) -> Mask:
    if rules.teams:
        own_side = _has_finished(batch, 0) & _has_finished(batch, 2)
        return own_side | (_has_finished(batch, 1) & _has_finished(batch, 3))
    return _finisher_count(batch) >= rules.finishers_to_end


@inlined
def colour_of(rules: Rulebook, position: Position, seat: int) -> int:
    colour: int = (seat * rules.corner_stride - flag(position["flags"], MOVER)) & (CORNERS - 1)
    return colour


@inlined
def write_places(rules: Rulebook, position: Position, places: NDArray[Any]) -> None:
    """Each seat's place. In a game that is not over, those not yet earned are 0."""
    over = flag(position["flags"], OVER)
    merits = (
        merit_of(rules, position, 0),
        merit_of(rules, position, 1),
        merit_of(rules, position, 2),
        merit_of(rules, position, 3),
    )
    for seat in range(rules.players):
        ahead = 0
        for other in range(rules.players):
            ahead += merits[other] > merits[seat]
        place = 1 + (min(ahead, 1) if rules.teams else ahead)
        places[seat] = place if over or merits[seat] >= _FINISHER_MERIT else 0


@inlined
def merit_of(rules: Rulebook, position: Position, seat: int) -> int:
    """A number that orders the seats as their places do."""
    colour = colour_of(rules, position, seat)
    finished: int = flag(position["flags"], FINISHED, colour)
    if rules.teams:
        return _FINISHER_MERIT if finished and flag(position["flags"], FINISHED, colour ^ PARTNER) else 0
    if finished:
        return _FINISHER_MERIT + CORNERS - finished
    at_home, distance = rules.pieces - PIECES, 0  # the padding is no piece
    for row in range(PIECES * colour, PIECES * (colour + 1)):
        progress = int(position.pieces[row])
        at_home += progress == rules.home
        distance += progress if progress < rules.home else rules.turn_off * (progress > rules.home)
    if not rules.ranks_by_score:
        return distance + at_home * rules.home
    full_distance = max(rules.pieces - at_home, 1) * (rules.home - 1)
    return POINTS_FOR_HOME * at_home + POINTS_FOR_THE_REST * distance // full_distance
