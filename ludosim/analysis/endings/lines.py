"""Every line of play from one position, as many throws deep as a budget allows.

Positions lie in layers, each one throw or one move after the one before. Equal positions in a layer are
merged. Here and in the rest of this package, Python calls the kernels, and an embedded player compiles all.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.numbering import merged
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.successors import Bytes, Indices, is_moving, successors_of_contiguous
from ludosim.engine.throws import THROW_COUNTS, throws_and_kinds
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.rules.board import CORNERS

_MOST_THROWS = 50  # a throw that earns another and moves nothing would repeat for ever
_MOST_OVERRUN = 4  # a throw with far more moves than the throw before may take so many times the budget
_ROOM_FOR_THE_FIRST_THROW = 80_000  # steps; the moves that are due are followed whatever the budget

# A position that WAITS has one step, to itself in the next layer, since others there still have to move.
KNOWN, CUT, THROWS, MOVES, WAITS = range(5)

_FIELDS = [
    ("doubt", np.float64),  # the most that the lines which were cut could change a chance
    ("reached", np.float64),  # the chance that best play comes here
    ("chances", np.int32, CORNERS),
    ("estimates", np.int32, CORNERS),  # the evaluator's chances, at the end of the present throw
    ("first_step", np.int32),
    ("steps", np.int32),
    ("chosen", np.int32),  # the node that the best move leads to
    ("kind", np.uint8),
    ("die", np.uint8),  # the kind of die that it throws
]
NODE = np.dtype((np.record, np.dtype(_FIELDS, align=True)))
Node: TypeAlias = Any
Nodes: TypeAlias = NDArray[Any]
Mask = NDArray[np.bool_]


class Judge(NamedTuple):
    """A search, and two functions that take it and an array of positions."""

    search: Any
    finish_throws: Any  # as that of a `Search`
    is_known: Any  # says where the search's values are exact, as in a won race


class Lines(NamedTuple):
    """Nodes come after their parents."""

    nodes: Nodes
    positions: PackedPositions  # by node
    children: NDArray[np.int32]  # by step: the node that it leads to


class _Layer(NamedTuple):
    first: int  # its nodes are `first` to `stop`
    stop: int
    steps: int  # in all the layers before it


@inlined
def lines_from(rulebook: CompiledRules, judge: Judge, root: PackedPositions, budget: int) -> Lines:
    """Follow an array of one position for about `budget` throws and moves. Every line ends a throw."""
    room = _ROOM_FOR_THE_FIRST_THROW + (1 + _MOST_OVERRUN) * budget
    lines = Lines(np.empty(room, NODE), np.empty(room, POSITION), np.empty(room, np.int32))
    lines.positions[0] = root[0]
    last = _after_all_moves(rulebook, judge, lines, _Layer(0, 1, 0), math.inf)
    # The steps of the last throw predict those of the next. For the first, every slot counts as a move.
    steps_left, steps_for_each = budget, float(THROW_COUNTS[rulebook[0].dice] * rulebook[0].slots)
    for _ in range(_MOST_THROWS):
        throwers = positions_of_kinds(lines, last.first, last.stop, 1 << CUT)
        if not 0 < len(throwers) * steps_for_each <= steps_left:
            break
        thrown, kinds_of_die = throws_and_kinds(rulebook, throwers)
        following = _add_layer(rulebook, lines, last, thrown)
        following = _after_all_moves(rulebook, judge, lines, following, float(_MOST_OVERRUN * budget))
        if following.first == following.stop:
            break
        _link_throws(rulebook, lines.nodes[last.first : last.stop], last.steps, kinds_of_die)
        steps_taken, last = following.steps - last.steps, following
        steps_left, steps_for_each = steps_left - steps_taken, steps_taken / len(throwers)
    return Lines(lines.nodes[: last.stop], lines.positions[: last.stop], lines.children)


@inlined
def _after_all_moves(
    rulebook: CompiledRules, judge: Judge, lines: Lines, layer: _Layer, most_steps: float
) -> _Layer:
    """Add layers until no move is due, and return the last. It is empty if that may take too long."""
    while True:
        nodes, positions = lines.nodes[layer.first : layer.stop], lines.positions[layer.first : layer.stop]
        _sort_out(nodes, positions, judge.is_known(judge.search, positions))
        movers = positions_of_kinds(lines, layer.first, layer.stop, 1 << MOVES)
        if not len(movers):
            return layer
        waiting = positions_of_kinds(lines, layer.first, layer.stop, 1 << CUT)
        if len(movers) * int(rulebook[0].slots) + len(waiting) > most_steps:
            return _Layer(layer.stop, layer.stop, layer.steps)
        moves = successors_of_contiguous(rulebook, movers)
        reached = np.empty(len(moves.positions) + len(waiting), POSITION)
        _link_moves(nodes, layer.steps, moves.parents, moves.positions, waiting, reached)
        layer, most_steps = _add_layer(rulebook, lines, layer, reached), most_steps - len(reached)


@inlined
def _add_layer(rulebook: CompiledRules, lines: Lines, last: _Layer, reached: PackedPositions) -> _Layer:
    """`reached` has a position for each step from the last layer."""
    distinct, rows = merged(rulebook, reached)
    assert last.steps + len(rows) < len(lines.nodes)
    _write_layer(distinct, rows, last.stop, lines.positions, lines.children[last.steps :])
    return _Layer(last.stop, last.stop + len(distinct), last.steps + len(rows))


@quick_kernel
def _write_layer(
    distinct: PackedPositions, rows: Indices, first: int, positions: PackedPositions, children: NDArray[Any]
) -> None:
    for row in range(len(distinct)):
        positions[first + row] = distinct[row]
    for step in range(len(rows)):
        children[step] = first + rows[step]


@inlined
def positions_of_kinds(lines: Lines, first: int, stop: int, kinds: int) -> PackedPositions:
    """List the positions of those nodes from `first` to `stop` whose kinds have their bits in `kinds`."""
    listed = np.empty(stop - first, POSITION)
    return listed[: _list(lines.nodes[first:stop], lines.positions[first:stop], kinds, listed)]


@quick_kernel
def _list(nodes: Nodes, positions: PackedPositions, kinds: int, listed: PackedPositions) -> int:
    count = np.int64(0)
    for index in range(len(nodes)):
        listed[count] = positions[index]
        count += kinds >> nodes[index].kind & 1
    return int(count)


@quick_kernel
def _sort_out(nodes: Nodes, positions: PackedPositions, is_known: Mask) -> None:
    for index in range(len(nodes)):
        kind = MOVES if is_moving(positions[index]["flags"]) else CUT
        nodes[index].kind = KNOWN if is_known[index] else kind


@quick_kernel
def _link_moves(
    nodes: Nodes,
    first_step: int,
    parents: Indices,
    after_moves: PackedPositions,
    waiting: PackedPositions,
    reached: PackedPositions,
) -> None:
    """A layer's steps are its moves, then one for each position that waits. `reached` gets their ends."""
    move = mover = waiter = np.int64(0)
    for index in range(len(nodes)):
        node = nodes[index]
        if node.kind == MOVES:
            node.first_step = first_step + move
            while move < len(parents) and parents[move] == mover:
                reached[move], move = after_moves[move], move + 1
            node.steps, mover = first_step + move - node.first_step, mover + 1
        elif node.kind == CUT:
            node.kind, node.first_step, node.steps = WAITS, first_step + len(parents) + waiter, 1
            reached[len(parents) + waiter], waiter = waiting[waiter], waiter + 1


@quick_kernel
def _link_throws(rulebook: CompiledRules, nodes: Nodes, first_step: int, kinds_of_die: Bytes) -> None:
    step, throws = np.int64(0), THROW_COUNTS[rulebook[0].dice]
    for index in range(len(nodes)):
        node = nodes[index]
        if node.kind == CUT:
            node.kind, node.die = THROWS, kinds_of_die[step]
            node.first_step, node.steps, step = first_step + step, throws, step + throws
