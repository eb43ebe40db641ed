"""Each seat's distance, score or points, by the engine's own measure."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.ending import colour_of, figure_of
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.vector.compiling import kernel
from ludosim.rules.rules import Rules

if TYPE_CHECKING:
    from ludosim.game.state import State


def scores(state: "State", ranking: str) -> list[int]:
    """By seat, under any `ranking`."""
    return _figures(_ranked_by(state.rules, ranking), state._position).tolist()  # type: ignore[no-any-return]


def deciding_scores(state: "State") -> list[int]:
    """By seat, under the rules' own `ranking`, if the game is played for them. Otherwise there are none."""
    rules = state.rules
    return scores(state, rules.ranking) if rules.turn_limit != "off" or rules.ranking == "points" else []


@lru_cache(maxsize=1024)
def _ranked_by(rules: Rules, ranking: str) -> CompiledRules:
    return compiled_rules(rules.replace(ranking=ranking))


@kernel
def _figures(rulebook: CompiledRules, positions: PackedPositions) -> NDArray[np.int64]:
    rules, position = rulebook[0], positions[0]
    figures = np.empty(rules.players, np.int64)
    for seat in range(rules.players):
        figures[seat] = figure_of(rules, position, colour_of(rules, position, seat))
    return figures
