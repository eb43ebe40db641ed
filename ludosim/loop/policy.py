"""How an agent chooses inside the compiled loop: at random, by weighted features, or by asking outside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import MAX_SLOTS, NO_SLOT, PIECES, Batch
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.squares import count_at
from ludosim.engine.streams import DRAW_BITS, draw_below
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import (
    Block,
    Lanes,
    Mask,
    RowArray,
    Rows,
    filled,
    lanes_in,
    maximum,
    minimum,
    where,
    widened,
)
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.weighted_sum import terms_of, terms_shape, weighted_sum
from ludosim.features.move_features import FEATURE_COUNT, FEATURE_NAMES, Feature, Features

WEIGHT_UNITS = 1000  # weights count in thousandths, so that scores are integers on every CPU
MAX_WEIGHT = 250  # no score can then overflow a word
_ZERO_SCORE = 1 << 31  # scores are unsigned


@dataclass(frozen=True)
class Policy:
    """With no weights and nobody to ask, a policy plays at random."""

    weights: Mapping[str, float] = field(default_factory=dict)
    random_ties: bool = True  # otherwise a tie goes to the last slot
    asks: bool = False  # the game waits for the agent's `Decider`
    epsilon: float = 0  # the chance of a random move instead
    draws_pieces: bool = False  # a random player picks among the pieces, not among the distinct moves

    def weights_in_units(self) -> tuple[int, ...]:
        return tuple(round(self.weights.get(name, 0) * WEIGHT_UNITS) for name in FEATURE_NAMES)


_FIELDS = [
    ("weights", np.int32, FEATURE_COUNT),
    ("terms", np.int16, terms_shape(FEATURE_COUNT)),
    ("epsilon", np.uint32),
    ("scores", np.bool_),
    ("counts_chasers_left", np.bool_),
    ("random_ties", np.bool_),
    ("asks", np.bool_),
    ("draws_pieces", np.bool_),
]
POLICY = np.dtype((np.record, np.dtype(_FIELDS, align=True)))  # a GPU reads only words that are aligned
CompiledPolicy: TypeAlias = Any
Policies: TypeAlias = NDArray[Any]  # by entry


def compiled_policies(policies: Sequence[Policy]) -> Policies:
    compiled = np.zeros(len(policies), POLICY)  # zero the padding too: these bytes name a kernel
    for entry, policy in enumerate(policies):
        compiled[entry] = _record_of(policy)
    return compiled


def _record_of(policy: Policy) -> tuple[Any, ...]:
    weights = policy.weights_in_units()
    return (
        weights,
        terms_of(weights),
        round(policy.epsilon * 2**DRAW_BITS),
        any(weights) or not policy.random_ties,
        weights[Feature.CHASERS_LEFT] != 0,
        policy.random_ties,
        policy.asks,
        policy.draws_pieces,
    )


@compiled_block
class _Scores(Block):
    needs_zeros = False
    by_slot = RowArray(MAX_SLOTS, np.uint32)


@inlined
def keep_best_moves(
    rules: Rulebook, batch: Batch, features: Features, policy: CompiledPolicy, lanes: Mask
) -> None:
    """In `lanes`, strike from `batch.targets` all but the moves that the policy scores highest."""
    best, scores = widened(filled(0)), _Scores().by_slot
    for slot in range(rules.slots):
        scores[slot], legal = widened(filled(0)), lanes & (batch.targets[slot] != 0)
        if lanes_in(legal):  # otherwise the slot may not have been measured
            score = weighted_sum(features.values, FEATURE_COUNT * slot, policy.weights, policy.terms)
            scores[slot] = where(legal, score + _ZERO_SCORE, 0)
            best = maximum(best, scores[slot])
    chosen = filled(0)
    for slot in range(rules.slots - 1, -1, -1):
        keep = (scores[slot] == best) & ~chosen
        batch.targets[slot] &= keep | ~lanes
        if not policy.random_ties:
            chosen |= keep


@inlined
def keep_move_of_random_piece(rules: Rulebook, batch: Batch, stream: Rows, lanes: Mask) -> None:
    """In `lanes`, strike out all moves but one. A move counts once for each piece that could make it."""
    total = filled(0)
    for slot in range(rules.slots):
        total += _pieces_that_can_make(batch, slot)
    drawn, seen = draw_below(stream, lanes, widened(total)), filled(0)
    for slot in range(rules.slots):
        is_passed = seen > drawn
        seen += _pieces_that_can_make(batch, slot)
        batch.targets[slot] &= ~lanes | ((seen > drawn) & ~is_passed)


@inlined
def _pieces_that_can_make(batch: Batch, slot: int) -> Lanes:
    return count_at(batch, 0, batch.pieces[slot % PIECES]) & (batch.targets[slot] != 0)


@inlined
def pick_at_random(rules: Rulebook, batch: Batch, stream: Rows, lanes: Mask, count: Lanes) -> Lanes:
    """In `lanes`, pick one of the `count` slots left in `batch.targets`. A lone slot draws no number."""
    several, to_skip = lanes & (count > 1), filled(0)
    if lanes_in(several):
        to_skip = draw_below(stream, several, widened(count))
    picked, seen = filled(0), filled(0)
    for first in range(0, rules.slots, PIECES):
        for piece in range(PIECES):
            seen += minimum(batch.targets[first + piece], 1)
            picked -= seen <= to_skip  # true is -1
    return where(lanes & (count != 0), picked, NO_SLOT)
