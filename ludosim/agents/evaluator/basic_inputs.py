"""The inputs of every network: where the pieces stand, and who is close behind them."""

from ludosim.agents.evaluator.inputs import BASIC_SPARSE, OTHERS, STAGES, Codes, first_row, mark_active
from ludosim.engine.batch import EMPTY_CORNER, PIECES, Batch
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.squares import count_at, own_square
from ludosim.engine.vector.compiling import unrolled
from ludosim.engine.vector.lanes import filled, minimum, where
from ludosim.features.threats import (
    FAR,
    chaser_square,
    gap_to_chaser,
    is_sheltered,
    near_chasers,
    on_path_of,
    travelled,
)
from ludosim.rules.board import CORNERS, YARD

_THREAT, _PAIR, _LOCKED, _PROGRESS, _CENSUS, _REARMOST, _SIXES = map(
    first_row, ("threat", "pair", "locked", "progress", "census", "rearmost", "sixes")
)


@unrolled
def encode_basic(rules: Rulebook, batch: Batch, codes: Codes) -> None:
    for row in range(CORNERS * PIECES):
        codes.chasers[row] = chaser_square(batch.pieces[row])
    for colour in range(CORNERS):
        finished = batch.finished[colour]
        codes.racing[colour] = finished != EMPTY_CORNER if rules.teams else finished == 0
        _encode_colour(rules, batch, codes, colour)
    codes.rows[_SIXES] = batch.sixes if rules.third_six_is_void else filled(0)
    mark_active(codes, BASIC_SPARSE)


@unrolled
def _encode_colour(rules: Rulebook, batch: Batch, codes: Codes, colour: int) -> None:
    racing, rearmost = codes.racing[colour], filled(255)
    for piece in range(PIECES):
        progress = batch.pieces[PIECES * colour + piece]
        out = travelled(rules, progress) & (progress != rules.home)
        codes.rows[_PROGRESS + PIECES * colour + piece] = out
        if piece:
            paired = (progress == batch.pieces[PIECES * colour + piece - 1]) & (out != 0)
            codes.rows[_PAIR + (PIECES - 1) * colour + piece - 1] = ((out >> 2) + 1) & paired
        _encode_threats(rules, batch, codes, colour, piece)
        rearmost = minimum(rearmost, out - 1)
    at_home, in_yard = count_at(batch, colour, filled(rules.home)), count_at(batch, colour, filled(YARD))
    codes.rows[_CENSUS + colour] = (at_home * (PIECES + 1) + in_yard + 1) & racing
    codes.rows[_REARMOST + colour] = ((rearmost >> 1) + 1) & (rearmost != 255)
    codes.rows[_LOCKED + colour] = ~batch.unlocked[colour] & racing & rules.capture_to_unlock


@unrolled
def _encode_threats(rules: Rulebook, batch: Batch, codes: Codes, colour: int, piece: int) -> None:
    """For each other colour, how it chases this piece and how far the piece has come."""
    progress = batch.pieces[PIECES * colour + piece]
    square = own_square(rules, progress)
    sheltered = is_sheltered(rules, square, count_at(batch, colour, progress))
    for later in range(1, CORNERS):
        chaser, place = (colour + later) % CORNERS, on_path_of(rules, later, square)
        near = near_chasers(codes.chasers, chaser, place)
        within_far = gap_to_chaser(codes.chasers, chaser, place) < FAR
        kind = where(sheltered, minimum(near, 1) + 3, minimum(near, 2))
        code = kind * STAGES + (travelled(rules, progress) >> 3) + 1
        codes.rows[_THREAT + OTHERS * (PIECES * colour + piece) + later - 1] = code & within_far
