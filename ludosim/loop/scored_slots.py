"""What a policy that scores moves would choose in the loop, for any array of positions."""

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import Batch
from ludosim.engine.moves import count_moves, generate_moves
from ludosim.engine.packed import PackedPositions, unpack_batch
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.vector.compiling import WIDTH, kernel
from ludosim.engine.vector.lanes import TRUE, filled
from ludosim.engine.vector.records import local_copy
from ludosim.features.move_features import Features, measure_moves
from ludosim.features.threats import Rivals
from ludosim.loop.advance import LoadedGames
from ludosim.loop.policy import Policies, keep_best_moves, pick_at_random


@kernel
def scored_slots(
    rulebook: CompiledRules, policies: Policies, positions: PackedPositions
) -> NDArray[np.uint8]:
    rules, everyone = local_copy(rulebook[0]), filled(TRUE)
    batch, loaded, features, rivals = Batch(), LoadedGames(), Features(), Rivals()
    slots = np.empty(len(positions), np.uint8)
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        generate_moves(rules, batch)
        measure_moves(rules, batch, features, rivals, everyone, True)
        keep_best_moves(rules, batch, features, policies[0], everyone)
        left = count_moves(rules, batch)  # only one
        loaded.slot = pick_at_random(rules, batch, loaded.agent_stream, everyone, left)
        for lane in range(count):
            slots[start + lane] = loaded.slot[lane]
    return slots
