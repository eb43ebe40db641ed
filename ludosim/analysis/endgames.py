"""Finding the endgames that are solved, or small enough to solve, so that an analysis can be exact."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from ludosim.agents.builtin.expectimax import AnyExpectimax, Expectimax
from ludosim.agents.evaluator.network import Chances
from ludosim.agents.solver.endgame import (
    MOST_POSITIONS,
    Endgame,
    PartlyExact,
    Reach,
    explored_endgame,
    looks_small,
    racing_pair,
)
from ludosim.agents.solver.solution import Solution, cached_solution
from ludosim.arena.luck.estimator import place_at_stake, positions_of
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import CompiledRules
from ludosim.game.layout import openings
from ludosim.game.state import State
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules


class CachedTable:
    """A solved game's table as a `PartlyExact` evaluator. With four pieces it holds only the last part."""

    def __init__(self, solved: Solution, searcher: AnyExpectimax) -> None:
        self._solved, self._searcher, self.holds = solved, searcher, solved.holds

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        result, is_held = np.empty((len(positions), CORNERS), np.int32), self.holds(positions)
        result[is_held] = self._solved.chances(rulebook, positions[is_held])
        if not is_held.all():
            estimate = self._searcher.evaluator_for(self._solved.rules)
            result[~is_held] = estimate.chances(rulebook, positions[~is_held])
        return result


def cached_table(rules: Rules, searcher: AnyExpectimax) -> CachedTable | None:
    solved = None if judges_by_itself(searcher) else cached_solution(rules)
    return CachedTable(solved, searcher) if solved else None


def solved_endgame(state: State, searcher: AnyExpectimax) -> PartlyExact | None:
    if (table := cached_table(state.rules, searcher)) and table.holds(state._position)[0]:
        return table
    endgame = _explored(state, searcher)
    return endgame if endgame and endgame.solve() else None


def earliest_endgame(states: Sequence[State], searcher: AnyExpectimax) -> tuple[int, PartlyExact] | None:
    """Find the first of a game's states that can be solved. Its endgame also holds all the later states."""
    going = [state for state in states if not state.over]
    table = cached_table(states[0].rules, searcher)
    if table and len(held := np.flatnonzero(table.holds(positions_of(going)))):
        return _earliest_small_one(going[: held[0]], searcher) or (int(held[0]), table)
    return _earliest_small_one(going, searcher)


def _earliest_small_one(going: Sequence[State], searcher: AnyExpectimax) -> tuple[int, PartlyExact] | None:
    if not (going and _explored(going[-1], searcher)):
        return None
    survey = _Survey(going)

    def is_small(index: int) -> bool:
        fits = survey.fits(index)
        return _explored(going[index], searcher) is not None if fits is None else fits

    first = bisect_left(range(len(going) - 1), True, key=is_small)
    endgame = solved_endgame(going[first], searcher)
    return (first, endgame) if endgame else None


class _Survey:
    """A count of the positions that a game's states can reach, made from the last state back.

    Each state reaches all that the next one does, so no position is explored twice.
    """

    def __init__(self, states: Sequence[State]) -> None:
        self._rules, self._states = states[0].rules, states
        self._reach = Reach(self._rules, MOST_POSITIONS[self._rules.dice])
        self._earliest = len(states)  # the index of the earliest state whose exploration has begun

    def fits(self, index: int) -> bool | None:
        """Say whether a state is small enough to solve, or None if only its own exploration can tell."""
        roots = _roots(self._states[index])
        if len(roots) > 1 or not (racing_pair(self._rules, roots[0]) and looks_small(self._rules, roots[0])):
            return None
        while self._earliest > index and self._reach.is_within_limits:
            self._earliest -= 1
            for _ in self._reach.explore(self._states[self._earliest]._position):
                pass
        if index > self._earliest or self._reach.is_within_limits:
            return True
        return False if self._reach.numbering.has_overflowed else None


def judges_by_itself(searcher: AnyExpectimax) -> bool:
    """Say whether the user named an evaluator. Its judgement is then shown, and never a solved figure."""
    return not isinstance(searcher, Expectimax)


def _explored(state: State, searcher: AnyExpectimax) -> Endgame | None:
    if judges_by_itself(searcher):
        return None
    evaluator = partial(searcher.evaluator_for, state.rules, place_at_stake(state) - 1)
    return explored_endgame(state.rules, _roots(state), evaluator)


def _roots(state: State) -> PackedPositions:
    """An opening is solved with all the other openings, since the luck of the opening draw needs them."""
    position, all_openings = state._position, openings(state.rules)
    return np.concatenate([position, all_openings]) if (all_openings == position).any() else position
