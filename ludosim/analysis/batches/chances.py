"""The strong player's chances for a batch of positions."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import Expectimax2
from ludosim.arena.luck.estimator import UNIT, WinEstimator
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.game.layout import seats_to_act
from ludosim.rules.rules import Rules


def strong_estimator(rules: Rules, depth: int) -> WinEstimator:
    return _estimator(rules, Expectimax2(depth=depth))


_estimator = lru_cache(maxsize=8)(WinEstimator)


def best_chances(estimator: WinEstimator, positions: PackedPositions) -> NDArray[np.float64]:
    """By position and seat. As in `analyse`, each move that is due is searched to the full depth."""
    if estimator.depth == 1:
        return np.asarray(estimator.chances(positions) / UNIT)
    chances, is_moving = np.empty((len(positions), estimator.rules.players)), has_moves(positions)
    chances[~is_moving] = estimator.chances(positions[~is_moving])
    parents, _, children = successors(compiled_rules(estimator.rules), positions)
    after = estimator.chances(children)
    own = after[np.arange(len(after)), seats_to_act(estimator.rules, positions)[parents]]
    last_rows = np.flatnonzero(np.diff(parents, append=len(positions)))
    chances[is_moving] = after[np.lexsort((own, parents))[last_rows]]
    chances /= UNIT
    return chances
