"""The rivals behind and ahead of a square, each measured along its own path.

A locked colour's further laps are left out of account.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import PIECES, Batch, is_rival
from ludosim.engine.packed import PackedPositions, progress_in
from ludosim.engine.rulebook import EXPOSED, CompiledRules, Rulebook
from ludosim.engine.squares import NOWHERE, count_at, is_safe, is_safe_for_owner, wrapped
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.engine.vector.lanes import Block, Lanes, Mask, RowArray, Rows, filled, maximum, minimum, where
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.records import local_copy
from ludosim.rules.board import CORNERS, START, YARD
from ludosim.rules.geometry import OFF_LOOP

Numbers = NDArray[np.int64]

NEAR, FAR = 6, 12
NOBODY = 99  # in place of a distance

# Places that are far from every square, and from each other, in either direction.
_NOT_IN_THE_CHASE = 100
_OUT_OF_REACH = 200


@compiled_block
class Rivals(Block):
    """`chaser` and `prey` have a row for each piece, and count squares past that piece's own start."""

    chaser = RowArray(CORNERS * PIECES)
    prey = RowArray(CORNERS * PIECES)  # only if it could be captured where it stands
    entrant = RowArray(CORNERS)  # mask: the colour has a piece in the yard
    standing = RowArray(CORNERS)  # a quarter of each piece's progress, summed


class Threats(NamedTuple):
    near: Lanes  # rival colours with a piece 1 to 6 squares behind
    far: Lanes  # rival colours with a piece 1 to 12 behind, or that could enter and be 1 to 6 behind
    hit_worth: Lanes  # the greatest progress among each colour's nearest prey, if 1 to 6 squares ahead


@inlined
def travelled(rules: Rulebook, progress: Lanes) -> Lanes:
    """Return the progress, with a square of the gap counted as the turn-off."""
    return where(progress > rules.home, rules.turn_off, progress) if rules.capture_to_unlock else progress


@inlined
def chaser_square(progress: Lanes) -> Lanes:
    """Count how far a piece is past its own start. A piece in the yard is far from every square."""
    return minimum(progress - START, _NOT_IN_THE_CHASE)


@inlined
def is_sheltered(rules: Rulebook, square: Lanes, company: Lanes) -> Mask:
    """Say whether a piece is on a safe square, or in a safe pair. `square` counts from its own start."""
    safe = is_safe(rules, square) | is_safe_for_owner(rules, square + START)
    if rules.pairs == EXPOSED and not rules.shielded:
        return safe
    return safe | ((company > 1) & (square != NOWHERE))


@inlined
def find_rivals(rules: Rulebook, batch: Batch, rivals: Rivals) -> None:
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            standing = filled(0) - (PIECES - rules.pieces) * (rules.home >> 2)  # the padding is no piece
            for piece in range(PIECES):
                row = PIECES * colour + piece
                progress = batch.pieces[row]
                square = chaser_square(progress)
                sheltered = is_sheltered(rules, square, count_at(batch, colour, progress))
                rivals.chaser[row] = square
                rivals.prey[row] = where(sheltered | (square >= rules.turn_off), _NOT_IN_THE_CHASE, square)
                standing += travelled(rules, progress) >> 2
            rivals.standing[colour] = standing
            rivals.entrant[colour] = batch.pieces[PIECES * colour] == YARD


@inlined
def on_path_of(rules: Rulebook, colour: int, square: Lanes) -> Lanes:
    """Count how far past a colour's start a square is. A square off its path is out of reach."""
    own = wrapped(square + (rules.loop - colour * rules.quarter), rules.loop)
    return where(maximum(own + (rules.loop - rules.turn_off), square) < rules.loop, own, _OUT_OF_REACH)


@inlined
def near_chasers(chasers: Rows, colour: int, place: Lanes) -> Lanes:
    """Count a colour's pieces that stand 1 to 6 squares behind a place on its path."""
    count = filled(0)
    for piece in range(PIECES):
        count -= place - 1 - chasers[PIECES * colour + piece] < NEAR  # true is -1
    return count


@inlined
def gap_to_chaser(chasers: Rows, colour: int, place: Lanes) -> Lanes:
    """Count the squares between a place on a colour's path and its nearest piece behind."""
    gap = filled(255)  # a negative number is a large one
    for piece in range(PIECES):
        gap = minimum(gap, place - 1 - chasers[PIECES * colour + piece])
    return gap


@inlined
def threats_at(rules: Rulebook, rivals: Rivals, square: Lanes) -> Threats:
    near = far = hit_worth = filled(0)
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            place = on_path_of(rules, colour, square)
            behind, ahead, following = gap_to_chaser(rivals.chaser, colour, place), filled(255), place + 1
            for piece in range(PIECES):
                ahead = minimum(ahead, rivals.prey[PIECES * colour + piece] - following)
            behind &= ~((place == 0) & rivals.entrant[colour])  # a piece that can enter here is near
            near -= behind < NEAR  # true is -1
            far -= (behind < FAR) | ((place - 1 < NEAR) & rivals.entrant[colour])
            hit_worth = maximum(hit_worth, (following + ahead + START) & (ahead < NEAR))
    return Threats(near, far, hit_worth)


@quick_kernel
def write_nearest(
    rulebook: CompiledRules,
    positions: PackedPositions,
    moves: NDArray[Any],
    places: Numbers,
    squares: Numbers,
    is_ahead: bool,
    distances: Numbers,
) -> None:
    """Write the distance from each listed move's place to its prey, or from its chaser, however far."""
    rules = local_copy(rulebook[0])
    for index in range(len(moves)):
        position, nearest = positions[moves[index].decision], np.int64(NOBODY)
        for colour in range(1, CORNERS):
            if moves[index].rivals[colour] and squares[index] != OFF_LOOP:
                there = _round_the_loop(rules, squares[index] - colour * int(rules.quarter)) + START
                for row in range(PIECES * colour, PIECES * (colour + 1)):
                    theirs = progress_in(position, row)
                    if is_ahead:
                        nearest = min(nearest, _steps_to_prey(rules, places[index], there, theirs))
                    else:
                        nearest = min(nearest, _steps_from_chaser(rules, there, theirs))
        distances[index] = nearest


@inlined
def _steps_from_chaser(rules: Rulebook, there: Any, theirs: Any) -> Any:
    """`there` is the place in question, and `theirs` the rival's piece, both along the rival's path."""
    is_chasing = (theirs >= START) & (theirs < there) & (there <= rules.turn_off)
    return there - theirs if is_chasing else np.int64(NOBODY)


@inlined
def _steps_to_prey(rules: Rulebook, place: Any, there: Any, theirs: Any) -> Any:
    """Unlike `Rivals.prey`, this counts a piece that is sheltered."""
    ahead = _round_the_loop(rules, theirs - there)
    in_reach = (ahead > 0) & (place + ahead <= rules.turn_off)
    return ahead if in_reach & (theirs >= START) & (theirs <= rules.turn_off) else np.int64(NOBODY)


@inlined
def _round_the_loop(rules: Rulebook, squares: Any) -> Any:
    """Turn a negative number of squares into the same distance counted forwards round the loop."""
    return squares + int(rules.loop) * (squares < 0)
