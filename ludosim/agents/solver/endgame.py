"""Exact chances where two seats are left in a race, and can reach only few positions.

Unlike a solved game's table, an endgame holds just what follows from some positions, and so takes any rules.
"""

import math
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.agents.search.search import Evaluates
from ludosim.agents.solver.numbering import UNNUMBERED, Numbering, Numbers
from ludosim.agents.solver.plays import play_out_throws
from ludosim.engine.batch import PIECES
from ludosim.engine.packed import (
    FINISHED,
    MOVER,
    OVER,
    PROGRESS_MASK,
    TURN,
    TURNS_LEFT,
    PackedPosition,
    PackedPositions,
    flag,
)
from ludosim.engine.positions import places_in
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.engine.throws import die_kinds, ways_by_kind
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules, board_of

MOST_POSITIONS = {1: 100_000, 2: 50_000, 3: 50_000}  # that await a throw, by the number of dice
_MOST_PLAYS = 15_000_000  # ways to play a throw, in all; three dice have thousands
_FEW_TURNS = 10
_MOST_ARRANGEMENTS, _MOST_IF_FEW_ARISE = 200_000, 5_000_000
_AT_ONCE = {1: 8192, 2: 512, 3: 32}

# For each way to play a throw: the index of its position and throw, the position reached, and its number.
Plays = tuple[Numbers, PackedPositions, Numbers]

# Giving up takes a moment, so a position that looks far too large gets only a glance.
_POSITIONS_IN_A_GLANCE = 100
_MOST_SWEEPS, _TOLERANCE = 5000, 1e-8

# The first nodes stand for games that are over. Each one's value is half its number.
_LOST, _SHARED, _WON = _ENDS = range(3)

Indices = NDArray[np.uint32]  # unsigned, so that numba does not allow for counting from the end
Bounds = NDArray[np.float64]  # by node: the least and the most that its value can be


class Reach:
    """The positions that await a throw. They are numbered as found, so most moves lead to a later one."""

    def __init__(self, rules: Rules, most_positions: int) -> None:
        self._rules, self.numbering = rules, Numbering(rules, most_positions)
        self._explored = self._plays = 0

    @property
    def is_complete(self) -> bool:
        return self._explored == self.numbering.size and not self.numbering.has_overflowed

    @property
    def is_within_limits(self) -> bool:
        return self._plays <= _MOST_PLAYS and not self.numbering.has_overflowed

    def explore(self, roots: PackedPositions) -> Iterator[list[Plays]]:
        """Add what follows from these settled positions, and yield the plays of each block of new ones."""
        self.numbering.add(_before_throws(self._rules, roots))
        for block in self._unexplored_blocks():
            if not self.is_within_limits:
                return
            played = play_out_throws(self._rules, block, None)
            plays = [(throws, reached, self.numbering.add(reached)) for throws, reached in played]
            self._explored += len(block)
            self._plays += sum(len(throws) for throws, *_ in plays)
            yield plays

    def _unexplored_blocks(self) -> Iterator[PackedPositions]:
        """Yield blocks of unexplored positions, including those that are added meanwhile."""
        size = _AT_ONCE[self._rules.dice]
        while len(unexplored := self.numbering.positions[self._explored :]):
            for first in range(0, len(unexplored), size):
                yield unexplored[first : first + size]


def _before_throws(rules: Rules, positions: PackedPositions) -> PackedPositions:
    """Return all the positions that playing out the present throws can lead to."""
    if not (moving := has_moves(positions)).any():
        return positions
    after_a_move = successors(compiled_rules(rules), positions[moving]).positions
    return np.concatenate([positions[~moving], _before_throws(rules, after_a_move)])


def looks_small(rules: Rules, position: PackedPosition) -> bool:
    """Guess whether few positions can follow. Waiting for an exact throw lets most arrangements arise."""
    flags = int(position["flags"])
    if 0 < flag(flags, TURNS_LEFT) <= _FEW_TURNS:
        return True
    can_wait = rules.finish != "any" and rules.turn_limit == "off"
    few_arise = not can_wait or rules.home_square == "goal" or rules.captor_goes_home or rules.must_capture
    return _arrangements(rules, position["pieces"] & PROGRESS_MASK, _racing_colours(flags)) <= (
        _MOST_IF_FEW_ARISE if few_arise else _MOST_ARRANGEMENTS
    )


def _racing_colours(flags: int) -> list[int]:
    return [colour for colour in range(CORNERS) if not flag(flags, FINISHED, colour)]


def _arrangements(rules: Rules, pieces: NDArray[np.uint8], colours: list[int]) -> int:
    """Count the ways in which these colours could stand, if pieces only went forward."""
    home = board_of(rules).home

    def of_a_colour(colour: int) -> int:
        by_foremost = [1] + [0] * home
        for progress in np.minimum(pieces[PIECES * colour : PIECES * (colour + 1)], home).tolist():
            by_foremost = [0] * progress + list(accumulate(by_foremost))[progress:]
        return sum(by_foremost)

    return math.prod(map(of_a_colour, colours))


class _Graph(NamedTuple):
    """The graph of an endgame. Its values are the chances of the first of the two corners."""

    first_throws: NDArray[np.bool_]  # by node, less the ends
    starts: Indices  # by node and throw, and one more: where the ways to play it that differ begin
    edges: Indices  # the node that each way to play a throw reaches


class PartlyExact(Evaluates, Protocol):
    """An evaluator that is exact in the positions that it holds, and asks another about the rest."""

    def holds(self, positions: PackedPositions) -> NDArray[np.bool_]: ...


class Endgame:
    """It is `PartlyExact`, once `explore` and then `solve` have been called."""

    def __init__(
        self, rules: Rules, corners: tuple[int, int], most_positions: int, otherwise: Callable[[], Evaluates]
    ) -> None:
        self._rules, self._corners, self._otherwise = rules, corners, otherwise
        self._reach = Reach(rules, most_positions)
        self._counts: list[Numbers] = []
        self._edges: list[Indices] = [np.empty(0, np.uint32)]
        self._values = np.empty(0)

    @property
    def size(self) -> int:
        return self._reach.numbering.size

    def holds(self, positions: PackedPositions) -> NDArray[np.bool_]:
        return np.asarray(self._reach.numbering.find(positions) != UNNUMBERED)

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        numbers = self._reach.numbering.find(positions)
        result = np.zeros((len(positions), CORNERS), np.int32)
        first = np.rint(self._values[len(_ENDS) + numbers] * CERTAIN)
        result[:, self._corners] = np.stack([first, CERTAIN - first], axis=1)
        if len(unknown := np.flatnonzero(numbers == UNNUMBERED)):
            result[unknown] = self._otherwise().chances(rulebook, positions.take(unknown))
        return result

    def explore(self, roots: PackedPositions) -> bool:
        """Add all that follows from the roots. Return False if that is too many positions."""
        for block in self._reach.explore(roots):
            if self._reach.numbering.has_overflowed:
                return False
            plays = np.sort(np.concatenate([part[0] << 32 | self._nodes(part) for part in block]))
            distinct = plays.compress(np.diff(plays, prepend=-1) != 0)
            self._counts.append(np.bincount(distinct >> 32))
            self._edges.append(distinct.astype(np.uint32))
        return self._reach.is_complete

    def solve(self) -> bool:
        """Close in on the values from 0 and 1. Return False if they do not meet, as in an endless game."""
        is_first = flag(self._reach.numbering.positions["flags"], TURN) == self._corners[0]
        starts = np.concatenate([[0], *self._counts]).cumsum(dtype=np.uint32)
        graph = _Graph(is_first, starts, np.concatenate(self._edges))
        ways, kinds = ways_by_kind(self._rules), die_kinds(self._rules, self._reach.numbering.positions)
        bounds = np.tile([0.0, 1.0], (len(_ENDS) + self.size, 1))
        bounds[_ENDS] = np.array(_ENDS)[:, None] / 2
        for _ in range(_MOST_SWEEPS):
            if _sweep(*graph, kinds, ways / ways.sum(axis=1, keepdims=True), bounds) < _TOLERANCE:
                self._values = (bounds[:, 0] + bounds[:, 1]) / 2
                return True
        return False

    def _nodes(self, plays: Plays) -> Numbers:
        _, reached, numbers = plays
        nodes = len(_ENDS) + numbers
        if len(over := np.flatnonzero(numbers == UNNUMBERED)):
            rulebook = compiled_rules(self._rules)
            seats = np.array(self._corners) // int(rulebook[0].corner_stride)
            first, second = places_in(rulebook, reached.take(over)).astype(np.int64)[:, seats].T
            nodes[over] = _SHARED + np.sign(second - first)
        return nodes


def explored_endgame(
    rules: Rules, roots: PackedPositions, otherwise: Callable[[], Evaluates]
) -> Endgame | None:
    """Explore from settled positions of one race. Return None unless it has two seats and is small."""
    if not (corners := racing_pair(rules, roots[0])):
        return None
    most_positions = MOST_POSITIONS[rules.dice] if looks_small(rules, roots[0]) else _POSITIONS_IN_A_GLANCE
    endgame = Endgame(rules, corners, most_positions, otherwise)
    return endgame if endgame.explore(roots) else None


def racing_pair(rules: Rules, position: PackedPosition) -> tuple[int, int] | None:
    """Return the corners of the two seats that are left in the race, if there are just two."""
    flags = int(position["flags"])
    racing = _racing_colours(flags)
    if rules.teams or len(racing) != 2 or flag(flags, OVER):
        return None
    first, second = sorted((flag(flags, MOVER) + colour) % CORNERS for colour in racing)
    return first, second


@quick_kernel
def _sweep(
    first_throws: NDArray[np.bool_],
    starts: Indices,
    edges: Indices,
    kinds: NDArray[np.uint8],
    chances_by_kind: NDArray[np.float64],
    bounds: Bounds,
) -> float:
    """Tighten each node's lower and upper bound, from the last node back. Return the widest gap left."""
    widest = 0.0
    for node in range(len(first_throws) - 1, -1, -1):
        low, high, chances = 0.0, 0.0, chances_by_kind[kinds[node]]
        sign = 1.0 if first_throws[node] else -1.0  # the second corner wants the least
        for throw in range(len(chances) - 1, -1, -1):
            row = node * len(chances) + throw
            first, last = starts[np.uint64(row)], starts[np.uint64(row + 1)] - 1
            best_low, best_high = _best(edges, first, last, sign, bounds)
            low, high = (
                low + chances[np.uint64(throw)] * best_low,
                high + chances[np.uint64(throw)] * best_high,
            )
        bounds[_WON + 1 + node, 0], bounds[_WON + 1 + node, 1] = sign * low, sign * high
        widest = max(widest, sign * (high - low))
    return widest


@inlined
def _best(edges: Indices, first: int, last: int, sign: float, bounds: Bounds) -> tuple[float, float]:
    """Most throws leave two moves at most, so the loop, whose length the CPU cannot foresee, seldom runs."""
    one, other = edges[np.uint64(first)], edges[np.uint64(last)]
    low = max(-1.0, sign * bounds[one, 0], sign * bounds[other, 0])
    high = max(-1.0, sign * bounds[one, 1], sign * bounds[other, 1])
    for edge in range(first + 1, last):
        node = edges[np.uint64(edge)]
        low, high = max(low, sign * bounds[node, 0]), max(high, sign * bounds[node, 1])
    return low, high
