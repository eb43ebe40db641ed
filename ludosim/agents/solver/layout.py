"""Where each value lies while a game is solved, and the order of a sweep.

A *row* has one side's chances against each of the rival's sides. The array of values begins with the table,
which is what a solution keeps. It goes by kept phase, mover, side and rival side. For phase 0 it has the
chances of the player who has just passed the turn to that mover, so that such an edge reads along a row too.

Scratch follows. With three pieces the table leaves out the runs of sixes, which are two thirds of the game.
Their rows take turns in a ring, since a move reads them only for a few waves. A capture reads values that are
much older, but only against the few sides that a capture can leave: the *remnants*. Short rows keep those.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.backups import BLOCK, EDGE, NOT_STORED, STANCE, TASK, VICTIM, WIN, Memory, Plan
from ludosim.agents.solver.edges import CANNOT, FACE_COUNT, WON, Edges
from ludosim.agents.solver.space import Space, phase_shape, side_count
from ludosim.engine.throws import Numbers, die_kinds, ways_by_kind
from ludosim.rules.rules import Rules

RING_LEVELS = 8  # one more than the longest move that a die gives
_MOST_PIECES_WITH_ALL_PHASES = 2
_REPEATS = 10  # of a wave, for the sides that may have to wait


class Mover(NamedTuple):
    """A player in one seat. With one mover, both seats play alike."""

    seat: int
    edges: Edges
    choices: NDArray[np.uint8] | None = None  # the edge by throw and rival side. With none, it plays its best


def phase_stride(rules: Rules) -> int:
    """The table keeps the phases whose numbers are multiples of this."""
    return phase_shape(rules)[-1] if rules.pieces > _MOST_PIECES_WITH_ALL_PHASES else 1


def table_shape(rules: Rules, movers: int) -> tuple[int, int, int, int]:
    return math.prod(phase_shape(rules)) // phase_stride(rules), movers, side_count(rules), side_count(rules)


def _remnants_of(movers: Sequence[Mover]) -> NDArray[np.uint16]:
    left = [np.unique(edges.effects[np.unique(edges.effect_numbers[edges.takes])]) for _, edges, _ in movers]
    return np.setdiff1d(np.concatenate(left), CANNOT).astype(np.uint16)


class Layout:
    def __init__(self, space: Space, movers: Sequence[Mover]) -> None:
        self._space, self._movers = space, movers
        self.phases, sides = space.phases, space.sides
        self.table_shape = table_shape(space.rules, len(movers))
        self._first_sides = np.searchsorted(space.levels, np.arange(space.levels.max() + 2))
        self.widest = -(-int(np.diff(self._first_sides).max()) // BLOCK) * BLOCK
        self.size = int(np.prod(self.table_shape))
        self._won_row = self._take(1, sides)[0]
        self._remnants = _remnants_of(movers)
        self._marks: list[NDArray[np.uint8]] = []
        self._edges: list[NDArray[Any]] = []
        self._victims: list[NDArray[Any]] = []
        self._first_victims: list[NDArray[Any]] = []
        stances = [self._add_mover(index) for index in range(len(movers))]
        tasks, self.steps = self._schedule()
        ways = ways_by_kind(space.rules)
        self.plan = Plan(
            tasks,
            np.concatenate(stances),
            np.concatenate(self._edges),
            np.concatenate([*self._marks, np.zeros(BLOCK, np.uint8)]),
            np.concatenate(self._victims),
            np.concatenate(self._first_victims),
            self._remnants,
            np.searchsorted(self._remnants, np.arange(sides + 1)).astype(np.int32),
            self._first_sides,
            np.column_stack([ways, ways.sum(axis=1)]).astype(np.float64),
        )
        del self._marks, self._edges, self._victims, self._first_victims

    def new_memory(self) -> Memory:
        values = np.empty(self.size + BLOCK, np.int32)
        most_tasks = int((self.steps[:, 2] - self.steps[:, 1]).max())
        fresh = np.zeros(most_tasks * self.phases * self.widest, np.int32)
        return Memory(values, fresh, np.zeros(WIN.bit_length() + 1, np.uint8))

    def reset(self, values: NDArray[np.int32]) -> None:
        values[:] = WIN // 2
        values[self._won_row : self._won_row + self._space.sides] = WIN

    def table_in(self, values: NDArray[np.int32]) -> NDArray[np.int32]:
        return values[: np.prod(self.table_shape)].reshape(self.table_shape)

    def _take(self, count: int, length: int) -> Numbers:
        """Add scratch rows to the values, and return where each begins."""
        first, self.size = self.size, self.size + count * length
        return first + length * np.arange(count)

    def _table_row(self, kept_phase: Any, mover: int, side: Any) -> Numbers:
        _, movers, sides, _ = self.table_shape
        return np.asarray(((kept_phase * movers + mover) * sides + side.astype(np.int64)) * sides)

    def _rises(self, edges: Edges) -> Numbers:
        """Return by how many levels each edge takes its side on."""
        levels = self._space.levels.astype(np.int16).repeat(self.phases)
        return np.asarray(levels[edges.targets] - levels[edges.throws // FACE_COUNT])

    def _add_mover(self, index: int) -> NDArray[Any]:
        """Add a mover's edges, and return its stances."""
        stances = self._stances(index)
        self._add_edges(index, stances)
        return stances

    def _stances(self, index: int) -> NDArray[Any]:
        space, (seat, edges, choices) = self._space, self._movers[index]
        stances = np.zeros(space.stances, STANCE)
        stances["row"], stances["short_row"] = self._rows(index), NOT_STORED
        after_captures = np.unique(edges.targets[edges.takes & ~edges.passes])
        stances["short_row"][after_captures] = self._take(len(after_captures), len(self._remnants))
        firsts = edges.firsts + sum(map(len, self._edges))
        first_takers = firsts[:-1] + np.bincount(edges.throws[~edges.takes], minlength=len(firsts) - 1)
        by_face = np.column_stack([firsts[:-1], first_takers]).reshape(space.stances, -1)
        stances["edges"] = np.column_stack([by_face, firsts[FACE_COUNT::FACE_COUNT]])
        against_any_rival = space.positions(seat, np.arange(space.stances), np.array([0]))
        stances["die"] = die_kinds(space.rules, against_any_rival)
        if choices is None:
            stances["shares_low_faces"] = self._have_the_same_low_faces(edges, stances["die"])
        return stances

    def _add_edges(self, index: int, stances: NDArray[Any]) -> None:
        """An edge's marks say where it can be played or, if the mover's choices are given, where it is."""
        (_, edges, choices), sides = self._movers[index], np.int64(self._space.sides)
        laid = np.zeros(len(edges.targets), EDGE)
        same_turn = np.where(edges.takes, stances["short_row"][edges.targets], stances["row"][edges.targets])
        passing = self._table_row(0, (index + 1) % len(self._movers), edges.targets // self.phases)
        laid["row"] = np.select([edges.targets == WON, edges.passes], [self._won_row, passing], same_turn)
        laid["passes"], laid["victims"] = edges.passes, self._add_victims(edges)
        first_mark = sum(map(len, self._marks))
        if choices is None:
            laid["marks"], laid["mark"] = first_mark + edges.effect_numbers * sides, True
            self._marks.append((edges.effects != CANNOT).view(np.uint8).ravel())
        else:
            laid["marks"] = first_mark + edges.throws * sides
            laid["mark"] = np.arange(len(laid)) - edges.firsts[edges.throws]
            self._marks.append(choices.ravel())
        self._edges.append(laid)

    def _rows(self, index: int) -> Numbers:
        """Find a row for each stance that needs one: in the table, in the ring, or else of its own."""
        space, edges = self._space, self._movers[index].edges
        sides, phases = np.divmod(np.arange(space.stances), self.phases)
        stride = phase_stride(space.rules)
        has_a_table_row = (phases > 0) & (phases % stride == 0)
        rows = np.where(has_a_table_row, self._table_row(phases // stride, index, sides), NOT_STORED)
        reads_a_row = ~edges.passes & ~edges.takes & (edges.targets != WON)
        reads_a_row &= rows[edges.targets] == NOT_STORED
        rises = self._rises(edges)
        lasting = np.unique(edges.targets[reads_a_row & ((rises <= 0) | (rises >= RING_LEVELS))])
        rows[lasting] = self._take(len(lasting), space.sides)
        in_the_ring = np.setdiff1d(edges.targets[reads_a_row], lasting)
        levels = space.levels[sides[in_the_ring]]
        rank_in_level = np.arange(len(in_the_ring)) - np.searchsorted(levels, levels)
        slots = rank_in_level * RING_LEVELS + levels % RING_LEVELS
        rows[in_the_ring] = self._take(slots.max(initial=0) + 1, space.sides)[slots]
        return rows

    def _have_the_same_low_faces(self, edges: Edges, dice: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Say whether the faces 1 to 5 lead from each stance where they do from the phase before."""
        counts = np.diff(edges.firsts).reshape(-1, FACE_COUNT)
        same = np.arange(len(counts)) % self.phases > 0
        same[1:] &= (counts[1:, :-1] == counts[:-1, :-1]).all(axis=1) & (dice[1:] == dice[:-1])
        stances, faces = np.divmod(edges.throws, FACE_COUNT)
        own = np.flatnonzero(same[stances] & (faces < FACE_COUNT - 1))
        earlier = own - counts.sum(axis=1)[stances[own] - 1]
        for column in (edges.targets, edges.passes, edges.effect_numbers):
            same[stances[own[column[own] != column[earlier]]]] = False
        return same

    def _add_victims(self, edges: Edges) -> Numbers:
        """List the rival sides that each effect changes. Return each edge's row of `first_victims`."""
        numbers = np.unique(edges.effect_numbers[edges.takes])
        is_victim = edges.effects[numbers] != CANNOT
        victims = np.zeros(np.count_nonzero(is_victim), VICTIM)
        victims["side"], after = np.nonzero(is_victim)[1], edges.effects[numbers][is_victim]
        victims["columns"] = np.column_stack([np.searchsorted(self._remnants, after), after])
        earlier_victims, earlier_rows = (sum(map(len, each)) for each in (self._victims, self._first_victims))
        self._victims.append(victims)
        self._first_victims.append(np.append(False, is_victim).cumsum(dtype=np.int32) + earlier_victims)
        return earlier_rows + np.searchsorted(numbers, edges.effect_numbers) * self._space.sides

    def _schedule(self) -> tuple[NDArray[Any], Numbers]:
        """Go from the end of the game backwards, in *waves* of positions whose two levels have the same sum.

        A move leads to an earlier wave. A throw that allows none stays in its own, which is thus repeated.
        """
        space, count = self._space, len(self._movers)
        sides, movers = np.divmod(np.arange(space.sides * count), count)
        tasks = np.zeros(len(sides), TASK)
        tasks["first_stance"] = movers * space.stances + sides * self.phases
        tasks["level"] = space.levels[sides]
        tasks["column"] = movers * space.sides**2 + sides
        waiting = tasks[np.isin(sides, self._waiting_sides(self._movers[0].edges))]
        steps, highest = [], int(space.levels.max())
        for wave in range(2 * highest, -1, -1):
            levels = wave - highest, wave + 1
            steps.append((wave, *np.searchsorted(tasks["level"], levels)))
            first, stop = len(tasks) + np.searchsorted(waiting["level"], levels)
            steps += [(wave, first, stop)] * _REPEATS * bool(stop > first)
        return np.concatenate([tasks, waiting]), np.array(steps, np.int64)

    def _waiting_sides(self, edges: Edges) -> Numbers:
        """List the sides that a turn's first throw may leave where they are, with no rival in their way."""
        stays = (self._rises(edges) == 0) & (edges.effects[edges.effect_numbers, 0] != CANNOT)
        sides, phases = np.divmod(edges.throws[stays & (edges.targets != WON)] // FACE_COUNT, self.phases)
        return np.unique(sides[phases == 0])
