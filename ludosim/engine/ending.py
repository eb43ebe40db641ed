"""Finishing, the end of the game and the places."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import PARTNER, PIECES, Batch, rotate, sort_pieces
from ludosim.engine.packed import FINISHED, MOVER, OVER, PackedPosition, flag, progress_in
from ludosim.engine.rulebook import DISTANCE, POINTS, Rulebook
from ludosim.engine.squares import is_home
from ludosim.engine.vector.compiling import inlined, unrolled
from ludosim.engine.vector.lanes import Lanes, Mask, filled, where
from ludosim.rules.board import CORNERS, START, YARD

SCORE_FOR_HOME = 100
SCORE_FOR_THE_REST = 99
_FINISHER_MERIT = 10_000  # above any figure of a side


@inlined
def has_enough_home(rules: Rulebook, batch: Batch) -> Mask:
    if not rules.capture_to_unlock:  # with no gap squares, the pieces at home come last
        return batch.pieces[PIECES - rules.home_to_finish] >= rules.first_home
    count = filled(0)
    for piece in range(PIECES):
        count -= is_home(rules, batch.pieces[piece])  # true is -1
    return count >= rules.home_to_finish


@inlined
def finish(rules: Rulebook, batch: Batch, lanes: Mask) -> None:
    """Give the mover its place in `lanes`, where it has brought enough pieces home."""
    batch.finished[0] |= lanes & (_finisher_count(batch) + 1)
    batch.over |= is_over(rules, batch)
    goes_on = lanes & ~batch.over
    if rules.home_to_finish < PIECES:
        _send_the_rest_back(rules, batch, goes_on)
    turn_ends = lanes
    if rules.partner_moves:
        rotate(rules, batch, filled(0), goes_on)
        turn_ends = lanes & batch.over
    for die in range(rules.dice):
        batch.dice[die] &= ~turn_ends
    batch.bonus &= ~turn_ends
    batch.throw_owed &= ~turn_ends
    batch.sixes &= ~turn_ends
    batch.tries &= ~turn_ends


@inlined
def _send_the_rest_back(rules: Rulebook, batch: Batch, lanes: Mask) -> None:
    for piece in range(PIECES):
        batch.pieces[piece] = where(lanes & ~is_home(rules, batch.pieces[piece]), YARD, batch.pieces[piece])
    sort_pieces(batch, 0)


@inlined
def has_finished(batch: Batch, colour: int) -> Mask:
    return batch.finished[colour] - 1 < CORNERS


@inlined
def _finisher_count(batch: Batch) -> Lanes:
    count = filled(0)
    for colour in range(CORNERS):
        count += has_finished(batch, colour) & 1
    return count


@inlined
def is_over(rules: Rulebook, batch: Batch) -> Mask:
    out_of_turns = batch.turns_left == 0 if rules.turn_limit else filled(0)
    if rules.teams:
        own_side = has_finished(batch, 0) & has_finished(batch, 2)
        return out_of_turns | own_side | (has_finished(batch, 1) & has_finished(batch, 3))
    return out_of_turns | (_finisher_count(batch) >= rules.finishers_to_end)


@inlined
def colour_of(rules: Rulebook, position: PackedPosition, seat: int) -> int:
    colour: int = (seat * rules.corner_stride - flag(position["flags"], MOVER)) & (CORNERS - 1)
    return colour


@inlined
def write_places(rules: Rulebook, position: PackedPosition, places: NDArray[Any]) -> None:
    """Write each seat's place. In a game that is not over, a place that is not yet earned is 0."""
    if rules.finishers_to_end == rules.players - 1 and not (rules.teams or rules.turn_limit):
        _write_finishing_order(rules, position, places)
        return
    over = flag(position["flags"], OVER)
    merits = (
        merit_of(rules, position, 0),
        merit_of(rules, position, 1),
        merit_of(rules, position, 2),
        merit_of(rules, position, 3),
    )
    for seat in range(rules.players):
        ahead = 0
        for other in range(CORNERS):
            ahead += (other < rules.players) & (merits[other] > merits[seat])
        place = 1 + (min(ahead, 1) if rules.teams else ahead)
        places[seat] = place if over or merits[seat] >= _FINISHER_MERIT else 0


@inlined
def _write_finishing_order(rules: Rulebook, position: PackedPosition, places: NDArray[Any]) -> None:
    """Where all seats but one must finish, there is no figure to work out."""
    last_place = rules.players * flag(position["flags"], OVER)
    for seat in range(rules.players):
        finished = flag(position["flags"], FINISHED, colour_of(rules, position, seat))
        places[seat] = finished + last_place * (finished == 0)


@inlined
def merit_of(rules: Rulebook, position: PackedPosition, seat: int) -> int:
    """A number that orders the seats as their places do."""
    colour = colour_of(rules, position, seat)
    finished: int = flag(position["flags"], FINISHED, colour)
    if not rules.teams:
        return _FINISHER_MERIT + CORNERS - finished if finished else figure_of(rules, position, colour)
    if finished and flag(position["flags"], FINISHED, colour ^ PARTNER):
        return _FINISHER_MERIT
    if not rules.turn_limit:
        return 0
    return figure_of(rules, position, colour) + figure_of(rules, position, colour ^ PARTNER)


@unrolled
def figure_of(rules: Rulebook, position: PackedPosition, colour: int) -> int:
    """A colour's distance, score or points, as `ranking` says."""
    padding = PIECES - rules.pieces  # the padding lies at home, and does not count
    at_home, out, home_distance, other_distance = -padding, -padding, -padding * rules.home, 0
    for piece in range(PIECES):
        progress = progress_in(position, np.uint64(PIECES * colour + piece))
        out += progress != YARD
        in_a_gap, arrived = progress > rules.home, (progress >= rules.first_home) & (progress <= rules.home)
        at_home += arrived
        home_distance += progress * arrived
        other_distance += (rules.turn_off if in_a_gap else progress) * (not arrived)
    if rules.ranking == DISTANCE:
        return home_distance + other_distance
    if rules.ranking == POINTS:
        return home_distance + other_distance - out * START + at_home * rules.home_points
    full_distance = max(rules.pieces - at_home, 1) * (rules.home - 1)
    return SCORE_FOR_HOME * at_home + SCORE_FOR_THE_REST * other_distance // full_distance
