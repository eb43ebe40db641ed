"""Exact chances where two seats are left in a race, and can reach only few positions.

Unlike a solved game's table, it holds just what follows from some positions, and so takes any rules.
"""

import math
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.agents.search.search import Evaluates
from ludosim.agents.solver.graph import play_out_throws
from ludosim.engine.batch import PIECES
from ludosim.engine.packed import (
    FINISHED,
    MOVER,
    OVER,
    POSITION,
    RAW_POSITION,
    SIXES,
    TURN,
    TURNS_LEFT,
    PackedPosition,
    PackedPositions,
    flag,
)
from ludosim.engine.positions import places_in
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.engine.throws import distinct_throws
from ludosim.engine.vector.compiling import quick_kernel
from ludosim.rules.board import BOARDS, CORNERS
from ludosim.rules.rules import Rules

MOST_POSITIONS = {1: 100_000, 2: 50_000, 3: 50_000}  # that await a throw, by the number of dice
_MOST_PLAYS = 15_000_000  # of throws; three dice can be played in thousands of ways
# Giving up takes a moment, so a position that looks far too large gets only a glance.
_POSITIONS_IN_A_GLANCE, _FEW_TURNS = 100, 10
_MOST_ARRANGEMENTS, _MOST_IF_FEW_ARISE = 200_000, 5_000_000
_AT_ONCE = {1: 8192, 2: 512, 3: 32}
_MOST_SWEEPS, _TOLERANCE = 5000, 1e-8

# The first nodes stand for games that are over. Each one's value is half its number.
_LOST, _SHARED, _WON = _ENDS = range(3)

Numbers = NDArray[np.int64]


class _Graph(NamedTuple):
    """Values are the chances of the first of the two corners."""

    first_throws: NDArray[np.bool_]  # by node, less the ends
    counts: Numbers  # by node and throw: the ways to play it that differ
    edges: Numbers  # the nodes that those reach


class Endgame:
    """An evaluator that is exact in the positions that it holds. Only for others does it ask `otherwise`.

    Call `explore`, and then `solve`.
    """

    def __init__(self, rules: Rules, corners: tuple[int, int], otherwise: Callable[[], Evaluates]) -> None:
        self._rules, self._corners, self._otherwise = rules, corners, otherwise
        self._nodes: dict[bytes, int] = {}
        self._parts = [_Graph(np.empty(0, bool), np.empty(0, np.int64), np.empty(0, np.int64))]
        self._values = np.empty(0)

    @property
    def size(self) -> int:
        return len(self._nodes)

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        nodes = np.array([self._nodes.get(key, -1) for key in self._keys(positions)], np.int64)
        result = np.zeros((len(positions), CORNERS), np.int32)
        first = np.rint(self._values[nodes] * CERTAIN)
        result[:, self._corners] = np.stack([first, CERTAIN - first], axis=1)
        if len(unknown := np.flatnonzero(nodes < 0)):
            result[unknown] = self._otherwise().chances(rulebook, positions.take(unknown))
        return result

    def explore(self, roots: PackedPositions, most_positions: int) -> bool:
        """False if they reach too many. Nodes are numbered as found, so most moves lead to a later one."""
        self._numbers(_before_throws(self._rules, roots))
        plays = 0
        for positions in self._in_blocks():
            if self.size > most_positions or plays > _MOST_PLAYS:
                return False
            played = play_out_throws(self._rules, positions, None)
            throws, reached = map(np.concatenate, zip(*played, strict=True))
            distinct, plays = np.unique(throws << 32 | self._numbers(reached)), plays + len(throws)
            is_first = flag(positions["flags"], TURN) == self._corners[0]
            self._parts.append(_Graph(is_first, np.bincount(distinct >> 32), distinct & 0xFFFFFFFF))
        return True

    def solve(self) -> bool:
        """Values are closed in on from 0 and from 1. False if they do not meet, as in a game without end."""
        graph = _Graph(*map(np.concatenate, zip(*self._parts, strict=True)))
        ways = distinct_throws(self._rules.dice)[1]
        bounds = np.tile([0.0, 1.0], (len(_ENDS) + self.size, 1))
        bounds[_ENDS] = np.array(_ENDS)[:, None] / 2
        for _ in range(_MOST_SWEEPS):
            if _sweep(*graph, ways / ways.sum(), bounds) < _TOLERANCE:
                self._values = bounds.mean(axis=1)
                return True
        return False

    def _in_blocks(self) -> Iterator[PackedPositions]:
        """All the nodes, with those that are added meanwhile."""
        done, size = 0, _AT_ONCE[self._rules.dice]
        while keys := list(self._nodes)[done:]:
            done += len(keys)
            for first in range(0, len(keys), size):
                yield np.frombuffer(bytearray().join(keys[first : first + size]), POSITION)

    def _numbers(self, positions: PackedPositions) -> Numbers:
        """A position that is new gets the next."""
        over, nodes = flag(positions["flags"], OVER) == 1, self._nodes
        numbers, keys = np.empty(len(positions), np.int64), self._keys(positions[~over])
        numbers[~over] = [nodes.setdefault(key, len(_ENDS) + len(nodes)) for key in keys]
        rulebook = compiled_rules(self._rules)
        seats = np.array(self._corners) // int(rulebook[0].corner_stride)
        first, second = places_in(rulebook, positions[over]).astype(np.int64)[:, seats].T
        numbers[over] = _SHARED + np.sign(second - first)
        return numbers

    def _keys(self, positions: PackedPositions) -> list[bytes]:
        positions = np.array(positions)
        if self._rules.three_sixes == "off":  # the run is counted, but does nothing
            positions["flags"] &= ~SIXES.mask
        return positions.view(RAW_POSITION).tolist()  # type: ignore[no-any-return]


def explored_endgame(
    rules: Rules, roots: PackedPositions, otherwise: Callable[[], Evaluates]
) -> Endgame | None:
    """From settled positions of one race. None unless two seats are in it, and it is small enough."""
    flags = int(roots["flags"][0])
    racing = [colour for colour in range(CORNERS) if not flag(flags, FINISHED, colour)]
    if rules.teams or len(racing) != 2 or flag(flags, OVER):
        return None
    first, second = sorted((flag(flags, MOVER) + colour) % CORNERS for colour in racing)
    endgame = Endgame(rules, (first, second), otherwise)
    most_positions = (
        MOST_POSITIONS[rules.dice] if _looks_small(rules, roots[0], racing) else _POSITIONS_IN_A_GLANCE
    )
    return endgame if endgame.explore(roots, most_positions) else None


def _looks_small(rules: Rules, position: PackedPosition, racing: list[int]) -> bool:
    """Where a seat can wait for an exact throw, most arrangements of the pieces can arise."""
    if 0 < flag(position["flags"], TURNS_LEFT) <= _FEW_TURNS:
        return True
    can_wait = rules.finish != "any" and rules.turn_limit == "off"
    few_arise = not can_wait or rules.home_square == "goal" or rules.captor_goes_home or rules.must_capture
    return _arrangements(rules, position["pieces"], racing) <= (
        _MOST_IF_FEW_ARISE if few_arise else _MOST_ARRANGEMENTS
    )


def _arrangements(rules: Rules, pieces: NDArray[np.uint8], colours: list[int]) -> int:
    """The ways in which these colours could stand, if pieces only went forward."""
    home = BOARDS[rules.board].home

    def of_a_colour(colour: int) -> int:
        by_foremost = [1] + [0] * home
        for progress in np.minimum(pieces[PIECES * colour : PIECES * (colour + 1)], home).tolist():
            by_foremost = [0] * progress + list(accumulate(by_foremost))[progress:]
        return sum(by_foremost)

    return math.prod(map(of_a_colour, colours))


def _before_throws(rules: Rules, positions: PackedPositions) -> PackedPositions:
    """All that the present throws can lead to."""
    found = []
    while len(positions):
        found.append(positions[~has_moves(positions)])
        positions = successors(compiled_rules(rules), positions[has_moves(positions)]).positions
    return np.concatenate(found)


@quick_kernel
def _sweep(
    first_throws: NDArray[np.bool_],
    counts: Numbers,
    edges: Numbers,
    chances: NDArray[np.float64],
    bounds: NDArray[np.float64],
) -> float:
    """Tighten each node's lower and upper bound, from the last node back. Returns the widest gap left."""
    edge, widest = len(edges), 0.0
    for node in range(len(first_throws) - 1, -1, -1):
        low = high = 0.0
        sign = 1.0 if first_throws[node] else -1.0  # the second corner wants the least
        for throw in range(len(chances) - 1, -1, -1):
            best_low = best_high = -1.0
            for _ in range(counts[node * len(chances) + throw]):
                edge -= 1
                best_low = max(best_low, sign * bounds[edges[edge], 0])
                best_high = max(best_high, sign * bounds[edges[edge], 1])
            low, high = low + sign * chances[throw] * best_low, high + sign * chances[throw] * best_high
        bounds[_WON + 1 + node, 0], bounds[_WON + 1 + node, 1] = low, high
        widest = max(widest, high - low)
    return widest
