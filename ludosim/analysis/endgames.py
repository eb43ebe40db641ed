"""Where an analysis or a review can be exact."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from ludosim.agents.builtin.expectimax import Expectimax, Expectimax2
from ludosim.agents.solver.endgame import Endgame, explored_endgame
from ludosim.arena.luck.estimator import place_at_stake
from ludosim.game.layout import openings
from ludosim.game.state import State


def solved_endgame(state: State, searcher: Expectimax) -> Endgame | None:
    endgame = _explored(state, searcher)
    return endgame if endgame and endgame.solve() else None


def earliest_endgame(states: Sequence[State], searcher: Expectimax) -> tuple[int, Endgame] | None:
    """Of a game's states, the index of the first that can be solved. Its endgame holds all that follow."""
    explored: dict[int, Endgame] = {}

    def is_small(index: int) -> bool:
        if endgame := _explored(states[index], searcher):
            explored[index] = endgame
        return index in explored

    going = [index for index, state in enumerate(states) if not state.over]
    if not (going and is_small(going[-1])):
        return None
    first = bisect_left(going[:-1], True, key=is_small)
    return (first, explored[first]) if explored[first].solve() else None


def _explored(state: State, searcher: Expectimax) -> Endgame | None:
    """Whoever names an evaluator wants to see its judgement."""
    if not isinstance(searcher, Expectimax2):
        return None
    roots, all_openings = state._position, openings(state.rules)
    if (all_openings == roots).any():  # the luck of the opening draw needs them all
        roots = np.concatenate([roots, all_openings])
    evaluator = partial(searcher.evaluator_for, state.rules, place_at_stake(state) - 1)
    return explored_endgame(state.rules, roots, evaluator)
