"""Every line of play from one position, as many throws deep as a budget allows.

Positions lie in layers, each one throw or one move after the one before. Equal positions in a layer are
merged. Extra throws can make a line endless, so the search also bounds what it has cut off.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.agents.search.search import Search
from ludosim.agents.solver.numbering import UNNUMBERED, Numbering
from ludosim.engine.packed import TURN, PackedPositions, flag
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import Indices, has_moves, successors
from ludosim.engine.throws import after_every_throw, distinct_throws, mean_over_throws, throw_ways
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules

_MOST_THROWS = 50  # a throw that earns another and moves nothing would repeat for ever
_MOST_OVERRUN = 4  # a throw with far more moves than the throw before may take so many times the budget
_CLEAR_GAIN = 0.005  # in lines that were cut, a smaller gain may be no more than the evaluator's error

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
IsKnown = Callable[[PackedPositions], Mask]  # says where the search's values are exact, as in a won race


class BestPlay(NamedTuple):
    """Where a position leads if each seat makes the moves that the search found best."""

    known: Floats  # by corner: the wins in the lines that were followed to their end
    cut: PackedPositions  # where the other lines stop; each awaits a throw
    cut_chances: Floats  # the chance of reaching each position in `cut`
    doubt: float  # the most that the lines which were cut, chosen or not, could change a chance


class _Layer(NamedTuple):
    positions: PackedPositions
    is_open: Mask  # by position: whether its value is still unknown
    is_throw: bool = False  # whether a throw leads to the next layer, and not a move
    parents: Indices = np.empty(0, np.int64)  # by step: the row in this layer
    children: Indices = np.empty(0, np.int64)  # by step: the row in the next layer


class _Values(NamedTuple):
    """The values of a layer's positions."""

    chances: Chances
    estimates: Chances  # the evaluator's chances, at the end of the present throw
    doubts: Floats


def best_play(rules: Rules, search: Search, is_known: IsKnown, root: PackedPositions, steps: int) -> BestPlay:
    """Search from an array of one position, within a budget of `steps` throws and moves."""
    *layers, last = _layers(rules, is_known, root, steps)
    estimates = search.values(last.positions, 0)
    values = _Values(estimates, estimates, last.is_open.astype(np.float64))
    chosen_steps: list[Indices] = []
    for layer in reversed(layers):
        if layer.is_throw:
            values, chosen = _before_throws(rules, search, layer, values), np.arange(len(layer.parents))
        else:
            values, chosen = _before_moves(search, layer, values)
        chosen_steps.insert(0, chosen)
    known = np.zeros(CORNERS)
    reached: NDArray[Any] = np.ones(1)  # the chance of each position in the layer
    for layer, chosen, following in zip(layers, chosen_steps, [*layers, last][1:], strict=True):
        known += _known_wins(search, layer, reached)
        passed_on = reached[layer.parents[chosen]]
        if layer.is_throw:
            ways = throw_ways(rules, layer.positions[layer.is_open])
            passed_on = (passed_on.reshape(ways.shape) * ways / ways.sum(axis=1, keepdims=True)).ravel()
        reached = np.bincount(layer.children[chosen], passed_on, len(following.positions))
    known += _known_wins(search, last, reached)
    cut = np.flatnonzero(last.is_open & (reached > 0))
    return BestPlay(known, last.positions.take(cut), reached[cut], float(values.doubts[0]))


def _layers(rules: Rules, is_known: IsKnown, root: PackedPositions, steps: int) -> list[_Layer]:
    """Expand the layers while the budget lasts. The last layer has no steps, and no move is due in it."""
    layers = _moving_layers(rules, is_known, root, most_steps=math.inf)
    assert layers
    throw_count = len(distinct_throws(rules.dice))
    # The steps of the last throw predict those of the next. For the first, every slot counts as a move.
    steps_left, steps_for_each = steps, float(throw_count * int(compiled_rules(rules)[0].slots))
    for _ in range(_MOST_THROWS):
        throwers = np.flatnonzero(layers[-1].is_open)
        if not 0 < len(throwers) * steps_for_each <= steps_left:
            break
        thrown, children = _merged(rules, after_every_throw(rules, layers[-1].positions.take(throwers)))
        if not (moving := _moving_layers(rules, is_known, thrown, _MOST_OVERRUN * steps)):
            break
        layers[-1] = layers[-1]._replace(
            is_throw=True, parents=throwers.repeat(throw_count), children=children
        )
        layers += moving
        steps_taken = len(children) + sum(len(layer.parents) for layer in moving)
        steps_left, steps_for_each = steps_left - steps_taken, steps_taken / len(throwers)
    return layers


def _moving_layers(
    rules: Rules, is_known: IsKnown, positions: PackedPositions, most_steps: float
) -> list[_Layer] | None:
    """Expand these positions until their throws are played out. Return None if that may take too long."""
    rulebook, layers = compiled_rules(rules), list[_Layer]()
    while True:
        is_open, is_moving = ~is_known(positions), has_moves(positions)
        movers, waiting = np.flatnonzero(is_open & is_moving), np.flatnonzero(is_open & ~is_moving)
        if not len(movers):
            return [*layers, _Layer(positions, is_open)]
        if len(movers) * int(rulebook[0].slots) > most_steps:
            return None
        moves = successors(rulebook, positions.take(movers))
        following, children = _merged(rules, np.concatenate([moves.positions, positions.take(waiting)]))
        parents = np.concatenate([movers[moves.parents], waiting])
        layers.append(_Layer(positions, is_open, is_throw=False, parents=parents, children=children))
        positions, most_steps = following, most_steps - len(parents)


def _merged(rules: Rules, positions: PackedPositions) -> tuple[PackedPositions, Indices]:
    """Return the distinct positions, and each one's row among them. Ended games are not merged."""
    numbering = Numbering(rules, len(positions))
    rows = numbering.add(positions)
    over = np.flatnonzero(rows == UNNUMBERED)
    rows[over] = numbering.size + np.arange(len(over))
    return np.concatenate([numbering.positions, positions.take(over)]), rows


def _before_throws(rules: Rules, search: Search, layer: _Layer, after: _Values) -> _Values:
    ways, estimates = throw_ways(rules, layer.positions[layer.is_open]), search.values(layer.positions, 0)
    children = layer.children.reshape(ways.shape)
    chances, doubts = estimates.copy(), np.zeros(len(estimates))
    chances[layer.is_open] = mean_over_throws(ways, after.chances[children])
    doubts[layer.is_open] = (after.doubts[children] * ways).sum(axis=1) / ways.sum(axis=1)
    return _Values(chances, estimates, doubts)


def _before_moves(search: Search, layer: _Layer, after: _Values) -> tuple[_Values, Indices]:
    """Return a layer's values and chosen steps. A seat makes the evaluator's move, unless search beats it.

    A seat that cannot win may still decide who does, so noise must not choose its move.
    """
    parents, children, count = layer.parents, layer.children, len(layer.positions)
    cells = children * CORNERS + flag(layer.positions["flags"], TURN)[parents]
    own, estimated = after.chances.take(cells).astype(np.int64), after.estimates.take(cells)
    doubts_after, favourites = after.doubts[children], _best_steps(layer, estimated)
    merits, unclear_gain = own.copy(), np.minimum(_highest(doubts_after, parents, count), _CLEAR_GAIN)
    merits[favourites] += (unclear_gain[layer.is_open] * CERTAIN).astype(np.int64)
    chosen = _best_steps(layer, merits * (CERTAIN + 1) + estimated)
    chances, estimates = np.empty((2, count, CORNERS), np.int32)
    chances[~layer.is_open] = estimates[~layer.is_open] = search.values(layer.positions[~layer.is_open], 0)
    chances[layer.is_open] = after.chances.take(children[chosen], axis=0)
    estimates[layer.is_open] = after.estimates.take(children[favourites], axis=0)
    # Either the chosen move is misjudged, or another is better than it looks.
    at_best = _highest(np.minimum(own / CERTAIN + doubts_after, 1), parents, count)[layer.is_open]
    doubts = np.zeros(count)
    doubts[layer.is_open] = np.maximum(doubts_after[chosen], at_best - own[chosen] / CERTAIN)
    return _Values(chances, estimates, doubts), chosen


def _best_steps(layer: _Layer, merits: NDArray[Any]) -> Indices:
    """Pick the best step of each open position. Of equals, the last is taken, as in `expectimax`."""
    parents, count = layer.parents, len(layer.positions)
    are_best = np.flatnonzero(merits == _highest(merits, parents, count)[parents])
    best: Indices = _highest(are_best, parents[are_best], count)[layer.is_open]
    return best


def _highest(numbers: NDArray[Any], groups: Indices, count: int) -> NDArray[Any]:
    """Find the highest number in each of `count` groups. No number may be negative."""
    highest = np.zeros(count, numbers.dtype)
    np.maximum.at(highest, groups, numbers)
    return highest


def _known_wins(search: Search, layer: _Layer, reached: Floats) -> Floats:
    rows = np.flatnonzero(~layer.is_open & (reached > 0))
    wins: Floats = (search.values(layer.positions.take(rows), 0) * reached[rows, None]).sum(axis=0) / CERTAIN
    return wins
