"""Choosing among moves by one merit after another, as rules of thumb do."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import PIECES, Batch, is_rival
from ludosim.engine.landing import aim
from ludosim.engine.moves import generate_moves
from ludosim.engine.packed import PackedPositions, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.squares import own_square
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel
from ludosim.engine.vector.lanes import TRUE, Lanes, Mask, Rows, filled, maximum, where
from ludosim.engine.vector.records import local_copy
from ludosim.features.move_features import FEATURE_COUNT, Feature, Features, measure_moves
from ludosim.features.threats import NEAR, Rivals, gap_to_chaser, on_path_of, travelled
from ludosim.rules.board import CORNERS

Slots = NDArray[np.uint8]
CompiledMerit: TypeAlias = Any
CompiledMerits: TypeAlias = NDArray[Any]  # in their order

_NO_FEATURE = -1
_MOST_CONDITIONS = 2  # of each kind
_MERIT = np.dtype(
    (
        np.record,
        [
            ("by", np.int8),
            ("if_any", np.int8, _MOST_CONDITIONS),
            ("unless", np.int8, _MOST_CONDITIONS),
            ("is_reversed", np.bool_),
            ("reach", np.uint8),  # the same in all the merits of one list
        ],
    )
)


class Merit(NamedTuple):
    """A move that meets the conditions has the value of the feature `by`, or 1 without it. Others have 0."""

    by: int = _NO_FEATURE
    if_any: tuple[int, ...] = ()
    unless: tuple[int, ...] = ()
    is_reversed: bool = False  # if so, the lowest value is the best


def compiled_merits(merits: Iterable[Merit], reach: int = NEAR) -> CompiledMerits:
    """The features of risk and `hit_worth_after` will count rivals up to `reach` squares away."""
    records = [
        (each.by, _padded(each.if_any), _padded(each.unless), each.is_reversed, reach) for each in merits
    ]
    return np.array(records, _MERIT)


def _padded(features: tuple[int, ...]) -> tuple[int, ...]:
    return features + (_NO_FEATURE,) * (_MOST_CONDITIONS - len(features))


def first_choices(rulebook: CompiledRules, merits: CompiledMerits, positions: PackedPositions) -> Slots:
    """Choose a slot in each position. Each merit narrows the moves left, and a tie goes to the last."""
    slots = np.empty(len(positions), np.uint8)
    write_first_choices(rulebook, merits, positions, slots)
    return slots


@quick_kernel
def write_first_choices(
    rulebook: CompiledRules, merits: CompiledMerits, positions: PackedPositions, slots: Slots
) -> None:
    rules, batch, features, rivals = local_copy(rulebook[0]), Batch(), Features(), Rivals()
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        generate_moves(rules, batch)
        measure_moves(rules, batch, features, rivals, filled(TRUE), False)
        if merits[0].reach > NEAR:
            _add_further_rivals(rules, batch, rivals, features.values, merits[0].reach)
        for index in range(len(merits)):
            _keep_best_moves(rules, batch, features.values, merits[index])
        last_left = filled(0)
        for slot in range(rules.slots):
            last_left = where(batch.targets[slot] != 0, slot, last_left)
        for lane in range(count):
            slots[start + lane] = last_left[lane]


@inlined
def _add_further_rivals(rules: Rulebook, batch: Batch, rivals: Rivals, values: Rows, reach: int) -> None:
    for slot in range(rules.slots):
        source, row = batch.pieces[slot % PIECES], FEATURE_COUNT * slot
        end = aim(rules, batch, source, batch.targets[slot])
        values[row + Feature.RISK_BEFORE.value] += _further_risk(rules, rivals, source, reach) & (
            values[row + Feature.SAFE_BEFORE.value] == 0
        )
        values[row + Feature.RISK_AFTER.value] += _further_risk(rules, rivals, end, reach) & (
            values[row + Feature.SAFE_AFTER.value] == 0
        )
        values[row + Feature.HIT_WORTH_AFTER.value] |= _has_prey(rules, rivals, end, reach) & 1


@inlined
def _further_risk(rules: Rulebook, rivals: Rivals, progress: Lanes, reach: int) -> Lanes:
    """Add the piece's progress for each colour whose nearest chaser is beyond NEAR but within reach."""
    risk = filled(0)
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            place = on_path_of(rules, colour, own_square(rules, progress))
            gap = gap_to_chaser(rivals.chaser, colour, place)
            risk += travelled(rules, progress) & (gap >= NEAR) & (gap < reach)
    return risk


@inlined
def _has_prey(rules: Rulebook, rivals: Rivals, progress: Lanes, reach: int) -> Mask:
    found = filled(0)
    for colour in range(1, CORNERS):
        if is_rival(rules, colour):
            following = on_path_of(rules, colour, own_square(rules, progress)) + 1
            for piece in range(PIECES):
                found |= rivals.prey[PIECES * colour + piece] - following < reach
    return found


@inlined
def _keep_best_moves(rules: Rulebook, batch: Batch, values: Rows, merit: CompiledMerit) -> None:
    """Strike from `batch.targets` all moves but those with the highest merit."""
    best = filled(0)
    for slot in range(rules.slots):
        best = maximum(best, _merit_of(values, slot, merit) & (batch.targets[slot] != 0))
    for slot in range(rules.slots):
        batch.targets[slot] &= _merit_of(values, slot, merit) == best


@inlined
def _merit_of(values: Rows, slot: int, merit: CompiledMerit) -> Lanes:
    row = FEATURE_COUNT * slot
    value = filled(1) if merit.by == _NO_FEATURE else values[row + merit.by]
    if merit.if_any[0] != _NO_FEATURE:
        value &= _has_any(values, row, merit.if_any)
    value &= ~_has_any(values, row, merit.unless)
    return ~value if merit.is_reversed else value


@inlined
def _has_any(values: Rows, row: int, features: NDArray[np.int8]) -> Mask:
    found = filled(0)
    for index in range(_MOST_CONDITIONS):
        if features[index] != _NO_FEATURE:
            found |= values[row + features[index]] != 0
    return found
