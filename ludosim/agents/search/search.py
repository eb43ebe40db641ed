"""Expectimax over arrays of positions.

Every seat plays for its own chance, or its team's, to be the next to win. Values are integers.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.agents.search.races import is_won
from ludosim.agents.search.tree import NO_FILTER, MoveFilter, Tree, TreeIsFull
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.rules.rules import Rules

# A move changes the chances more with two players.
_FILTER_FOR_TWO = MoveFilter(most=3, within=round(0.03 * CERTAIN))
_FILTER_FOR_MORE = MoveFilter(most=3, within=round(0.01 * CERTAIN))
_MOST_ROOTS = 4096  # in one tree, so that it stays in the CPU's cache

Arrays = tuple[NDArray[Any], ...]


class Evaluates(Protocol):
    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances: ...


class Search:
    """A search of settled positions in which `placed` seats have already finished and left the race."""

    def __init__(self, rules: Rules, evaluator: Evaluates, placed: int = 0) -> None:
        self._rulebook, self._evaluator = compiled_rules(rules), evaluator
        self._teams, self._placed = rules.teams, placed
        self._filter = _FILTER_FOR_TWO if rules.players == 2 else _FILTER_FOR_MORE
        self._spare_trees: list[Tree] = []  # each thread takes its own

    def warm_up(self) -> None:
        """Compile or load the kernels."""
        self.best_slots(np.empty(0, POSITION), 2)

    def best_slots(self, positions: PackedPositions, depth: int) -> NDArray[np.uint8]:
        """Depth 1 finishes the present throw, and each further level adds one throw, whoever's it is."""
        return self._search(positions, depth - 1, self._filter, lambda tree: (tree.best_slots(),))[0]

    def values(self, positions: PackedPositions, throws: int) -> Chances:
        """The chances in each position, looking so many throws ahead."""
        return self._search(positions, throws, NO_FILTER, lambda tree: tree.ends()[1:])[0]

    def finish_throws(self, positions: PackedPositions) -> tuple[PackedPositions, Chances]:
        """Each position once its throw has been played as depth 1 would, and the chances there."""
        ends, chances = self._search(positions, 0, NO_FILTER, Tree.ends)
        return ends, chances

    def is_won(self, positions: PackedPositions) -> NDArray[np.bool_]:
        return is_won(positions["flags"], self._teams, self._placed)  # type: ignore[no-any-return]

    def _search(
        self, positions: PackedPositions, throws: int, move_filter: MoveFilter, read: Callable[[Tree], Arrays]
    ) -> Arrays:
        """As many positions at a time as fit the tree, which bounds the memory."""
        try:
            tree = self._spare_trees.pop()
        except IndexError:
            tree = Tree(self._rulebook, self._placed)
        positions = np.ascontiguousarray(positions)
        parts: list[Arrays] = []
        done, size = 0, min(len(positions), _MOST_ROOTS)
        while not parts or done < len(positions):
            try:
                self._grow(tree, positions[done : done + size], throws, move_filter)
            except TreeIsFull:
                if size == 1:
                    tree = Tree(self._rulebook, self._placed, 2 * tree.capacity)
                size = (size + 1) // 2
            else:
                parts.append(read(tree))
                done += size
        self._spare_trees.append(tree)
        return parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))

    def _grow(self, tree: Tree, roots: PackedPositions, throws: int, move_filter: MoveFilter) -> None:
        chances = self._evaluator.chances(self._rulebook, tree.plant(roots))
        for _ in range(throws):
            if (leaves := tree.deepen(chances, move_filter)) is None:
                break
            chances = self._evaluator.chances(self._rulebook, leaves)
        tree.conclude(chances, choose_again=throws > 0 and move_filter is not NO_FILTER)
