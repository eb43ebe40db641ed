"""Whom a landing captures."""

from ludosim.engine.batch import PIECES, Batch, is_rival, sort_pieces
from ludosim.engine.pairs import start_is_full
from ludosim.engine.rulebook import BARRIERS, Rulebook
from ludosim.engine.squares import NOWHERE, count_at, is_safe, own_square, progress_at
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import TRUE, Lanes, filled, maximum, minimum, where
from ludosim.rules.board import CORNERS, START, YARD


@inlined
def aim(rules: Rulebook, batch: Batch, source: Lanes, target: Lanes) -> None:
    """Fill `batch.victim` and `batch.one_victim` for a move that has not been made yet."""
    square = own_square(rules, target)
    spared = is_safe(rules, square)
    batch.one_victim = filled(TRUE if rules.captures_one else 0)
    if rules.pairs == BARRIERS:
        makes_room = (source == YARD) & (target == START) & start_is_full(rules, batch)
        spared &= ~makes_room
        batch.one_victim |= makes_room
    for colour in range(1, CORNERS):
        hit = is_rival(rules, colour)
        batch.victim[colour] = progress_at(rules, colour, square | spared) if hit else filled(NOWHERE)
    if rules.captures_one or rules.pairs == BARRIERS:
        _spare_all_but_the_furthest(batch)


@inlined
def _spare_all_but_the_furthest(batch: Batch) -> None:
    furthest = filled(0)
    for colour in range(1, CORNERS):
        is_there = count_at(batch, colour, batch.victim[colour]) != 0
        furthest = maximum(furthest, batch.victim[colour] & is_there)
    for colour in range(1, CORNERS):
        batch.victim[colour] |= batch.one_victim & (batch.victim[colour] != furthest)


@inlined
def victim_count(batch: Batch, colour: int) -> Lanes:
    """How many of a colour's pieces the move last aimed would capture."""
    count = count_at(batch, colour, batch.victim[colour])
    return where(batch.one_victim, minimum(count, 1), count)


@inlined
def capture(rules: Rulebook, batch: Batch) -> Lanes:
    """Send back the victims of the move last aimed, and count them."""
    captured = filled(0)
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            victim = batch.victim[colour]
            for row in range(PIECES * colour, PIECES * (colour + 1)):
                hit = batch.pieces[row] == victim
                batch.pieces[row] = where(hit, rules.captured_to, batch.pieces[row])
                victim |= hit & batch.one_victim
                captured -= hit  # true is -1
            sort_pieces(batch, colour)
    return captured
