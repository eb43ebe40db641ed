"""Scoring moves inside the loop. This is half of the loop's code, so it is compiled apart, when needed."""

from typing import Any

import numpy as np
from numba import typeof

from ludosim.engine.batch import Batch
from ludosim.engine.rulebook import RULEBOOK, CompiledRules
from ludosim.engine.vector.compiling import WIDTH, inlined
from ludosim.engine.vector.lanes import Lanes, Mask, lanes_in
from ludosim.engine.vector.lowering import BYTES, BlockType
from ludosim.engine.vector.records import local_copy
from ludosim.engine.vector.subroutine import Subroutine
from ludosim.features.move_features import Features, measure_moves
from ludosim.features.threats import Rivals
from ludosim.loop.policy import Policies, compiled_policies, keep_best_moves


@inlined
def _score_moves(
    rulebook: CompiledRules, batch: Batch, policies: Policies, entries: Lanes, lanes: Mask
) -> None:
    """In `lanes`, strike out all but the moves that the deciding entry's policy scores highest."""
    rules, features, count_chasers_left = local_copy(rulebook[0]), Features(), False
    for entry in range(len(policies)):
        count_chasers_left |= policies[entry].counts_chasers_left
    measure_moves(rules, batch, features, Rivals(), lanes, count_chasers_left)
    for entry in range(len(policies)):
        own = lanes & (entries == entry)
        if policies[entry].scores and lanes_in(own):
            keep_best_moves(rules, batch, features, policies[entry], own)


SCORING = Subroutine(
    _score_moves, typeof(np.empty(1, RULEBOOK)), BlockType(Batch), typeof(compiled_policies([])), BYTES, BYTES
)


@inlined
def _score_in_line(address: int | None, arguments: tuple[Any, ...]) -> None:
    """Without an address no policy scores, and none of the code is compiled."""
    if address is not None:
        rulebook, batch, policies, entries, lanes = arguments
        _score_moves(rulebook, batch, policies, entries, lanes)


# A GPU's thread keeps its batch in registers, which a call by address would prevent.
score_moves = _score_in_line if WIDTH == 1 else SCORING.call


def scoring_address(policies: Policies) -> int:
    return SCORING.address() if policies["scores"].any() and WIDTH > 1 else 0
