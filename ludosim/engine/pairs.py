"""The squares that pairs close."""

from ludosim.engine.batch import PAIRS_PER_COLOUR, PIECES, Batch, is_other, is_rival
from ludosim.engine.rulebook import BARRIERS, PROTECTED, WALLS, Rulebook
from ludosim.engine.squares import (
    NOWHERE,
    count_at,
    is_lapping,
    is_safe,
    is_safe_for_owner,
    own_square,
    progress_at,
    square_of,
    wrapped,
)
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import TRUE, Lanes, Mask, filled, lanes_in, maximum, minimum, where
from ludosim.rules.board import CORNERS, START, YARD

SQUARE_CAPACITY = 2  # under barriers
_LEADING_PAIR, _SECOND_PAIR = range(PAIRS_PER_COLOUR)


@inlined
def find_obstacles(rules: Rulebook, batch: Batch) -> None:
    """Fill `batch.obstacles` and, where pairs cannot be passed, `batch.reach`."""
    for piece in range(PIECES):
        batch.reach[piece] = filled(NOWHERE)
    _add_obstacles(rules, batch, _LEADING_PAIR)
    has_two = filled(0)
    for colour in range(CORNERS):
        batch.obstacles[CORNERS * _SECOND_PAIR + colour] = filled(NOWHERE)
        if _stops_mover(rules, colour):
            has_two |= _pair_progress(rules, batch, colour, _SECOND_PAIR)
    if lanes_in(has_two != 0):  # this is seldom so
        _add_obstacles(rules, batch, _SECOND_PAIR)


@inlined
def _stops_mover(rules: Rulebook, colour: int) -> bool:
    return rules.pairs == BARRIERS or is_rival(rules, colour)


@inlined
def _add_obstacles(rules: Rulebook, batch: Batch, pair: int) -> None:
    for colour in range(CORNERS):
        square = filled(NOWHERE)
        if _stops_mover(rules, colour):
            progress = _pair_progress(rules, batch, colour, pair)
            square = square_of(rules, colour, progress)
            if rules.pairs <= WALLS:  # safe squares lie alike for every colour
                square |= is_safe(rules, own_square(rules, progress)) | is_safe_for_owner(rules, progress)
        batch.obstacles[CORNERS * pair + colour] = square
    if rules.pairs >= WALLS:
        for piece in range(PIECES):
            batch.reach[piece] = minimum(batch.reach[piece], _reach(rules, batch, batch.pieces[piece], pair))


@inlined
def _pair_progress(rules: Rulebook, batch: Batch, colour: int, pair: int) -> Lanes:
    """Where a colour's leading or second pair stands, or the yard. Sorted pieces make a pair neighbours."""
    row = PIECES * colour
    second, third = batch.pieces[row + 1], batch.pieces[row + 2]
    lower = second & (second == batch.pieces[row])
    upper = third & ((third == second) | (third == batch.pieces[row + 3])) & (third != rules.home)
    return maximum(lower, upper) if pair == _LEADING_PAIR else minimum(lower, upper)


@inlined
def _reach(rules: Rulebook, batch: Batch, source: Lanes, pair: int) -> Lanes:
    """The steps to the square before the nearest pair ahead. A pair behind wraps round to far away."""
    reach = filled(NOWHERE)
    for colour in range(CORNERS):
        if _stops_mover(rules, colour):
            square = batch.obstacles[CORNERS * pair + colour]
            reach = minimum(reach, (square | (square >= rules.turn_off)) - source)
    if rules.pairs == BARRIERS:  # the mover's own pair may stand in the lane
        progress = _pair_progress(rules, batch, 0, pair)
        reach = minimum(reach, (progress | (progress >= rules.home)) - source - 1)
    if rules.capture_to_unlock:
        reach = where(
            is_lapping(rules, batch, 0, source), _reach_round_loop(rules, batch, source, pair), reach
        )
    return reach


@inlined
def _reach_round_loop(rules: Rulebook, batch: Batch, source: Lanes, pair: int) -> Lanes:
    reach = filled(NOWHERE)
    first_step = own_square(rules, source) + 1
    for colour in range(CORNERS):
        square = batch.obstacles[CORNERS * pair + colour]
        reach = minimum(reach, wrapped(square + rules.loop - first_step, rules.loop) | (square == NOWHERE))
    return reach


@inlined
def pairs_allow(rules: Rulebook, batch: Batch, piece: int, steps: Lanes, target: Lanes) -> Mask:
    """May a piece go so many steps (one, if it enters) and land on `target`?"""
    if rules.pairs == PROTECTED:
        return is_free_of_pairs(rules, batch, target)
    passes = steps <= batch.reach[piece]
    if rules.pairs != BARRIERS:
        return passes
    crowd, rivals = crowd_at(rules, batch, target)
    has_room = (crowd < SQUARE_CAPACITY) | (target == rules.home)
    if piece:  # only the first piece enters
        return has_room & passes
    return where(batch.pieces[piece] == YARD, has_room | (rivals != 0), has_room & passes)


@inlined
def is_free_of_pairs(rules: Rulebook, batch: Batch, progress: Lanes) -> Mask:
    """Is the square free of rivals' pairs that forbid a landing?"""
    square, free = own_square(rules, progress), filled(TRUE)
    for pair in range(PAIRS_PER_COLOUR):
        for colour in range(1, CORNERS):
            free &= batch.obstacles[CORNERS * pair + colour] != square
    return free | (square == NOWHERE)


@inlined
def crowd_at(rules: Rulebook, batch: Batch, progress: Lanes) -> tuple[Lanes, Lanes]:
    """How many pieces stand at a place on the mover's path, and how many of them are rivals."""
    square = own_square(rules, progress)
    crowd, rivals = count_at(batch, 0, progress), filled(0)
    for colour in range(1, CORNERS):
        if is_other(rules, colour):
            count = count_at(batch, colour, progress_at(rules, colour, square))
            crowd += count
            if is_rival(rules, colour):
                rivals += count
    return crowd, rivals


@inlined
def start_is_full(rules: Rulebook, batch: Batch) -> Mask:
    return crowd_at(rules, batch, filled(START))[0] >= SQUARE_CAPACITY
