"""Expectimax over arrays of positions, one level of the tree at a time.

Every seat plays for its own chance, or its team's, to be the next to win. Values are integers.
"""

from collections import Counter
from functools import cache
from itertools import product
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.engine.batch import EMPTY_CORNER, PARTNER
from ludosim.engine.packed import FINISHED, MOVER, OVER, POSITION, TURN, Positions, flag
from ludosim.engine.positions import after_throws, places_in
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.successors import Indices, Successors, has_moves, rows_of, successors
from ludosim.engine.vector.compiling import kernel
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import FACES, MAX_DICE, Rules, corners
from ludosim.rules.sides import Sides

Scores = NDArray[np.int64]

_LEVEL_SIZE = 8192  # a larger level is searched in parts, which bounds the memory

# By the bits of the field `finished`.
_ORDERS = np.indices([1 << FINISHED.width] * CORNERS).reshape(CORNERS, -1)
_FINISHER_COUNTS = ((_ORDERS != 0) & (_ORDERS != EMPTY_CORNER)).sum(axis=0)


class Evaluates(Protocol):
    def chances(self, rulebook: CompiledRules, positions: Positions) -> Chances: ...


class MoveFilter(NamedTuple):
    """As in GNU Backgammon, only the moves that look best with no search are searched."""

    most: int
    within: float  # of the best one's chance


# A move changes the chances more with two players. Further down, each seat plays the move that looks best.
_FILTER_FOR_TWO, _FILTER_FOR_MORE = MoveFilter(most=3, within=0.03), MoveFilter(most=3, within=0.01)


class Search:
    """A search of settled positions in which `placed` seats have already finished and left the race."""

    def __init__(self, rules: Rules, evaluator: Evaluates, placed: int = 0) -> None:
        self._rules, self._rulebook = rules, compiled_rules(rules)
        self._evaluator, self._placed, self._sides = evaluator, placed, Sides.of(rules)

    def warm_up(self) -> None:
        """Compile or load the kernels."""
        nothing = np.empty(0, POSITION)
        _best(successors(self._rulebook, after_every_throw(self._rules, nothing)), np.empty(0, np.int64))
        self.values(nothing, 0)

    def best_slots(self, positions: Positions, depth: int) -> NDArray[np.uint8]:
        """Depth 1 finishes the present throw, and each further level adds one throw, whoever's it is."""
        moves = successors(self._rulebook, positions)
        deciders = _deciders(positions, moves)
        scores = _scores(self.values(moves.positions, 0), deciders)
        if depth > 1:
            listed = _shortlist(
                moves, scores, _FILTER_FOR_TWO if self._rules.players == 2 else _FILTER_FOR_MORE
            )
            has_rivals = np.add.reduceat(listed, moves.firsts, dtype=np.int64) > 1
            rows = np.flatnonzero(listed & has_rivals[moves.parents])
            scores[~listed] = -1
            scores[rows] = _scores(self.values(rows_of(moves.positions, rows), depth - 1), deciders[rows])
        return moves.slots[_best(moves, scores)]

    def values(self, positions: Positions, throws: int) -> Chances:
        """The chances in each position, looking so many throws ahead."""
        if len(positions) > _LEVEL_SIZE:
            parts = np.array_split(positions, len(positions) // _LEVEL_SIZE + 1)
            return np.concatenate([self.values(part, throws) for part in parts])
        won, moving = self.is_won(positions), has_moves(positions)
        waiting = ~(won | moving)
        if waiting.all():
            return self._before_throws(positions, throws)
        values = np.empty((len(positions), CORNERS), np.int32)
        for rows, evaluate in (
            (np.flatnonzero(won), self._winners),
            (np.flatnonzero(moving & ~won), self._after_best_moves),
            (np.flatnonzero(waiting), self._before_throws),
        ):
            if len(rows):
                _whole_rows(values)[rows] = _whole_rows(evaluate(rows_of(positions, rows), throws))
        return values

    def finish_throws(self, positions: Positions) -> tuple[Positions, Chances]:
        """Each position once its throw has been played as depth 1 would, and the chances there."""
        positions, values = positions.copy(), np.empty((len(positions), CORNERS), np.int32)
        moving = has_moves(positions)
        values[~moving] = self.values(rows_of(positions, np.flatnonzero(~moving)), 0)
        if len(rows := np.flatnonzero(moving)):
            parents = rows_of(positions, rows)
            moves = successors(self._rulebook, parents)
            reached, worth = self.finish_throws(moves.positions)
            best = _best(moves, _scores(worth, _deciders(parents, moves)))
            positions[rows], values[rows] = rows_of(reached, best), worth.take(best, axis=0)
        return positions, values

    def is_won(self, positions: Positions) -> NDArray[np.bool_]:
        over: NDArray[np.bool_] = flag(positions["flags"], OVER) == 1
        return over if self._sides.races == 1 else over | (finisher_counts(positions) > self._placed)

    def _before_throws(self, positions: Positions, throws: int) -> Chances:
        if not throws:
            return self._evaluator.chances(self._rulebook, positions)
        ways = distinct_throws(self._rules.dice)[1]
        values = self.values(after_every_throw(self._rules, positions), throws - 1)
        by_throw = values.reshape(len(positions), len(ways), CORNERS)
        return (ways @ by_throw // ways.sum()).astype(np.int32)  # type: ignore[no-any-return]

    def _after_best_moves(self, positions: Positions, throws: int) -> Chances:
        moves = successors(self._rulebook, positions)
        values = self.values(moves.positions, 0)
        best = _best(moves, _scores(values, _deciders(positions, moves)))
        return self.values(rows_of(moves.positions, best), throws) if throws else values.take(best, axis=0)

    def _winners(self, positions: Positions, throws: int) -> Chances:
        if self._rules.turn_limit != "off":
            return self._shares_of_place(positions)
        flags = positions["flags"][:, None]
        colours = (np.arange(CORNERS) - flag(flags, MOVER)) % CORNERS
        order = flag(flags, FINISHED, colours)
        if self._sides.size > 1:
            winners = (order > 0) & (flag(flags, FINISHED, colours ^ PARTNER) > 0)
        else:
            winners = order == self._placed + 1
        return (winners * CERTAIN).astype(np.int32)  # type: ignore[no-any-return]

    def _shares_of_place(self, positions: Positions) -> Chances:
        """When the turns run out, several sides may share it."""
        has_place = places_in(self._rulebook, positions) == self._placed + 1
        sharing = has_place.sum(axis=1, keepdims=True) // self._sides.size
        shares = np.zeros((len(positions), CORNERS), np.int32)
        shares[:, corners(self._rules)] = has_place * CERTAIN // sharing
        return shares


def _deciders(parents: Positions, moves: Successors) -> Indices:
    return flag(parents["flags"], TURN)[moves.parents]  # type: ignore[no-any-return]


def _scores(values: Chances, deciders: Indices) -> Scores:
    return values.ravel()[np.arange(0, values.size, CORNERS) + deciders].astype(np.int64)  # type: ignore[no-any-return]


def _best(moves: Successors, scores: Scores) -> Indices:
    """Each parent's move with the highest score; of equals, the last."""
    return _best_rows(moves.parents, scores, moves.firsts.copy())


@kernel
def _best_rows(parents: Indices, scores: Scores, best: Indices) -> Indices:
    """Three times as fast as `np.maximum.reduceat`, whose cost for each parent is high."""
    for row, parent in enumerate(parents):
        best[parent] = row if scores[row] >= scores[best[parent]] else best[parent]
    return best


def _shortlist(moves: Successors, scores: Scores, move_filter: MoveFilter) -> NDArray[np.bool_]:
    listed, scores = np.zeros(len(scores), bool), scores.copy()
    floor = scores[_best(moves, scores)] - round(move_filter.within * CERTAIN)
    for _ in range(move_filter.most):
        best = _best(moves, scores)
        listed[best[scores[best] >= floor]] = True
        scores[best] = -CERTAIN
    return listed


def _whole_rows(values: Chances) -> NDArray[Any]:
    """A view with one item a row, which NumPy scatters several times faster."""
    return values.view(f"V{CORNERS * values.itemsize}")[:, 0]


def finisher_counts(positions: Positions) -> NDArray[np.int64]:
    return _FINISHER_COUNTS.take((positions["flags"] & FINISHED.mask) >> FINISHED.shift)  # type: ignore[no-any-return]


def races_run(rules: Rules, positions: Positions) -> NDArray[np.int64]:
    """In games that are not over: the places already decided, which is what `Search` takes as `placed`."""
    return finisher_counts(positions) if Sides.of(rules).races > 1 else np.zeros(len(positions), np.int64)


def after_every_throw(rules: Rules, positions: Positions) -> Positions:
    """By position, and then in the order of `distinct_throws`."""
    faces = distinct_throws(rules.dice)[0]
    repeated = rows_of(positions, np.arange(len(positions)).repeat(len(faces)))
    return after_throws(compiled_rules(rules), repeated, np.tile(faces, (len(positions), 1))).positions


@cache
def distinct_throws(dice: int) -> tuple[NDArray[np.uint8], NDArray[Any]]:
    """The faces of each throw that differs but for the order, and the number of ways to throw it."""
    ways = Counter(tuple(sorted(faces)) for faces in product(FACES, repeat=dice))
    padded = [faces + (0,) * (MAX_DICE - dice) for faces in ways]
    return np.array(padded, np.uint8), np.array(list(ways.values()))
