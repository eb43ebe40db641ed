"""Each seat's distance and score, by the engine's own measure."""

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.ending import merit_of
from ludosim.engine.packed import Positions
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.vector.compiling import kernel
from ludosim.game.layout import Layout, pack_layout
from ludosim.game.state import State


def scores(state: State, ranking: str) -> list[int]:
    """By seat, under either `ranking`. The engine scores no finisher or team, so it is told of none."""
    rules = state.rules.replace(ranking=ranking, teams=False)
    return _merits(compiled_rules(rules), pack_layout(rules, Layout(state.pieces))).tolist()  # type: ignore[no-any-return]


@kernel
def _merits(rulebook: CompiledRules, positions: Positions) -> NDArray[np.int64]:
    rules = rulebook[0]
    merits = np.empty(rules.players, np.int64)
    for seat in range(rules.players):
        merits[seat] = merit_of(rules, positions[0], seat)
    return merits
