"""The inputs of the chase: how close each piece's nearest chasers are, and how many rivals follow it.

In a race of two, they also say where each piece stands together with the next of its own colour.
"""

from ludosim.agents.evaluator.encoding import plays_against, stage_of
from ludosim.agents.evaluator.inputs import (
    CHASE_SPARSE,
    FINE_STAGES,
    FOLLOWER_CLASSES,
    GAP_CLASSES,
    STAGES,
    ZONES,
    Codes,
    first_row,
    mark_active,
)
from ludosim.engine.batch import PIECES, Batch
from ludosim.engine.rulebook import NO_SQUARE, Rulebook
from ludosim.engine.squares import count_at, is_home, own_square
from ludosim.engine.vector.compiling import inlined, unrolled
from ludosim.engine.vector.lanes import Lanes, Mask, filled, maximum, minimum, where
from ludosim.features.threats import gap_to_chaser, is_sheltered, on_path_of, travelled
from ludosim.rules.board import CORNERS, START, YARD

_EARLY_CHASER, _LATE_CHASER, _FOLLOWERS, _NEIGHBOURS = map(
    first_row, ("early_chaser", "late_chaser", "followers", "neighbours")
)
_ZONES_IN_A_QUARTER, _LANE_ZONE = 4, ZONES - 2

# A gap is the squares between a piece and its chaser. Each short one has a class, and the longer share two.
_EXACT_GAPS, _MIDDLE_GAPS, _SEEN_GAPS = GAP_CLASSES - 2, 18, 25


@inlined
def encode_chase(rules: Rulebook, batch: Batch, codes: Codes) -> None:
    """Call it after `encode_basic`, which finds the chasers."""
    for colour in range(CORNERS):
        _encode_colour(rules, batch, codes, colour)
    racers = filled(0)
    for colour in range(CORNERS):
        racers -= codes.racing[colour]  # true is -1
    for colour in range(CORNERS):
        _encode_neighbours(rules, batch, codes, colour, codes.racing[colour] & (racers == 2))
    mark_active(codes, CHASE_SPARSE)


@unrolled
def _encode_colour(rules: Rulebook, batch: Batch, codes: Codes, colour: int) -> None:
    """An early chaser throws before the piece's owner can move it away, and a late one throws after."""
    for piece in range(PIECES):
        row = PIECES * colour + piece
        progress = batch.pieces[row]
        square = own_square(rules, progress)
        early, late, followers = filled(255), filled(255), filled(0)
        for later in range(1, CORNERS):
            chaser, place = (colour + later) % CORNERS, on_path_of(rules, later, square)
            can_be_reached = plays_against(rules, batch, colour, later) & (place < rules.turn_off)
            gap = gap_to_chaser(codes.chasers, chaser, place) | ~can_be_reached
            early = minimum(early, gap) if chaser < colour else early
            late = late if chaser < colour else minimum(late, gap)
            for other in range(PIECES):
                followers -= (batch.pieces[PIECES * chaser + other] <= place) & can_be_reached  # true is -1
        sheltered = is_sheltered(rules, square, count_at(batch, colour, progress))
        codes.rows[_EARLY_CHASER + row] = _gap_code(early, sheltered, stage_of(rules, progress))
        codes.rows[_LATE_CHASER + row] = _gap_code(late, sheltered, stage_of(rules, progress))
        fine_stage = (travelled(rules, progress) >> 2) + 1
        code = (minimum(followers, FOLLOWER_CLASSES) - 1) * FINE_STAGES + fine_stage
        codes.rows[_FOLLOWERS + row] = code & (followers != 0)


@inlined
def _gap_code(gap: Lanes, sheltered: Mask, stage: Lanes) -> Lanes:
    gap_class = where(gap < _EXACT_GAPS, gap, _EXACT_GAPS + ((gap >= _MIDDLE_GAPS) & 1))
    return (gap_class * 2 * STAGES + (sheltered & STAGES) + stage) & (gap < _SEEN_GAPS)


@unrolled
def _encode_neighbours(rules: Rulebook, batch: Batch, codes: Codes, colour: int, lanes: Mask) -> None:
    behind = _zone_of(rules, batch.pieces[PIECES * colour])
    for piece in range(1, PIECES):
        ahead = _zone_of(rules, batch.pieces[PIECES * colour + piece])
        low, high = minimum(behind, ahead), maximum(behind, ahead)
        pairs_before = ((high + 1) >> 1) * (high | 1)  # high * (high + 1) / 2, within a byte
        codes.rows[_NEIGHBOURS + (PIECES - 1) * colour + piece - 1] = (pairs_before + low + 1) & lanes
        behind = ahead


@unrolled
def _zone_of(rules: Rulebook, progress: Lanes) -> Lanes:
    """A quarter's zones are its start square, the squares up to its first star, that star, and the rest."""
    star = rules.quarter >> 1 if rules.safe_near_star == NO_SQUARE else rules.safe_near_star
    square, zone = travelled(rules, progress) - START, filled(1)
    for _ in range(1, CORNERS):
        is_further = square >= rules.quarter
        square, zone = square - (is_further & rules.quarter), zone + (is_further & _ZONES_IN_A_QUARTER)
    zone = zone - (square != 0) - (square >= star) - (square > star)  # true is -1
    zone = where(travelled(rules, progress) > rules.turn_off, _LANE_ZONE, zone) - is_home(rules, progress)
    return zone & (progress != YARD)
