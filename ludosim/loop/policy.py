"""How an agent chooses inside the compiled loop: at random, by weighted features, or by asking outside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT, PIECES, Batch
from ludosim.engine.moves import count_moves
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.streams import DRAW_BITS, draw_below
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import Lanes, Mask, Rows, filled, lanes_in, maximum, minimum, where, widened
from ludosim.features.move_features import FEATURE_COUNT, FEATURE_NAMES, Features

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


_POLICY = np.dtype(
    (
        np.record,
        [
            ("weights", np.uint32, FEATURE_COUNT),  # two's complement
            ("epsilon", np.uint32),
            ("scores", np.bool_),
            ("random_ties", np.bool_),
            ("asks", np.bool_),
        ],
    ),
    align=True,
)
CompiledPolicy: TypeAlias = Any


def compiled_policies(policies: Sequence[Policy]) -> NDArray[Any]:
    def record(policy: Policy) -> tuple[Any, ...]:
        weights = [round(policy.weights.get(name, 0) * WEIGHT_UNITS) % 2**32 for name in FEATURE_NAMES]
        scores = any(weights) or not policy.random_ties
        return weights, round(policy.epsilon * 2**DRAW_BITS), scores, policy.random_ties, policy.asks

    return np.array(list(map(record, policies)), _POLICY)


@inlined
def keep_best_moves(
    rules: Rulebook, batch: Batch, features: Features, scores: Rows, policy: CompiledPolicy, lanes: Mask
) -> None:
    """In `lanes`, strike from `batch.targets` all but the moves that the policy scores highest."""
    weights, best = policy.weights, widened(filled(0))
    for slot in range(rules.slots):
        score = widened(filled(0)) + _ZERO_SCORE
        for feature in range(FEATURE_COUNT):
            if weights[feature]:
                score += widened(features.values[FEATURE_COUNT * slot + feature]) * weights[feature]
        scores[slot] = where(batch.targets[slot] != 0, score, 0)
        best = maximum(best, scores[slot])
    chosen = filled(0)
    for slot in range(rules.slots - 1, -1, -1):
        keep = (scores[slot] == best) & ~chosen
        batch.targets[slot] &= keep | ~lanes
        if not policy.random_ties:
            chosen |= keep


@inlined
def pick_at_random(rules: Rulebook, batch: Batch, stream: Rows, lanes: Mask) -> Lanes:
    """In `lanes`, one of the slots left in `batch.targets`. The stream moves on only if there are several."""
    count = count_moves(rules, batch)
    several, to_skip = lanes & (count > 1), filled(0)
    if lanes_in(several):
        to_skip = draw_below(stream, several, widened(count))
    picked, seen = filled(0), filled(0)
    for first in range(0, rules.slots, PIECES):
        for piece in range(PIECES):
            seen += minimum(batch.targets[first + piece], 1)
            picked -= seen <= to_skip  # true is -1
    return where(lanes & (count != 0), picked, NO_SLOT)
