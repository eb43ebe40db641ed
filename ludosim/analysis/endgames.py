"""Where an analysis or a review can be exact."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from ludosim.agents.builtin.expectimax import Expectimax, TrainedExpectimax
from ludosim.agents.solver.endgame import Endgame, solve_endgame
from ludosim.arena.luck.estimator import place_at_stake
from ludosim.game.layout import openings
from ludosim.game.state import State


def endgame_from(state: State, searcher: Expectimax) -> Endgame | None:
    """Whoever names an evaluator's file wants to see that evaluator's judgement."""
    if isinstance(searcher, TrainedExpectimax) or state.over:
        return None
    roots, all_openings = state._position, openings(state.rules)
    if (all_openings == roots).any():  # the luck of the opening draw needs them all
        roots = np.concatenate([roots, all_openings])
    evaluator = partial(searcher.evaluator_for, state.rules, place_at_stake(state) - 1)
    return solve_endgame(state.rules, roots, evaluator)


def earliest_endgame(states: Sequence[State], searcher: Expectimax) -> tuple[int, Endgame] | None:
    """Of a game's states, the index of the first that can be solved. Its endgame holds all that follow."""
    solved: dict[int, Endgame] = {}

    def can_be_solved(index: int) -> bool:
        if endgame := endgame_from(states[index], searcher):
            solved[index] = endgame
        return index in solved

    going = [index for index, state in enumerate(states) if not state.over]
    if not (going and can_be_solved(going[-1])):
        return None
    first = bisect_left(going[:-1], True, key=can_be_solved)
    return first, solved[first]
