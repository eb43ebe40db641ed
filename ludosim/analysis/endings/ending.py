"""The chances in a game's last turns: searched as far as is quick, and played out to the end from there."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.search.search import Search
from ludosim.analysis.endgames import judges_by_itself
from ludosim.analysis.endings.lines import Floats, IsKnown, Mask, best_play
from ludosim.arena.luck.estimator import UNIT, BySeat, WinEstimator
from ludosim.engine.packed import TURNS_LEFT, PackedPositions, flag
from ludosim.engine.positions import after_throws
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.streams import DRAW_BITS
from ludosim.engine.successors import Indices, has_moves, successors
from ludosim.engine.throws import drawn_faces
from ludosim.game.layout import seats_to_act
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules, corners
from ludosim.rules.values import FACES, MAX_DICE
from ludosim.stats.intervals import Z

_EXACT_WITHIN = 1e-6
MOST_PLAYOUTS = 6**5


class _Effort(NamedTuple):
    turns: int  # an ending begins when all seats together have so many left
    playouts: int  # so many are played if the search has cut off every line, and fewer if it cut off some
    steps: int  # the budget of a search that may come to the game's end


# The effort goes by the number of dice. Each further die makes a throw several times as slow to play.
_THOROUGH = {
    1: _Effort(turns=12, playouts=MOST_PLAYOUTS, steps=600_000),
    2: _Effort(turns=12, playouts=3888, steps=600_000),
    3: _Effort(turns=8, playouts=1296, steps=600_000),
}
_QUICK = _Effort(turns=4, playouts=1296, steps=20_000)  # for depth 1, as in batches and exports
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
        self._estimator = estimator
        self._effort = _QUICK if estimator.searcher.depth == 1 else _THOROUGH[self.rules.dice]
        self._turns = turns or self._effort.turns
        self._is_in_use = self.rules.turn_limit != "off" and not judges_by_itself(estimator.searcher)
        self._forecasts: dict[bytes, _Forecast] = {}

    def covers(self, positions: PackedPositions) -> Mask:
        if not self._is_in_use:
            return np.zeros(len(positions), bool)
        return np.asarray(flag(positions["flags"], TURNS_LEFT) <= self._turns)

    def chances(self, positions: PackedPositions) -> BySeat:
        by_seat = [forecast.chances for forecast in self._forecasts_of(positions)]
        return np.array(by_seat, np.int64).reshape(len(positions), self.rules.players)

    def are_exact(self, positions: PackedPositions) -> Mask:
        return np.array([forecast.is_exact for forecast in self._forecasts_of(positions)], bool)

    def margin(self, positions: PackedPositions) -> float:
        """Return the widest 95% margin among the chances of these positions."""
        return max(forecast.margin for forecast in self._forecasts_of(positions))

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
        rules, search, is_known = self.rules, self._estimator.search, self._estimator.is_known
        is_within_reach = flag(position["flags"].item(), TURNS_LEFT) <= _TURNS_WITHIN_REACH[rules.dice]
        steps = (self._effort if is_within_reach else _QUICK).steps
        play = best_play(rules, search, is_known, position, steps)
        wins, margin = play.known, 0.0
        if cut := math.fsum(play.cut_chances):
            playouts = math.ceil(min(cut, 1) * self._effort.playouts)
            wins = wins + _played_out(rules, search, is_known, play.cut, play.cut_chances, playouts)
            margin = cut * min(Z / 2 / math.sqrt(playouts), 1)
        chances = np.rint(wins.take(corners(rules)) * UNIT).astype(np.int64)
        return _Forecast(chances, margin, is_exact=play.doubt < _EXACT_WITHIN)


def _played_out(
    rules: Rules, search: Search, is_known: IsKnown, starts: PackedPositions, chances: Floats, playouts: int
) -> Floats:
    """Play on from `starts`, which are reached with these `chances`, and return the wins by corner.

    Each start gets its share of the playouts, in which every seat plays as `expectimax:depth=1` does.
    """
    running = chances.cumsum()
    evenly_spaced = (np.arange(playouts) + 0.5) * running[-1] / playouts
    positions, live = starts.take(np.searchsorted(running, evenly_spaced)), np.arange(playouts)
    wins, throws = np.zeros(CORNERS, np.int64), count()
    while len(live):
        faces = drawn_faces(rules, positions, _draws(rules.dice, next(throws)).take(live, axis=0))
        thrown = after_throws(compiled_rules(rules), positions, faces).positions
        positions, values = search.finish_throws(thrown)
        has_ended = is_known(positions)
        wins += values[has_ended].sum(axis=0)
        positions, live = positions.compress(~has_ended), live[~has_ended]
    return wins / (CERTAIN * playouts) * float(running[-1])


@lru_cache(maxsize=256)
def _draws(dice: int, throw: int) -> NDArray[np.int64]:
    """Return draws by playout and die. They never change, so that moves are compared on the same dice.

    Each six playouts in a row have a draw from every sixth of the range, which takes out some of the luck.
    """
    rng = np.random.default_rng(throw)
    in_order = np.tile(np.arange(len(FACES)), (dice, MOST_PLAYOUTS // len(FACES), 1))
    sixths, width = rng.permuted(in_order, axis=2).reshape(dice, -1).T, (1 << DRAW_BITS) // len(FACES)
    return sixths * (width + 1) + rng.integers(width - len(FACES), size=sixths.shape)  # type: ignore[no-any-return]
