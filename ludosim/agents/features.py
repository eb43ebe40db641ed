"""The named features of a move, measured for every lane and slot. docs/heuristic.md defines each exactly."""

from enum import IntEnum

from ludosim.agents.surroundings import (
    NEAR,
    Outlook,
    Rivals,
    find_rivals,
    look_around,
    room_of,
    travelled,
)
from ludosim.engine.batch import MAX_SLOTS, PIECES, Batch
from ludosim.engine.captures import aim, victim_count
from ludosim.engine.compiling import inlined
from ludosim.engine.lanes import Block, Lanes, Mask, RowArray, Rows, filled, lanes_in, maximum, minimum
from ludosim.engine.lowering import compiled_block
from ludosim.engine.moves import steps_of
from ludosim.engine.rulebook import EXPOSED, Rulebook
from ludosim.engine.squares import NOWHERE, count_at, is_safe, own_square, wrapped
from ludosim.rules.board import CORNERS, YARD


class Feature(IntEnum):
    """Each is a whole number from 0 to 255. New ones go at the end: plug-ins index them by number."""

    ENTERS = 0
    STEPS = 1
    DICE_SPENT = 2
    PROGRESS = 3
    REARMOST = 4
    REACHES_LANE = 5
    IN_LANE = 6
    REACHES_HOME = 7
    GOES_ROUND = 8
    CAPTURES = 9
    CAPTURE_WORTH = 10
    VICTIM_STANDING = 11
    UNLOCKS = 12
    BREAKS_PAIR = 13
    MAKES_PAIR = 14
    RISK_LEFT_BEHIND = 15
    CHASERS_LEFT = 16
    SAFE_BEFORE = 17
    RISK_BEFORE = 18
    FAR_RISK_BEFORE = 19
    EXPOSURE_BEFORE = 20
    HIT_WORTH_BEFORE = 21
    PREY_BEFORE = 22
    SAFE_AFTER = 23
    RISK_AFTER = 24
    FAR_RISK_AFTER = 25
    EXPOSURE_AFTER = 26
    HIT_WORTH_AFTER = 27
    PREY_AFTER = 28


FEATURE_NAMES = tuple(feature.name.lower() for feature in Feature)
FEATURE_COUNT = len(Feature)

_PLACE_FEATURES = Feature.SAFE_AFTER - Feature.SAFE_BEFORE  # the same six describe a source and a target
_MOST_CHASERS = 3  # so that chasers times progress fits a byte


@compiled_block
class Features(Block):
    values = RowArray(MAX_SLOTS * FEATURE_COUNT)  # row `FEATURE_COUNT * slot + feature`
    sources = RowArray(PIECES * _PLACE_FEATURES)
    chasers = RowArray(PIECES)  # near ones, of each of the mover's pieces, be it exposed or not
    company = RowArray(PIECES)  # the mover's pieces at the same progress, itself included


@inlined
def measure_moves(rules: Rulebook, batch: Batch, features: Features, rivals: Rivals, lanes: Mask) -> None:
    """Fill `features.values` for the generated moves of `lanes`."""
    find_rivals(rules, batch, rivals)
    for piece in range(PIECES):
        source = batch.pieces[piece]
        outlook = look_around(rules, batch, rivals, source)
        features.chasers[piece] = outlook.near
        features.company[piece] = count_at(batch, 0, source)
        sheltered = _is_sheltered(rules, source, features.company[piece])
        _describe_place(rules, features.sources, _PLACE_FEATURES * piece, source, sheltered, outlook)
    for slot in range(rules.slots):
        if lanes_in(lanes & (batch.targets[slot] != 0)):
            _measure_slot(rules, batch, features, rivals, slot)


@inlined
def _measure_slot(rules: Rulebook, batch: Batch, features: Features, rivals: Rivals, slot: int) -> None:
    piece, values, row = slot % PIECES, features.values, FEATURE_COUNT * slot
    source, target = batch.pieces[piece], batch.targets[slot]
    _describe_advance(rules, batch, values, row, slot)
    aim(rules, batch, source, target)
    captured_chasers = _describe_capture(rules, batch, values, row, target)

    for feature in range(_PLACE_FEATURES):
        values[row + Feature.SAFE_BEFORE.value + feature] = features.sources[_PLACE_FEATURES * piece + feature]
    outlook = look_around(rules, batch, rivals, target)
    company = count_at(batch, 0, target) + 1
    sheltered = _is_sheltered(rules, target, company)
    _describe_place(rules, values, row + Feature.SAFE_AFTER.value, target, sheltered, outlook)

    breaks_pair = (features.company[piece] == 2) & (source != YARD)
    values[row + Feature.BREAKS_PAIR.value] = breaks_pair & 1
    values[row + Feature.MAKES_PAIR.value] = (company == 2) & (target != rules.home) & 1
    left_exposed = breaks_pair & ~_is_sheltered(rules, source, filled(1))
    values[row + Feature.RISK_LEFT_BEHIND.value] = _risk(rules, source, features.chasers[piece]) & left_exposed
    others_chased = _chasers_of_the_others(rules, batch, features, slot, captured_chasers)
    values[row + Feature.CHASERS_LEFT.value] = others_chased + (outlook.near & ~sheltered)


@inlined
def _describe_advance(rules: Rulebook, batch: Batch, values: Rows, row: int, slot: int) -> None:
    piece, spend = slot % PIECES, slot // PIECES + 1
    source, target = batch.pieces[piece], batch.targets[slot]
    was_on_loop, is_on_loop = own_square(rules, source) != NOWHERE, own_square(rules, target) != NOWHERE
    is_out = source != YARD
    values[row + Feature.ENTERS.value] = ~is_out & 1
    values[row + Feature.STEPS.value] = steps_of(rules, batch, spend) & is_out
    values[row + Feature.DICE_SPENT.value] = (batch.bonus == 0) & ((spend & 1) + (spend >> 1 & 1) + (spend >> 2))
    values[row + Feature.PROGRESS.value] = travelled(rules, source)
    values[row + Feature.REARMOST.value] = is_out & (batch.pieces[piece - 1] == YARD if piece else is_out) & 1
    values[row + Feature.REACHES_LANE.value] = was_on_loop & ~is_on_loop & 1
    values[row + Feature.IN_LANE.value] = is_out & ~was_on_loop & 1
    values[row + Feature.REACHES_HOME.value] = (target == rules.home) & 1
    passes_turn_off = (source <= rules.turn_off) & ((target > rules.home) | (target < source))
    values[row + Feature.GOES_ROUND.value] = passes_turn_off & 1


@inlined
def _describe_capture(
    rules: Rulebook, batch: Batch, values: Rows, row: int, target: Lanes
) -> tuple[Lanes, Lanes, Lanes]:
    """Describe the move last aimed. Returns the pieces captured of each other colour."""
    counts = victim_count(batch, 1), victim_count(batch, 2), victim_count(batch, 3)
    worth, standing = filled(0), filled(0)
    for colour in range(1, CORNERS):
        hit = counts[colour - 1] != 0
        worth = maximum(worth, travelled(rules, batch.victim[colour]) & hit)
        standing = maximum(standing, _standing(rules, batch, colour) & hit)
    captures = counts[0] + counts[1] + counts[2]
    values[row + Feature.CAPTURES.value] = captures
    values[row + Feature.CAPTURE_WORTH.value] = worth
    values[row + Feature.VICTIM_STANDING.value] = standing
    unlocks = (captures != 0) & ~batch.unlocked[0]
    values[row + Feature.UNLOCKS.value] = unlocks & rules.capture_to_unlock
    return counts


@inlined
def _standing(rules: Rulebook, batch: Batch, colour: int) -> Lanes:
    """A quarter of each piece's progress, summed."""
    total = filled(0) - (PIECES - rules.pieces) * (rules.home >> 2)  # the padding is no piece
    for row in range(PIECES * colour, PIECES * (colour + 1)):
        total += travelled(rules, batch.pieces[row]) >> 2
    return total


@inlined
def _is_sheltered(rules: Rulebook, progress: Lanes, company: Lanes) -> Mask:
    square = own_square(rules, progress)
    sheltered = (square == NOWHERE) | is_safe(rules, square)
    return sheltered if rules.pairs == EXPOSED else sheltered | (company > 1)


@inlined
def _risk(rules: Rulebook, progress: Lanes, chasers: Lanes) -> Lanes:
    return minimum(chasers, _MOST_CHASERS) * travelled(rules, progress)


@inlined
def _describe_place(
    rules: Rulebook, values: Rows, row: int, progress: Lanes, sheltered: Mask, outlook: Outlook
) -> None:
    """The six features from SAFE_BEFORE to PREY_BEFORE, or their twins for the target."""
    values[row] = sheltered & (own_square(rules, progress) != NOWHERE) & 1
    values[row + 1] = _risk(rules, progress, outlook.near) & ~sheltered
    values[row + 2] = _risk(rules, progress, outlook.far) & ~sheltered
    values[row + 3] = outlook.behind * (travelled(rules, progress) >> 2) & ~sheltered
    values[row + 4] = outlook.hit_worth
    values[row + 5] = outlook.prey


@inlined
def _chasers_of_the_others(
    rules: Rulebook, batch: Batch, features: Features, slot: int, captured: tuple[Lanes, Lanes, Lanes]
) -> Lanes:
    """Near chasers, after the move last aimed, of the exposed pieces that it does not move."""
    source, target = batch.pieces[slot % PIECES], batch.targets[slot]
    first_past_target = own_square(rules, target) + 1
    total = filled(0)
    for piece in range(PIECES):
        if piece != slot % PIECES:
            progress = batch.pieces[piece]
            chasers = features.chasers[piece]
            between = wrapped(own_square(rules, progress) + rules.loop - first_past_target, rules.loop)
            for colour in range(1, CORNERS):
                room = room_of(rules, batch, colour, batch.victim[colour])
                chasers -= captured[colour - 1] & (between < minimum(room, NEAR))
            company = features.company[piece] + (progress == source) - (progress == target)  # true is -1
            total += chasers & ~_is_sheltered(rules, progress, company)
    return total
