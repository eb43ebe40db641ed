"""The chances of a die's faces. Whatever draws a throw or averages over throws takes them from here."""

import numpy as np

from ludosim.engine.batch import PARTNER, Batch
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.squares import is_idle
from ludosim.engine.streams import DRAW_BITS
from ludosim.engine.vector.compiling import inlined, unrolled
from ludosim.engine.vector.lanes import TRUE, Lanes, Mask, filled, minimum, narrowed, where, widened

# A position has one of these kinds of die. Only rules with one die have any but the first.
USUAL, SURE_SIX, NO_SIX = KINDS_OF_DIE = range(3)
SIX, THIRD_SIX = 6, 3
# A draw drops so many bits, so that its product with the sum of the weights fits a word.
_ROOM_FOR_WEIGHTS = 5


@inlined
def kinds_of_die(rules: Rulebook, batch: Batch) -> Lanes:
    kinds = filled(USUAL)
    if rules.no_third_six:
        kinds |= (batch.sixes == THIRD_SIX - 1) & NO_SIX
    if rules.sure_six_after:
        is_due = _misses_of_the_thrower(batch) >= rules.sure_six_after
        kinds = where(is_due & _counts_misses(rules, batch), SURE_SIX, kinds)
    return kinds


@inlined
def _misses_of_the_thrower(batch: Batch) -> Lanes:
    """A seat that has finished throws for its partner, and keeps its own count."""
    return where(batch.turn == batch.mover, batch.misses[0], batch.misses[PARTNER])


@inlined
def _counts_misses(rules: Rulebook, batch: Batch) -> Mask:
    return is_idle(rules, batch) if rules.sure_six_if_idle else filled(TRUE)


@inlined
def count_misses(rules: Rulebook, batch: Batch, lanes: Mask, six: Mask) -> None:
    """Count the throw that `lanes` are making, before any piece has moved."""
    misses = minimum(_misses_of_the_thrower(batch) + 1, rules.sure_six_after)
    misses &= _counts_misses(rules, batch) & ~six
    is_own = batch.turn == batch.mover
    batch.misses[0] = where(lanes & is_own, misses, batch.misses[0])
    batch.misses[PARTNER] = where(lanes & ~is_own, misses, batch.misses[PARTNER])


@inlined
def weight_of(rules: Rulebook, kind: int, face: int) -> int:
    """A face's chance is in proportion to this."""
    weights = rules.weight_1, rules.weight_2, rules.weight_3, rules.weight_4, rules.weight_5, rules.weight_6
    can_come = kind != (NO_SIX if face == SIX else SURE_SIX)
    return np.int64(weights[face - 1]) * can_come  # type: ignore[return-value]


@unrolled
def face_drawn(rules: Rulebook, kinds: Lanes, drawn: Lanes) -> Lanes:
    """Turn uniform numbers of DRAW_BITS bits into faces. A higher number never gives a lower face."""
    if not rules.is_loaded:
        face = narrowed(drawn * widened(SIX - ((kinds == NO_SIX) & 1)) >> DRAW_BITS) + 1
        return where(kinds == SURE_SIX, SIX, face)
    total = widened((kinds != NO_SIX) & rules.weight_6)
    for lower in range(1, SIX):
        total += weight_of(rules, USUAL, lower)
    share = (drawn >> _ROOM_FOR_WEIGHTS) * total >> (DRAW_BITS - _ROOM_FOR_WEIGHTS)
    face, below = filled(1), np.int64(0)
    for lower in range(1, SIX):
        below += weight_of(rules, USUAL, lower)
        face -= share >= int(below)  # true is -1
    return where(kinds == SURE_SIX, SIX, face)


@inlined
def possible_face(kinds: Lanes, face: Lanes) -> Lanes:
    """Put a face that can come in place of one that cannot."""
    return where(kinds == SURE_SIX, SIX, where(kinds == NO_SIX, minimum(face, SIX - 1), face))
