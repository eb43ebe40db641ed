"""Whom a landing captures, and whether it is repelled."""

from ludosim.engine.batch import PIECES, Batch, is_rival, sort_pieces
from ludosim.engine.pairs import start_is_full
from ludosim.engine.rulebook import BARRIERS, Rulebook
from ludosim.engine.squares import (
    NOWHERE,
    count_at,
    is_at,
    is_safe,
    is_safe_for_owner,
    own_square,
    progress_at,
)
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import TRUE, Lanes, Mask, filled, maximum, minimum, where
from ludosim.rules.board import CORNERS, START, YARD

# A move has up to two landings. Each is known by the first of its rows in `Batch.victim`.
AT_TARGET, AFTER_JUMP = 0, CORNERS


@inlined
def find_victims(rules: Rulebook, batch: Batch, landing: int, source: Lanes, place: Lanes) -> Mask:
    """Fill `batch.one_victim` and a landing's rows of `batch.victim`. Returns the lanes repelled."""
    square = own_square(rules, place)
    spared = is_safe(rules, square)
    batch.one_victim = filled(TRUE if rules.captures_one else 0)
    if rules.pairs == BARRIERS:
        makes_room = (source == YARD) & (place == START) & start_is_full(rules, batch)
        spared &= ~makes_room
        batch.one_victim |= makes_room
    for colour in range(1, CORNERS):
        hit = is_rival(rules, colour)
        batch.victim[landing + colour] = (
            progress_at(rules, colour, square) | spared if hit else filled(NOWHERE)
        )
    repelled = filled(0)
    if rules.more_shelter:
        repelled = _spare_the_sheltered(rules, batch, landing, square, spared)
    if rules.captures_one or rules.pairs == BARRIERS:
        _spare_all_but_the_furthest(batch, landing)
    return repelled


@inlined
def _spare_the_sheltered(rules: Rulebook, batch: Batch, landing: int, square: Lanes, safe: Mask) -> Mask:
    repelled = filled(0)
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            progress = progress_at(rules, colour, square)
            count = count_at(batch, colour, progress)
            sheltered = safe | is_safe_for_owner(rules, progress)
            if rules.shielded:
                sheltered |= count > 1
            batch.victim[landing + colour] |= sheltered
            if rules.repel:
                repelled |= sheltered & (count != 0)
    for colour in range(1, CORNERS):
        batch.victim[landing + colour] |= repelled
    return repelled


@inlined
def _spare_all_but_the_furthest(batch: Batch, landing: int) -> None:
    furthest = filled(0)
    for colour in range(1, CORNERS):
        victim = batch.victim[landing + colour]
        furthest = maximum(furthest, victim & is_at(batch, colour, victim))
    for colour in range(1, CORNERS):
        batch.victim[landing + colour] |= batch.one_victim & (batch.victim[landing + colour] != furthest)


@inlined
def victim_count(batch: Batch, landing: int, colour: int) -> Lanes:
    """How many of a colour's pieces a landing of the move last aimed would capture."""
    count = count_at(batch, colour, batch.victim[landing + colour])
    return where(batch.one_victim, minimum(count, 1), count)


@inlined
def would_capture(rules: Rulebook, batch: Batch) -> Mask:
    """Does the move last aimed capture?"""
    captures = filled(0)
    for landing in range(0, rules.victim_rows, CORNERS):
        for colour in range(1, CORNERS):
            captures |= is_at(batch, colour, batch.victim[landing + colour])
    return captures


@inlined
def capture(rules: Rulebook, batch: Batch, landing: int) -> Lanes:
    """Send back the victims of a landing of the move last aimed, and count them."""
    captured = filled(0)
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            victim, follows_a_victim = batch.victim[landing + colour], filled(0)
            for row in range(PIECES * colour, PIECES * (colour + 1)):
                is_there = batch.pieces[row] == victim
                hit, follows_a_victim = is_there & ~(follows_a_victim & batch.one_victim), is_there
                batch.pieces[row] = where(hit, rules.captured_to, batch.pieces[row])
                captured -= hit  # true is -1
            sort_pieces(batch, colour)
    return captured
