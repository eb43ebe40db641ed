"""When the last turns of a game are forecast, how thoroughly, and what follows from the forecasts."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.search.search import Search
from ludosim.analysis.endgames import judges_by_itself
from ludosim.analysis.endings.forecast import QUICK, Effort, forecast
from ludosim.analysis.endings.lines import Judge, Mask
from ludosim.arena.luck.estimator import UNIT, BySeat, WinEstimator
from ludosim.engine.packed import TURNS_LEFT, PackedPositions, flag
from ludosim.engine.positions import after_throws
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import Indices, has_moves, successors
from ludosim.game.layout import seats_to_act
from ludosim.rules.rules import corners
from ludosim.rules.values import MAX_DICE
from ludosim.stats.intervals import Z

_EXACT_WITHIN = 1e-6

# The effort goes by the number of dice. Each further die makes a throw several times as slow to play.
_THOROUGH = {
    1: Effort(turns=12, playouts=7776, steps=600_000),
    2: Effort(turns=12, playouts=3888, steps=600_000),
    3: Effort(turns=8, playouts=1296, steps=600_000),
}
# A lone position is played out from so many turns left. With more, playouts rank no better than a search.
TURNS_FOR_ONE_POSITION = {1: 60, 2: 24, 3: 8}
# With more turns left than this, no search comes near the end, so it gets only the steps of a quick one.
_TURNS_WITHIN_REACH = {1: 4, 2: 2, 3: 2}


class _Forecast(NamedTuple):
    chances: NDArray[np.int64]  # by seat; UNIT is a certainty
    margin: float  # the playouts give no chance a 95% interval that reaches further than this
    is_exact: bool


class Ending:
    """An ending takes the place of an estimator in the positions that it `covers`, and in all later ones.

    A forecast depends on its position alone, and is remembered.
    """

    def __init__(self, estimator: WinEstimator, turns: int | None = None) -> None:
        """`turns` is how many last turns the ending covers. The default suits a whole game or a batch."""
        self.rules, self.place = estimator.rules, estimator.place
        self._estimator, self._judge = estimator, judge_of(estimator)
        self._effort = QUICK if estimator.searcher.depth == 1 else _THOROUGH[self.rules.dice]
        self._turns = turns or self._effort.turns
        self._is_in_use = self.rules.turn_limit != "off" and not judges_by_itself(estimator.searcher)
        self._forecasts: dict[bytes, _Forecast] = {}

    def covers(self, positions: PackedPositions) -> Mask:
        if not self._is_in_use:
            return np.zeros(len(positions), bool)
        return np.asarray(flag(positions["flags"], TURNS_LEFT) <= self._turns)

    def chances(self, positions: PackedPositions) -> BySeat:
        by_seat = [each.chances for each in self._forecasts_of(positions)]
        return np.array(by_seat, np.int64).reshape(len(positions), self.rules.players)

    def are_exact(self, positions: PackedPositions) -> Mask:
        return np.array([each.is_exact for each in self._forecasts_of(positions)], bool)

    def margin(self, positions: PackedPositions) -> float:
        """Return the widest 95% margin among the chances of these positions."""
        return max(each.margin for each in self._forecasts_of(positions))

    def luck(self, positions: PackedPositions, faces: NDArray[Any]) -> BySeat:
        """Measure each throw's luck. The chances before a throw are already the mean over all throws."""
        padded = np.pad(faces, ((0, 0), (0, MAX_DICE - self.rules.dice))).astype(np.uint8)
        thrown = after_throws(compiled_rules(self.rules), positions, padded).positions
        return self.chances(thrown) - self.chances(positions)

    def ranking(self, after_moves: PackedPositions, seat: int) -> Indices:
        """Order the moves of one position, from the best. Ties go as they do within the search."""
        estimates = self._estimator.by_seat(self._estimator.search.values(after_moves, 0))
        return np.lexsort((estimates[:, seat], self.chances(after_moves)[:, seat]))[::-1]

    def after_best_moves(self, positions: PackedPositions) -> PackedPositions:
        """Play the best move in each position. A position that awaits a throw stays as it is."""
        after, seats = positions.copy(), seats_to_act(self.rules, positions)
        for row in np.flatnonzero(has_moves(positions)):
            children = successors(compiled_rules(self.rules), positions[row : row + 1]).positions
            after[row] = children[self.ranking(children, seats[row])[0]]
        return after

    def _forecasts_of(self, positions: PackedPositions) -> Iterator[_Forecast]:
        for row in range(len(positions)):
            position = positions[row : row + 1]
            if (key := position.tobytes()) not in self._forecasts:
                self._forecasts[key] = self._forecast(position)
            yield self._forecasts[key]

    def _forecast(self, position: PackedPositions) -> _Forecast:
        rules = self.rules
        is_within_reach = flag(position["flags"].item(), TURNS_LEFT) <= _TURNS_WITHIN_REACH[rules.dice]
        steps = (self._effort if is_within_reach else QUICK).steps
        found = forecast(compiled_rules(rules), self._judge, position, steps, self._effort.playouts)
        margin = found.cut * min(Z / 2 / math.sqrt(found.playouts), 1) if found.playouts else 0.0
        chances = np.rint(found.wins.take(corners(rules)) * UNIT).astype(np.int64)
        return _Forecast(chances, margin, is_exact=found.doubt < _EXACT_WITHIN)


def judge_of(estimator: WinEstimator) -> Judge:
    return Judge(estimator.search, Search.finish_throws, lambda _, positions: estimator.is_known(positions))
