"""What each move of many positions costs."""

from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.search.races import races_run
from ludosim.agents.solver.endgame import PartlyExact
from ludosim.analysis.endings.ending import Ending
from ludosim.arena.luck.estimator import UNIT, WinEstimator
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import successors
from ludosim.engine.throws import distinct_throws
from ludosim.game.layout import seats_to_act
from ludosim.rules.rules import Rules


class MoveJudge:
    """As in a review, a move costs the chance of the place at stake that it gives up to the best move."""

    def __init__(self, rules: Rules, searcher: AnyExpectimax, table: PartlyExact | None = None) -> None:
        self._rules, self._searcher, self._table = rules, searcher, table
        self._estimator_of = cache(lambda place: WinEstimator(rules, searcher, place, table))
        self.of_the_win = self._estimator_of(1)

    def at_depth(self, depth: int) -> Self:
        return type(self)(self._rules, self._searcher.replace(depth=depth), self._table)

    @property
    def work(self) -> int:
        """Roughly how many times as long it takes as depth 1 does with one die."""
        throws = len(distinct_throws(self._rules.dice))
        return int(self._rules.dice**3 * throws ** (self.of_the_win.depth - 1))

    def costs(self, positions: PackedPositions) -> NDArray[np.float64]:
        """Return the costs by position and slot. A move that is not legal costs infinitely much."""
        rulebook = compiled_rules(self._rules)
        parents, slots, children = successors(rulebook, positions)
        seats, places = seats_to_act(self._rules, positions)[parents], races_run(self._rules, positions) + 1
        chances = np.full((len(positions), int(rulebook[0].slots)), -np.inf)
        for place in np.unique(places).tolist():
            ending = Ending(estimator := self._estimator_of(place))
            is_own, is_late = places[parents] == place, ending.covers(positions)[parents]
            for judge, flags in ((estimator, is_own & ~is_late), (ending, is_own & is_late)):
                rows = np.flatnonzero(flags)
                after = judge.chances(children.take(rows))
                chances[parents[rows], slots[rows]] = after[np.arange(len(rows)), seats[rows]]
        return (chances.max(axis=1, keepdims=True) - chances) / UNIT  # type: ignore[no-any-return]
