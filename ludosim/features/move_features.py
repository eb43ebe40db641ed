"""The named features of a move, for every lane and slot. docs/formats/heuristic.md defines each."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import MAX_SLOTS, PIECES, Batch, is_rival
from ludosim.engine.captures import victim_count
from ludosim.engine.landing import aim
from ludosim.engine.moves import generate_moves, steps_of
from ludosim.engine.packed import PIECE_ROWS, PackedPositions, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.squares import NOWHERE, count_at, is_at, is_home, own_square
from ludosim.engine.vector.compiling import WIDTH, inlined, kernel
from ludosim.engine.vector.lanes import TRUE, Block, Lanes, Mask, RowArray, Rows, filled, lanes_in, maximum
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.records import local_copy
from ludosim.features.threats import (
    NEAR,
    Rivals,
    find_rivals,
    is_sheltered,
    near_chasers,
    on_path_of,
    threats_at,
    travelled,
)
from ludosim.rules.board import CORNERS, YARD
from ludosim.rules.rules import Rules

Bytes = NDArray[np.uint8]


class Feature(IntEnum):
    """The index of each feature in a move's array. A feature is a whole number from 0 to 255."""

    ENTERS = 0
    STEPS = 1
    DICE_SPENT = 2
    PROGRESS = 3
    REARMOST = 4
    REACHES_LANE = 5
    IN_LANE = 6
    REACHES_HOME = 7
    GOES_ROUND = 8
    CAPTURE = 9
    CAPTURE_WORTH = 10
    VICTIM_STANDING = 11
    BREAKS_PAIR = 12
    SAFE_BEFORE = 13
    RISK_BEFORE = 14
    FAR_RISK_BEFORE = 15
    HIT_WORTH_BEFORE = 16
    MAKES_PAIR = 17
    SAFE_AFTER = 18
    RISK_AFTER = 19
    FAR_RISK_AFTER = 20
    HIT_WORTH_AFTER = 21
    CHASERS_LEFT = 22
    STEPS_GAINED = 23
    STEPS_LOST = 24
    REPELLED = 25


FEATURE_NAMES = tuple(feature.name.lower() for feature in Feature)
FEATURE_COUNT = len(FEATURE_NAMES)


def idle_features(rules: Rules) -> set[str]:
    """Name the features that say nothing under these rules, or nothing that `enters` does not."""
    says_something = {
        "goes_round": rules.capture_to_unlock,
        "steps": rules.dice > 1,
        "dice_spent": rules.dice > 1,
        "steps_gained": rules.jumps or rules.captor_goes_home,
        "steps_lost": rules.repel or rules.finish == "bounce",
        "repelled": rules.repel,
    }
    return {name for name, is_used in says_something.items() if not is_used}


@compiled_block
class Features(Block):
    needs_zeros = False  # clearing so much would slow every question to a Python bot
    values = RowArray(MAX_SLOTS * FEATURE_COUNT)  # row `FEATURE_COUNT * slot + feature`


@inlined
def measure_moves(
    rules: Rulebook, batch: Batch, features: Features, rivals: Rivals, lanes: Mask, count_chasers_left: bool
) -> None:
    """Fill `features.values` for the moves of `lanes`. `chasers_left` is slow, and so optional."""
    values = features.values
    find_rivals(rules, batch, rivals)
    for piece in range(PIECES):
        _describe_source(rules, batch, rivals, values, piece)
    for slot in range(rules.slots):
        if lanes_in(lanes & (batch.targets[slot] != 0)):
            if slot >= PIECES:
                _copy_source(values, slot)
            end = aim(rules, batch, batch.pieces[slot % PIECES], batch.targets[slot])
            _describe_advance(rules, batch, values, slot, end)
            _describe_end(rules, batch, rivals, values, slot, end)
            if rules.diverts or rules.bounces:
                _describe_diversion(rules, batch, values, slot, end)
            else:
                _describe_no_diversion(values, slot)
            _describe_capture(rules, batch, rivals, values, slot)
            if count_chasers_left:
                values[FEATURE_COUNT * slot + Feature.CHASERS_LEFT.value] = _chasers_left(
                    rules, batch, rivals, slot, end
                )


@inlined
def _describe_advance(rules: Rulebook, batch: Batch, values: Rows, slot: int, end: Lanes) -> None:
    piece, spend, row = slot % PIECES, slot // PIECES + 1, FEATURE_COUNT * slot
    source, target = batch.pieces[piece], batch.targets[slot]
    was_on_loop, is_on_loop = own_square(rules, source) != NOWHERE, own_square(rules, end) != NOWHERE
    is_out = source != YARD
    none_behind = batch.pieces[piece - 1] == YARD if piece else is_out
    passes_turn_off = (source <= rules.turn_off) & ((target > rules.home) | (target < source))
    values[row + Feature.ENTERS.value] = ~is_out & 1
    values[row + Feature.STEPS.value] = steps_of(rules, batch, spend) & is_out
    values[row + Feature.DICE_SPENT.value] = (batch.bonus == 0) & (
        (spend & 1) + (spend >> 1 & 1) + (spend >> 2)
    )
    values[row + Feature.PROGRESS.value] = travelled(rules, source)
    values[row + Feature.REARMOST.value] = is_out & none_behind & (source <= rules.turn_off) & 1
    values[row + Feature.REACHES_LANE.value] = was_on_loop & ~(is_on_loop | batch.repelled) & 1
    values[row + Feature.IN_LANE.value] = is_out & ~was_on_loop & 1
    values[row + Feature.REACHES_HOME.value] = is_home(rules, end) & ~is_home(rules, source) & 1
    values[row + Feature.GOES_ROUND.value] = passes_turn_off & 1


@inlined
def _describe_diversion(rules: Rulebook, batch: Batch, values: Rows, slot: int, end: Lanes) -> None:
    """Measure how far the move ends from where its steps alone would take it."""
    source, target, row = batch.pieces[slot % PIECES], batch.targets[slot], FEATURE_COUNT * slot
    at_target, at_end = travelled(rules, target), travelled(rules, end)
    lost = (at_target - at_end) & batch.repelled
    if rules.bounces:
        reached = source + steps_of(rules, batch, slot // PIECES + 1)
        is_in_lane = (target > rules.turn_off) & (target < rules.home)
        lost |= (reached - target) & is_in_lane
    values[row + Feature.STEPS_GAINED.value] = (at_end - at_target) & ~batch.repelled
    values[row + Feature.STEPS_LOST.value] = lost
    values[row + Feature.REPELLED.value] = batch.repelled & 1


@inlined
def _describe_no_diversion(values: Rows, slot: int) -> None:
    for feature in range(Feature.STEPS_GAINED.value, FEATURE_COUNT):
        values[FEATURE_COUNT * slot + feature] = filled(0)


@inlined
def _describe_capture(rules: Rulebook, batch: Batch, rivals: Rivals, values: Rows, slot: int) -> None:
    captures = worth = standing = filled(0)
    for landing in range(0, rules.victim_rows, CORNERS):
        for colour in range(1, CORNERS):
            hit = is_at(batch, colour, batch.victim[landing + colour])
            captures |= hit
            worth = maximum(worth, travelled(rules, batch.victim[landing + colour]) & hit)
            standing = maximum(standing, rivals.standing[colour] & hit)
    row = FEATURE_COUNT * slot
    values[row + Feature.CAPTURE.value] = captures & 1
    values[row + Feature.CAPTURE_WORTH.value] = worth
    values[row + Feature.VICTIM_STANDING.value] = standing


@inlined
def _describe_source(rules: Rulebook, batch: Batch, rivals: Rivals, values: Rows, piece: int) -> None:
    source, row = batch.pieces[piece], FEATURE_COUNT * piece
    company = count_at(batch, 0, source)
    values[row + Feature.BREAKS_PAIR.value] = (company == 2) & (source != YARD) & 1
    _describe_place(rules, rivals, values, row + Feature.SAFE_BEFORE.value, source, company)


@inlined
def _copy_source(values: Rows, slot: int) -> None:
    """Copy the features of where a piece stands from its first slot, which has measured them."""
    for feature in range(Feature.BREAKS_PAIR.value, Feature.MAKES_PAIR.value):
        values[FEATURE_COUNT * slot + feature] = values[FEATURE_COUNT * (slot % PIECES) + feature]


@inlined
def _describe_end(rules: Rulebook, batch: Batch, rivals: Rivals, values: Rows, slot: int, end: Lanes) -> None:
    row = FEATURE_COUNT * slot
    company = count_at(batch, 0, end) + 1 + (end == batch.pieces[slot % PIECES])  # true is -1
    values[row + Feature.MAKES_PAIR.value] = (company == 2) & (end != rules.home) & (end != YARD) & 1
    _describe_place(rules, rivals, values, row + Feature.SAFE_AFTER.value, end, company)


@inlined
def _describe_place(
    rules: Rulebook, rivals: Rivals, values: Rows, row: int, progress: Lanes, company: Lanes
) -> None:
    """Write the four features from SAFE_BEFORE to HIT_WORTH_BEFORE, or their twins for the move's end."""
    square = own_square(rules, progress)
    threats, safe = threats_at(rules, rivals, square), is_sheltered(rules, square, company)
    at_stake = travelled(rules, progress) & ~safe
    values[row] = safe & 1
    values[row + 1] = threats.near * at_stake
    values[row + 2] = (threats.far - threats.near) * at_stake
    values[row + 3] = threats.hit_worth


@inlined
def _chasers_left(rules: Rulebook, batch: Batch, rivals: Rivals, slot: int, end: Lanes) -> Lanes:
    """Count the rival pieces 1 to 6 squares behind each exposed piece, after the move last aimed."""
    source, total = batch.pieces[slot % PIECES], filled(0)
    for piece in range(PIECES):
        progress = end if piece == slot % PIECES else batch.pieces[piece]
        square, chasers = own_square(rules, progress), filled(0)
        for colour in range(1, CORNERS):
            if is_rival(rules, colour):
                place = on_path_of(rules, colour, square)
                chasers += near_chasers(rivals.chaser, colour, place)
                for landing in range(0, rules.victim_rows, CORNERS):
                    was_near = place - batch.victim[landing + colour] < NEAR
                    chasers -= victim_count(batch, landing, colour) & was_near
        company = count_at(batch, 0, progress) + (progress == source) - (progress == end)
        total += chasers & ~is_sheltered(rules, square, company)
    return total


@kernel
def measure_positions(rulebook: CompiledRules, positions: PackedPositions) -> tuple[Bytes, Bytes, Bytes]:
    """Return each position's pieces, the target in each slot, and the features of each legal slot."""
    rules = local_copy(rulebook[0])
    batch, features, rivals = Batch(), Features(), Rivals()
    pieces = np.empty((len(positions), PIECE_ROWS), np.uint8)
    targets = np.empty((len(positions), rules.slots), np.uint8)
    values = np.empty((len(positions), rules.slots, FEATURE_COUNT), np.uint8)
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        generate_moves(rules, batch)
        measure_moves(rules, batch, features, rivals, filled(TRUE), True)
        for lane in range(count):
            index = start + lane
            for row in range(PIECE_ROWS):
                pieces[index, row] = batch.pieces[row, lane]
            for slot in range(rules.slots):
                targets[index, slot] = batch.targets[slot, lane]
                if targets[index, slot]:
                    for feature in range(FEATURE_COUNT):
                        values[index, slot, feature] = features.values[FEATURE_COUNT * slot + feature, lane]
    return pieces, targets, values


def best_slots(scores: NDArray[np.int64]) -> Bytes:
    """Pick the best of scores by position and slot. A tie goes to the last slot, as in the compiled loop."""
    return (scores.shape[1] - 1 - scores[:, ::-1].argmax(axis=1)).astype(np.uint8)  # type: ignore[no-any-return]
