"""Encoding positions as a network's inputs, whose layout is in inputs.py."""

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.inputs import (
    BASIC_SPARSE,
    FURTHER_SPARSE,
    LEAD_CLASSES,
    OTHERS,
    PLACES,
    STAGES,
    TO_GO_CLASSES,
    Codes,
    first_row,
    mark_active,
)
from ludosim.engine.batch import EMPTY_CORNER, PARTNER, PIECES, Batch
from ludosim.engine.dice import THIRD_SIX
from ludosim.engine.ending import figure_of
from ludosim.engine.packed import PackedPosition, PackedPositions
from ludosim.engine.rulebook import EXPOSED, Rulebook
from ludosim.engine.squares import NOWHERE, count_at, is_home, jump_from, own_square, square_of, wrapped
from ludosim.engine.vector.compiling import inlined, unrolled
from ludosim.engine.vector.lanes import TRUE, Lanes, Mask, filled, maximum, minimum, where
from ludosim.features.threats import (
    FAR,
    NEAR,
    chaser_square,
    gap_to_chaser,
    is_sheltered,
    near_chasers,
    on_path_of,
    travelled,
)
from ludosim.rules.board import CORNERS, START, YARD
from ludosim.rules.values import MAX_TURNS

_THREAT, _PAIR, _LOCKED, _PROGRESS, _CENSUS, _REARMOST, _SIXES = map(
    first_row, ("threat", "pair", "locked", "progress", "census", "rearmost", "sixes")
)

_ENTRANT, _JUMP, _OBSTACLE, _LEAD, _GOAL, _TO_GO = map(
    first_row, ("entrant", "jump", "obstacle", "lead", "goal", "to_go")
)
_TURNS, _TRIES, _LAST_MOVED, _SEATING, _SURE_SIX = map(
    first_row, ("turns", "tries", "last_moved", "seating", "sure_six")
)


@unrolled
def encode_basic(rules: Rulebook, batch: Batch, codes: Codes) -> None:
    """Encode where the pieces stand, and who is close behind them."""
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
        if rules.home - 1 > PLACES:  # On the longest board, the squares just after the start count as one.
            out -= minimum(maximum(out, START + 1) - (START + 1), rules.home - 1 - PLACES)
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
    """For each other colour, encode how it chases this piece and how far the piece has come."""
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


def _classes(starts: list[int], count: int) -> NDArray[np.int64]:
    """For each number below `count`, count how many of `starts` it has reached."""
    return np.searchsorted(starts, np.arange(count), side="right").astype(np.int64)


# Turns and leads are put into classes, which are finer where the numbers are small.
_TURN_CLASSES = _classes([*range(1, 17), *range(18, 34, 2), 36, 44, 54, 68, 86, 110, 140, 180], 256)
_TURN_STAGES = _classes([1, 2, 4, 8, 16], MAX_TURNS + 1)  # by a seat's own turns
_LARGEST_LEAD = 200
_LEAD_SIZES = _classes([1, 2, 3, 4, 6, 8, 11, 15, 21, 29, 40, 55, 75, 100, 140], _LARGEST_LEAD + 1)


@inlined
def encode_further(
    rules: Rulebook, positions: PackedPositions, count: int, batch: Batch, codes: Codes
) -> None:
    """Add the inputs that format 1 lacked, after `encode_basic`. The lanes hold the first `positions`."""
    for colour in range(CORNERS):
        _encode_race(rules, batch, codes, colour)
        _encode_entrants(rules, batch, codes, colour)
    if rules.jumps:
        _encode_jumps(rules, batch, codes)
    if rules.repel or rules.pairs != EXPOSED:
        _encode_obstacles(rules, batch, codes)
    if rules.turn_limit:
        for lane in range(count):
            _encode_standings(rules, positions[lane], batch, codes, lane)
    codes.rows[_TRIES] = batch.tries
    may_be_sent_back = (batch.last_moved != 0) & (batch.sixes == THIRD_SIX - 1)
    codes.rows[_LAST_MOVED] = stage_of(rules, batch.last_moved) & may_be_sent_back
    if rules.players == 2:
        sits_next, sits_before = batch.finished[1] != EMPTY_CORNER, batch.finished[3] != EMPTY_CORNER
        codes.rows[_SEATING] = (sits_next & 1) | (sits_before & 2)
    if rules.sure_six_after:
        for colour in range(CORNERS):
            throws_to_go = rules.sure_six_after + 1 - batch.misses[colour]
            codes.rows[_SURE_SIX + colour] = throws_to_go & codes.racing[colour]
    mark_active(codes, FURTHER_SPARSE)


@inlined
def stage_of(rules: Rulebook, progress: Lanes) -> Lanes:
    """Return the stage of a piece on the loop, from 1 to STAGES."""
    return (travelled(rules, progress) >> 3) + 1


@inlined
def plays_against(rules: Rulebook, batch: Batch, colour: int, later: int) -> Mask:
    """Say whether the colour `later` corners after `colour` is a rival that still plays."""
    is_partner = rules.teams and later == PARTNER
    return (batch.finished[(colour + later) % CORNERS] == 0) & (0 if is_partner else TRUE)


@unrolled
def _encode_race(rules: Rulebook, batch: Batch, codes: Codes, colour: int) -> None:
    """Encode the steps that the needed pieces still have to go, and the pieces in a goal."""
    double_steps = in_goal = filled(0)  # single steps would not fit a byte
    for piece in range(PIECES):
        progress = batch.pieces[PIECES * colour + piece]
        if piece >= PIECES - rules.home_to_finish:
            steps = rules.first_home - minimum(travelled(rules, progress), rules.first_home)
            double_steps += (steps + 1) >> 1
        in_goal -= is_home(rules, progress) & (progress != rules.home)  # true is -1
    codes.rows[_TO_GO + colour] = minimum((double_steps >> 1) + 1, TO_GO_CLASSES) & codes.racing[colour]
    if rules.has_goal:
        in_yard = batch.pieces[PIECES * colour] == YARD
        codes.rows[_GOAL + colour] = (in_goal + (in_yard & PIECES)) & (in_goal != 0) & codes.racing[colour]


@unrolled
def _encode_entrants(rules: Rulebook, batch: Batch, codes: Codes, colour: int) -> None:
    """A rival in the yard threatens a piece on its start square, and the six squares after it."""
    for row in range(PIECES * colour, PIECES * (colour + 1)):
        progress = batch.pieces[row]
        square, past_a_start = own_square(rules, progress), filled(NOWHERE)
        for later in range(1, CORNERS):
            in_yard = batch.pieces[PIECES * ((colour + later) % CORNERS)] == YARD
            can_enter = in_yard & plays_against(rules, batch, colour, later)
            past_a_start = minimum(past_a_start, on_path_of(rules, later, square) | ~can_enter)
        exposed = ~is_sheltered(rules, square, count_at(batch, colour, progress))
        code = stage_of(rules, progress) + ((past_a_start == 0) & STAGES)
        codes.rows[_ENTRANT + row] = code & (past_a_start <= NEAR) & exposed


@inlined
def _encode_jumps(rules: Rulebook, batch: Batch, codes: Codes) -> None:
    """A piece on a jump square is also hit by whoever lands on the jump square before it."""
    for row in range(CORNERS * PIECES):
        colour, progress = row // PIECES, batch.pieces[row]
        square, threatened = own_square(rules, progress), filled(0)
        for later in range(1, CORNERS):
            place = on_path_of(rules, later, square)
            for length in (rules.near_jump_length, rules.far_jump_length):
                take_off = place - length
                lands_here = (jump_from(rules, take_off + START) == place + START) & (take_off < place)
                is_near = near_chasers(codes.chasers, (colour + later) % CORNERS, take_off) != 0
                threatened |= lands_here & is_near & plays_against(rules, batch, colour, later)
        exposed = ~is_sheltered(rules, square, count_at(batch, colour, progress))
        codes.rows[_JUMP + row] = stage_of(rules, progress) & threatened & exposed


@inlined
def _encode_obstacles(rules: Rulebook, batch: Batch, codes: Codes) -> None:
    """Encode how near each piece is to a rival that would repel it, or to a pair that may stop it."""
    for row in range(CORNERS * PIECES):
        progress = batch.pieces[row]
        company = count_at(batch, row // PIECES, progress)
        is_obstacle = company > 1 if rules.pairs != EXPOSED else filled(0)
        if rules.repel:
            is_obstacle |= is_sheltered(rules, own_square(rules, progress), company)
        codes.obstacles[row] = square_of(rules, row // PIECES, progress) | ~is_obstacle
    for row in range(CORNERS * PIECES):
        gap, stage = _gap_to_obstacle(rules, batch, codes, row), stage_of(rules, batch.pieces[row])
        codes.rows[_OBSTACLE + row] = ((gap >> 1) * STAGES + stage) & (gap < NEAR)


@unrolled
def _gap_to_obstacle(rules: Rulebook, batch: Batch, codes: Codes, row: int) -> Lanes:
    """Count the squares from a piece to the nearest obstacle ahead. With none, the count is large."""
    colour, progress = row // PIECES, batch.pieces[row]
    square, gap = square_of(rules, colour, progress), filled(NOWHERE)
    for later in range(1, CORNERS):
        is_harmless = ~plays_against(rules, batch, colour, later)
        for piece in range(PIECES):
            there = codes.obstacles[PIECES * ((colour + later) % CORNERS) + piece]
            between = wrapped(there + (rules.loop - 1) - square, rules.loop)
            gap = minimum(gap, between | (there == NOWHERE) | is_harmless)
    turns_off_first = progress + gap >= rules.turn_off
    return gap | turns_off_first | (square == NOWHERE)


@inlined
def _encode_standings(
    rules: Rulebook, position: PackedPosition, batch: Batch, codes: Codes, lane: int
) -> None:
    """Under a turn limit, encode the turns left, and each side's lead over the best of the others."""
    turns = batch.turns_left[lane]
    codes.rows[_TURNS, lane] = _TURN_CLASSES[turns]
    for colour in range(CORNERS):
        codes.figures[colour, lane] = figure_of(rules, position, colour) if codes.racing[colour, lane] else 0
    seats_before = 0
    for colour in range(CORNERS):
        lead = _lead_of(rules, codes, colour, lane)
        size = _LEAD_SIZES[min(abs(lead), _LARGEST_LEAD)]
        own_turns = (turns - seats_before + rules.players - 1) // rules.players
        code = _TURN_STAGES[own_turns] * LEAD_CLASSES + LEAD_CLASSES // 2 + (size if lead > 0 else -size) + 1
        codes.rows[_LEAD + colour, lane] = code if codes.racing[colour, lane] else 0
        seats_before += batch.finished[colour, lane] != EMPTY_CORNER


@inlined
def _lead_of(rules: Rulebook, codes: Codes, colour: int, lane: int) -> int:
    own, opposite = codes.figures[colour, lane], codes.figures[colour ^ PARTNER, lane]
    next_one, last = codes.figures[(colour + 1) % CORNERS, lane], codes.figures[(colour + 3) % CORNERS, lane]
    return own + opposite - next_one - last if rules.teams else own - max(next_one, opposite, last)
