"""Expectimax over arrays of positions.

Every seat plays for its own chance, or its team's, to be the next to win. Values are integers.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numba
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.agents.search.growth import MOST_ROOTS, Plan, Plans, compiled_plan, grow, grow_compiled
from ludosim.agents.search.races import is_won
from ludosim.agents.search.tree import NO_FILTER, NO_ROOM, MoveFilter, Tree, larger, new_tree, write_ends
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules

# The filter is wider for two players, where a move changes the chances more.
_FILTER_FOR_TWO = MoveFilter(most=3, within=round(0.03 * CERTAIN))
_FILTER_FOR_MORE = MoveFilter(most=3, within=round(0.01 * CERTAIN))

Arrays = tuple[NDArray[Any], ...]
Read = Callable[[Tree, int], Arrays]  # takes a grown tree, and the number of its roots
Grow = Callable[[Tree, PackedPositions], tuple[int, int]]  # `grow`, with its first two arguments given


class Evaluates(Protocol):
    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances: ...


class Search:
    """A search of settled positions in which `placed` seats have already finished and left the race."""

    def __init__(self, rules: Rules, evaluator: Evaluates, placed: int = 0) -> None:
        self.evaluator, self.placed = evaluator, placed
        self.move_filter = _FILTER_FOR_TWO if rules.players == 2 else _FILTER_FOR_MORE
        self._rules, self._rulebook = rules, compiled_rules(rules)
        self._network = None
        if isinstance(evaluator, Evaluator) and not numba.config.DISABLE_JIT:
            self._network = evaluator.network  # keep it alive, since plans hold only its address
        self._growers: dict[tuple[int, MoveFilter], Grow] = {}
        self._spare_trees: list[Tree] = []  # each thread takes its own

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the plans, whose addresses would not be valid in a copy."""
        return Search, (self._rules, self.evaluator, self.placed)

    @property
    def is_compiled(self) -> bool:
        """Whether compiled code can call its evaluator."""
        return self._network is not None

    def warm_up(self) -> None:
        """Compile or load the kernels."""
        self.best_slots(np.empty(0, POSITION), 2)

    def best_slots(self, positions: PackedPositions, depth: int) -> NDArray[np.uint8]:
        """Depth 1 finishes the present throw, and each further level adds one throw, whoever's it is."""
        return self._search(positions, depth - 1, self.move_filter, _best_slots)[0]

    def plan_for_best_slots(self, depth: int) -> Plans:
        """Return the compiled plan of a search that `is_compiled`. It is valid while the search lives."""
        assert self._network is not None
        return compiled_plan(self._rulebook, self._network, self.placed, depth - 1, self.move_filter)

    def values(self, positions: PackedPositions, throws: int) -> Chances:
        """Return the chances in each position, looking so many throws ahead."""
        return self._search(positions, throws, NO_FILTER, lambda tree, roots: _ends(tree, roots)[1:])[0]

    def finish_throws(self, positions: PackedPositions) -> tuple[PackedPositions, Chances]:
        """Play out each position's throw as depth 1 would. Return the positions reached and their chances."""
        ends, chances = self._search(positions, 0, NO_FILTER, _ends)
        return ends, chances

    def is_won(self, positions: PackedPositions) -> NDArray[np.bool_]:
        return is_won(positions["flags"], self._rules.teams, self.placed)  # type: ignore[no-any-return]

    def _search(self, positions: PackedPositions, throws: int, move_filter: MoveFilter, read: Read) -> Arrays:
        """Search as many positions at a time as fit the tree, which bounds the memory."""
        try:
            tree = self._spare_trees.pop()
        except IndexError:
            tree = new_tree()
        if not (grow_tree := self._growers.get((throws, move_filter))):
            grow_tree = self._growers[throws, move_filter] = self._grower(throws, move_filter)
        positions = np.ascontiguousarray(positions)
        parts: list[Arrays] = []
        done, at_once = 0, MOST_ROOTS
        while not parts or done < len(positions):
            roots, _ = grow_tree(tree, positions[done : done + at_once])
            if roots == NO_ROOM:
                tree, at_once = larger(tree), 1
            else:
                parts.append(read(tree, roots))
                done, at_once = done + roots, roots
        self._spare_trees.append(tree)
        return parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))

    def _grower(self, throws: int, move_filter: MoveFilter) -> Grow:
        if self._network is None:
            return partial(
                grow, self._rulebook, Plan(self.placed, throws, *move_filter, self.evaluator, _ask)
            )
        plans = compiled_plan(self._rulebook, self._network, self.placed, throws, move_filter)
        return partial(grow_compiled, self._rulebook, plans)


def _ask(rulebook: CompiledRules, evaluator: Evaluates, leaves: PackedPositions, chances: Chances) -> None:
    chances[:] = evaluator.chances(rulebook, leaves)


def _best_slots(tree: Tree, roots: int) -> Arrays:
    return (tree.nodes["best_slot"][:roots].copy(),)


def _ends(tree: Tree, roots: int) -> Arrays:
    """Return each root's position once its throw is played out, and the chances there."""
    ends, chances = np.empty(roots, POSITION), np.empty((roots, CORNERS), np.int32)
    write_ends(tree.nodes, tree.positions, ends, chances)
    return ends, chances
