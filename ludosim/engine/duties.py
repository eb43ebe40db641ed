"""Duties, each of which narrows the legal moves if some move that is left meets it."""

from ludosim.engine.batch import PIECES, Batch
from ludosim.engine.captures import would_capture
from ludosim.engine.landing import aim
from ludosim.engine.rulebook import BARRIERS, Rulebook
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import Mask, filled, lanes_in
from ludosim.rules.board import START, YARD


@inlined
def insist_on_duties(rules: Rulebook, batch: Batch) -> None:
    if rules.clear_start:
        _insist_on_clearing_the_start(rules, batch)
    if rules.must_enter:
        _insist_on_entering(batch)
    if rules.pairs == BARRIERS:
        _insist_on_opening(batch)
    if rules.must_capture:
        _insist_on_capturing(rules, batch)


@inlined
def _keep_the_dutiful(rules: Rulebook, batch: Batch) -> None:
    is_met = filled(0)
    for slot in range(rules.slots):
        is_met |= batch.dutiful[slot] & (batch.targets[slot] != 0)
    for slot in range(rules.slots):
        batch.targets[slot] &= batch.dutiful[slot] | ~is_met


@inlined
def _insist_on_clearing_the_start(rules: Rulebook, batch: Batch) -> None:
    for slot in range(rules.slots):
        batch.dutiful[slot] = (batch.pieces[0] == YARD) & (batch.pieces[slot % PIECES] == START)
    _keep_the_dutiful(rules, batch)


@inlined
def _insist_on_entering(batch: Batch) -> None:
    enters = (batch.pieces[0] == YARD) & (batch.targets[0] != 0)
    for piece in range(1, PIECES):
        batch.targets[piece] &= ~enters


@inlined
def _insist_on_opening(batch: Batch) -> None:
    """Under barriers, a 6 must move a piece of a pair if it can."""
    can_open = filled(0)
    for piece in range(PIECES):
        can_open |= _heads_a_pair(batch, piece) & (batch.targets[piece] != 0)
    must_open = can_open & (batch.dice[0] == 6) & (batch.bonus == 0)
    for piece in range(PIECES):
        batch.targets[piece] &= ~must_open | _heads_a_pair(batch, piece)


@inlined
def _heads_a_pair(batch: Batch, piece: int) -> Mask:
    if piece == PIECES - 1:
        return filled(0)
    return (batch.pieces[piece] == batch.pieces[piece + 1]) & (batch.pieces[piece] != YARD)


@inlined
def _insist_on_capturing(rules: Rulebook, batch: Batch) -> None:
    for slot in range(rules.slots):
        if lanes_in(batch.targets[slot] != 0):
            aim(rules, batch, batch.pieces[slot % PIECES], batch.targets[slot])
            batch.dutiful[slot] = would_capture(rules, batch)
    _keep_the_dutiful(rules, batch)
