"""The move generator: the distinct legal moves of every lane."""

from ludosim.engine.batch import PIECES, Batch
from ludosim.engine.duties import insist_on_duties
from ludosim.engine.pairs import find_obstacles, is_free_of_pairs, pairs_allow
from ludosim.engine.rulebook import ANYWHERE, EXPOSED, NEVER, Rulebook
from ludosim.engine.squares import (
    NOWHERE,
    count_at,
    is_lapping,
    is_safe,
    is_safe_for_owner,
    jump_from,
    own_square,
    progress_at,
    wrapped,
)
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import Lanes, Mask, filled, minimum, where
from ludosim.rules.board import START, YARD


@inlined
def generate_moves(rules: Rulebook, batch: Batch) -> None:
    """Fill `batch.targets` and `batch.move_count`."""
    if rules.pairs != EXPOSED:
        find_obstacles(rules, batch)
    for spend in range(1, 1 << rules.dice):
        _generate_for(rules, batch, spend)
    if rules.closes_squares:
        _strike_out_closed_squares(rules, batch)
    if rules.has_duties:
        insist_on_duties(rules, batch)
    batch.move_count = count_moves(rules, batch)


@inlined
def count_moves(rules: Rulebook, batch: Batch) -> Lanes:
    count = filled(0)
    for first in range(0, rules.slots, PIECES):
        for piece in range(PIECES):
            count += minimum(batch.targets[first + piece], 1)
    return count


@inlined
def _generate_for(rules: Rulebook, batch: Batch, spend: int) -> None:
    steps = steps_of(rules, batch, spend)
    enters = _can_enter(rules, batch, spend, steps)
    for piece in range(PIECES):
        source = batch.pieces[piece]
        target = _advanced(rules, batch, source, steps) & (steps != 0)
        distance = steps
        if piece == 0:
            target = where(source == YARD, enters & START, target)
            distance = where(source == YARD, 1, steps)
        else:  # equal pieces are one move, and a second piece in the yard equals the first
            target &= source != batch.pieces[piece - 1]
        if rules.pairs != EXPOSED:
            target &= pairs_allow(rules, batch, piece, distance, target)
        batch.targets[PIECES * (spend - 1) + piece] = target


@inlined
def steps_of(rules: Rulebook, batch: Batch, spend: int) -> Lanes:
    """How far a subset of the dice goes; 0 if it cannot be spent, or equals an earlier subset."""
    if spend == 1:
        steps = batch.dice[0]
        if rules.six_counts_seven:
            steps += (steps == 6) & (batch.pieces[0] != YARD) & 1
        return where(batch.bonus != 0, batch.bonus, steps)
    if not (rules.combine_dice or _is_one_die(spend)):
        return filled(0)
    steps, usable = filled(0), batch.bonus == 0
    for die in range(rules.dice):
        if spend >> die & 1:
            steps += batch.dice[die]
            usable &= batch.dice[die] != 0
            if die and not spend >> (die - 1) & 1:
                usable &= batch.dice[die] != batch.dice[die - 1]
    return steps & usable


@inlined
def _is_one_die(spend: int) -> bool:
    return spend & (spend - 1) == 0


@inlined
def _can_enter(rules: Rulebook, batch: Batch, spend: int, steps: Lanes) -> Mask:
    enters = filled(0)
    if _is_one_die(spend):
        for face in range(1, 7):
            if rules.entry >> face & 1:
                enters |= steps == face
    return enters & (batch.bonus == 0)


@inlined
def _advanced(rules: Rulebook, batch: Batch, source: Lanes, steps: Lanes) -> Lanes:
    """Where a piece that is out lands, or 0 if it would overshoot or is at home."""
    reached = source + steps
    if rules.only_adds_steps:
        return reached & (reached <= rules.finish_line)
    target = where(reached >= rules.finish_line, rules.finish_place, reached)
    if rules.exact_finish:
        target &= reached <= rules.finish_line
    elif rules.bounces:
        rebound = rules.finish_line - (reached - rules.finish_line)
        target = where(reached > rules.finish_line, rebound & (rebound > rules.turn_off), target)
    if rules.capture_to_unlock:
        square = wrapped(own_square(rules, source) + steps, rules.loop)
        target = where(is_lapping(rules, batch, 0, source), progress_at(rules, 0, square), target)
    return target & (source != rules.home)


@inlined
def _strike_out_closed_squares(rules: Rulebook, batch: Batch) -> None:
    """Drop the moves that stack, end a jump or pass in the lane where the rules forbid it."""
    for slot in range(rules.slots):
        source, target = batch.pieces[slot % PIECES], batch.targets[slot]
        if rules.stacking != ANYWHERE:
            target &= _may_stack(rules, target) | (count_at(batch, 0, target) == ((source == target) & 1))
        if rules.jumps and rules.pairs != EXPOSED:
            target &= is_free_of_pairs(rules, batch, jump_from(rules, target))
        if not rules.pass_in_lane:
            target &= ~_passes_in_lane(rules, batch, source, steps_of(rules, batch, slot // PIECES + 1))
        batch.targets[slot] = target


@inlined
def _passes_in_lane(rules: Rulebook, batch: Batch, source: Lanes, steps: Lanes) -> Mask:
    passes = filled(0)
    for piece in range(PIECES):
        other = batch.pieces[piece]
        passes |= (
            (other > rules.turn_off) & (other < rules.home) & (source < other) & (other < source + steps)
        )
    return passes & ~is_lapping(rules, batch, 0, source)


@inlined
def _may_stack(rules: Rulebook, progress: Lanes) -> Mask:
    if rules.stacking == NEVER:
        return progress == rules.home
    square = own_square(rules, progress)
    return (square == NOWHERE) | is_safe(rules, square) | is_safe_for_owner(rules, progress)
