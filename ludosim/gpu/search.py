"""Expectimax on the GPU. The trees grow a level at a time, and each level's leaves are judged together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.network import Chances
from ludosim.agents.search.search import Search
from ludosim.agents.search.tree import NO_FILTER, MoveFilter
from ludosim.engine.packed import RAW_POSITION, PackedPositions
from ludosim.gpu import search_kernels
from ludosim.gpu.driver import Array, GpuError, row_bytes, the_gpu
from ludosim.gpu.kernel import CHANCES, COUNT, NUMBERS, Kernel, example_of
from ludosim.gpu.program import Program
from ludosim.gpu.search_kernels import ANY_RACE, Forest
from ludosim.loop.games import GAME, WAITING
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules

# The depth goes by the number of dice. One thread grows each tree, so a deeper tree would take too long.
MAX_DEPTH = {1: 4, 2: 2, 3: 1}

SEARCH_KERNELS = _LIST, _PLANT, _DEEPEN, _JUDGE, _ANSWER = (
    Kernel(search_kernels.list_waiting),
    Kernel(search_kernels.plant),
    Kernel(search_kernels.deepen),
    Kernel(search_kernels.judge),
    Kernel(search_kernels.answer),
)

_NODES_FOR_A_PROCESSOR = 1 << 17
_NODES_FOR_A_GAME = 1 << 18  # a few games need no more
_SHARE_OF_MEMORY = 1 / 4
_LEAST_SHARE = 8  # of the nodes, for a tree
_POSITIONS_AT_ONCE = 1 << 20
_EXAMPLE = example_of(Forest)


class Searcher(NamedTuple):
    """An entry of a line-up that searches."""

    entry: int
    searches: Sequence[Search]  # by the number of seats that have finished
    depth: int


@dataclass
class _Plan:
    """How the games of one entry and race are searched."""

    entry: int
    race: int
    placed: int
    network: Array
    throws: int
    move_filter: MoveFilter
    least_share: int = _LEAST_SHARE  # it grows until most trees fit


def search_values(rules: Rules, search: Search, positions: PackedPositions, throws: int) -> Chances:
    """Return what `search.values` would. Each position goes to the GPU as a game that waits."""
    gpu, values = the_gpu(), np.empty((len(positions), CORNERS), np.int32)
    for first in range(0, len(positions), _POSITIONS_AT_ONCE):
        some = slice(first, first + _POSITIONS_AT_ONCE)
        games = np.zeros(len(positions[some]), GAME)
        games["position"].view(RAW_POSITION)[:], games["status"] = positions[some].view(RAW_POSITION), WAITING
        with gpu.in_use():
            found = gpu.empty(len(games), CHANCES)
            on_gpu = GpuSearch(Program(gpu, rules), gpu.upload(games), gpu.empty(len(games), NUMBERS), found)
            on_gpu.plan(0, ANY_RACE, search, throws, NO_FILTER)
            on_gpu.answer()
            values[some] = gpu.download(found)
    return values


class GpuSearch:
    """Answers the games of one array that wait for a search. `values` gets their chances, if it is given."""

    def __init__(self, program: Program, games: Array, queue: Array, values: Array | None = None) -> None:
        program.load(SEARCH_KERNELS)
        gpu = program.gpu
        self._program, self._games, self._queue = program, games, queue
        self._count, self._values = gpu.zeros(1, COUNT), values or gpu.empty(0, CHANCES)
        fitting = int(gpu.free_bytes * _SHARE_OF_MEMORY) // sum(map(row_bytes, _EXAMPLE))
        self._nodes = min(gpu.processors * _NODES_FOR_A_PROCESSOR, games.length * _NODES_FOR_A_GAME, fitting)
        trees = gpu.empty(self._nodes // _LEAST_SHARE, _EXAMPLE.trees)
        self._forest = (trees, *(gpu.empty(self._nodes, like) for like in _EXAMPLE[1:]))
        self._plans: list[_Plan] = []

    @classmethod
    def of(cls, searchers: Sequence[Searcher], program: Program, games: Array, queue: Array) -> Self:
        made = cls(program, games, queue)
        for entry, searches, depth in searchers:
            for search in searches:
                race = search.placed if len(searches) > 1 else ANY_RACE
                made.plan(entry, race, search, depth - 1, search.move_filter)
        return made

    def plan(self, entry: int, race: int, search: Search, throws: int, move_filter: MoveFilter) -> None:
        assert isinstance(search.evaluator, Evaluator)
        network = self._program.gpu.upload(search.evaluator.network)
        self._plans.append(_Plan(entry, race, search.placed, network, throws, move_filter))

    def answer(self) -> None:
        for plan in self._plans:
            self._answer_all(plan)

    def _answer_all(self, plan: _Plan) -> None:
        """Games whose trees had no room stay waiting. They are fewer, so each gets more nodes next time."""
        waiting = self._list_waiting(plan)
        while waiting:
            if plan.least_share > self._nodes:
                raise GpuError(f"the {self._program.gpu.name} has too little free memory for this search")
            share = max(plan.least_share, self._nodes // waiting)
            trees = min(waiting, self._nodes // share)
            self._search(plan, trees, share)
            waited, waiting = waiting, self._list_waiting(plan)
            if 2 * (waited - waiting) < trees:
                plan.least_share = 2 * share

    def _list_waiting(self, plan: _Plan) -> int:
        games, count = self._games, self._count
        self._program.launch(_LIST, games.length, games, self._queue, count, plan.entry, plan.race)
        return self._program.read_count(count)

    def _search(self, plan: _Plan, trees: int, share: int) -> None:
        """Search the first `trees` games in the queue, with `share` nodes for each."""
        launch, forest, count = self._program.launch, self._forest, self._count
        launch(_PLANT, trees, forest, share, count, self._games, self._queue, plan.placed)
        self._judge_leaves(plan)
        for throw in range(plan.throws):
            launch(
                _DEEPEN, trees, forest, share, count, *(NO_FILTER if throw else plan.move_filter), plan.placed
            )
            self._judge_leaves(plan)
        choose_again = plan.throws > 0 and plan.move_filter != NO_FILTER
        launch(_ANSWER, trees, forest, share, self._games, self._queue, choose_again, self._values)

    def _judge_leaves(self, plan: _Plan) -> None:
        self._program.launch(_JUDGE, self._program.read_count(self._count), self._forest, plan.network)
