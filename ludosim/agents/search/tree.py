"""The tree of a search. It grows by levels, each of which is one throw with every way to play it.

A level's leaves go to the evaluator together. Nodes come after their parents, and siblings side by side.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import Chances
from ludosim.agents.search.races import is_won, write_shares_won
from ludosim.engine.batch import Batch
from ludosim.engine.dice import USUAL
from ludosim.engine.packed import POSITION, TURN, PackedPositions, flag, unpack_batch
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.successors import is_moving, write_successors
from ludosim.engine.throws import THROW_COUNTS, ways_of, write_every_throw
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel
from ludosim.engine.vector.records import local_copy
from ludosim.rules.board import CORNERS

FIRST_CAPACITY = 1 << 15
NO_ROOM = -1  # in place of a count
_WON, _TO_MOVE, _TO_THROW, _THROWN = range(4)
_CHILD_BITS = (1 << 32) - 1

NODE = np.dtype(
    (
        np.record,
        [
            ("chances", np.int32, CORNERS),  # a _TO_MOVE node has those of its `end` instead
            ("first_child", np.uint32),
            ("end", np.uint32),  # the node that the best moves lead to, once the throw is played out
            ("children", np.uint8),
            ("kind", np.uint8),
            ("is_candidate", np.bool_),  # its parent may choose it
            ("best_slot", np.uint8),
        ],
    ),
    align=True,
)
Node: TypeAlias = Any
Nodes: TypeAlias = NDArray[Any]


class MoveFilter(NamedTuple):
    """As in GNU Backgammon, only the first moves that look best with no search are searched."""

    most: int
    within: int  # how far below the best chance a searched move may lie


NO_FILTER = MoveFilter(most=0, within=0)


@inlined
def tree_arrays(capacity: int) -> tuple[Nodes, PackedPositions, NDArray[np.uint8], PackedPositions]:
    """Allocate the nodes, their positions, the slot or kind of die that led to each, and a list."""
    nodes, slots = np.empty(capacity, NODE), np.empty(capacity, np.uint8)
    return nodes, np.empty(capacity, POSITION), slots, np.empty(capacity, POSITION)


class Tree(NamedTuple):
    """The memory of a search, which later searches use again."""

    nodes: Nodes
    positions: PackedPositions
    slots: NDArray[np.uint8]
    listed: PackedPositions
    chances: Chances  # of the last level's leaves


@inlined
def new_tree(capacity: int = FIRST_CAPACITY) -> Tree:
    nodes, positions, slots, listed = tree_arrays(capacity)
    return Tree(nodes, positions, slots, listed, np.empty((capacity, CORNERS), np.int32))


@inlined
def larger(tree: Tree) -> Tree:
    return new_tree(2 * len(tree.nodes))


@quick_kernel
def play_out(
    rulebook: CompiledRules,
    nodes: Nodes,
    positions: PackedPositions,
    slots: NDArray[np.uint8],
    leaves: PackedPositions,
    starts: PackedPositions,
    level: int,
    placed: int,
) -> tuple[int, int]:
    """Add `starts` from node `level` on, and all that their moves lead to. Count the nodes and leaves."""
    rules, batch, size = local_copy(rulebook[0]), Batch(), level + len(starts)
    if size > len(nodes):
        return level, NO_ROOM
    for start in range(len(starts)):
        positions[level + start] = starts[start]
    sorted_out = level
    while sorted_out < size:
        first, moving = sorted_out, 0
        while sorted_out < size and moving < WIDTH:
            leaves[moving] = positions[sorted_out]  # until the end, `leaves` serves as scratch space
            moving += _sort_out(rules, nodes[sorted_out], positions[sorted_out], placed)
            sorted_out += 1
        if size + moving * rules.slots > len(nodes):
            return level, NO_ROOM
        if moving:
            unpack_batch(rules, leaves[:moving], 0, batch)
            write_successors(rules, batch, moving, positions, slots, size, leaves[:WIDTH])
            size = _link_children(nodes[first:sorted_out], batch, size)
    count = 0
    for index in range(level, size):
        leaves[count] = positions[index]
        count += nodes[index].kind == _TO_THROW
    return size, count


@inlined
def _sort_out(rules: Rulebook, node: Node, position: Any, placed: int) -> bool:
    """Set a node's kind, and return whether it has moves."""
    moving = bool(is_moving(position["flags"]))
    node.kind, node.is_candidate = _TO_THROW - moving, True
    if is_won(position["flags"], rules.teams, placed):
        node.kind, moving = _WON, False
        write_shares_won(rules, position, placed, node.chances)
    return moving


@inlined
def _link_children(parents: Nodes, batch: Batch, first_child: int) -> int:
    """Link each parent that is to move, one in each lane, to its children. Return the next free node."""
    lane = 0
    for index in range(len(parents)):
        node, moving = parents[index], bool(parents[index].kind == _TO_MOVE)
        children = batch.move_count[lane % WIDTH] * moving
        node.first_child, node.children = first_child, children
        first_child, lane = first_child + children, lane + moving
    return first_child


@quick_kernel
def choose_and_throw(
    rulebook: CompiledRules,
    nodes: Nodes,
    positions: PackedPositions,
    slots: NDArray[np.uint8],
    throwers: PackedPositions,
    chances: Chances,
    level: int,
    starts: int,
    size: int,
    most: int,
    within: int,
) -> int:
    """Write the positions after every throw that follows the best moves, from `size` on, and count them."""
    rules, count = rulebook[0], 0
    throws = THROW_COUNTS[rules.dice]
    _choose_moves(nodes, positions, slots, chances, level, size)
    for start in range(level, level + starts):
        first, stop = start, start + 1
        if most:
            first = int(nodes[start].first_child)
            stop = first + _filter_moves(nodes, start, flag(positions[start]["flags"], TURN), most, within)
        for line in range(first, stop):
            end = nodes[line].end
            if nodes[line].is_candidate and nodes[end].kind == _TO_THROW:
                nodes[end].kind, nodes[end].first_child = _THROWN, size + count * throws
                throwers[count], count = positions[end], count + 1
    if size + count * throws > len(nodes):
        return NO_ROOM
    write_every_throw(rules, throwers[:count], positions[size : size + count * throws], slots[size:])
    return int(count * throws)


@inlined
def _filter_moves(nodes: Nodes, parent: int, decider: int, most: int, within: int) -> int:
    """Leave only the best moves as candidates. Return how many children to visit: 0 for a clear choice."""
    first, children = int(nodes[parent].first_child), int(nodes[parent].children)
    floor, candidates = _chance(nodes, parent, decider) - within, 0
    for child in range(first, first + children):
        chance, better = _chance(nodes, child, decider), 0
        for other in range(first, first + children):
            better += _chance(nodes, other, decider) + (other > child) > chance
        nodes[child].is_candidate = (better < most) & (chance >= floor)
        candidates += nodes[child].is_candidate
    return children if candidates > 1 else 0


@quick_kernel
def conclude(
    rulebook: CompiledRules,
    nodes: Nodes,
    positions: PackedPositions,
    slots: NDArray[np.uint8],
    chances: Chances,
    level: int,
    size: int,
    roots: int,
) -> None:
    """Pass the chances up. The first `roots` nodes then choose again, by what the search has found."""
    _choose_moves(nodes, positions, slots, chances, level, size)
    for index in range(level - 1, -1, -1):
        if nodes[index].kind == _THROWN:
            _average_throws(rulebook[0], nodes, nodes[index], slots)
    for root in range(roots):
        _choose_move(nodes, positions, slots, root)


@inlined
def _choose_moves(
    nodes: Nodes,
    positions: PackedPositions,
    slots: NDArray[np.uint8],
    chances: Chances,
    level: int,
    size: int,
) -> None:
    """Give the last level's leaves their chances, and choose the moves in that level."""
    leaf = len(chances)
    for index in range(size - 1, level - 1, -1):
        node = nodes[index]
        node.end = index
        if node.kind == _TO_MOVE:
            _choose_move(nodes, positions, slots, index)
        elif node.kind == _TO_THROW:
            leaf -= 1
            for corner in range(CORNERS):
                node.chances[corner] = chances[leaf, corner]


@inlined
def _choose_move(nodes: Nodes, positions: PackedPositions, slots: NDArray[np.uint8], parent: int) -> None:
    """Choose the candidate with the highest chance for the decider. Of equals, the last is taken."""
    node, decider = nodes[parent], flag(positions[parent]["flags"], TURN)
    best = 0  # a chance in the high bits, and the child in the low ones
    for child in range(node.first_child, node.first_child + node.children):
        ranked = (_chance(nodes, child, decider) << 32 | child) * nodes[child].is_candidate
        best = ranked if ranked > best else best
    chosen = np.uint64(best & _CHILD_BITS)
    node.end, node.best_slot = nodes[chosen].end, slots[chosen]


@inlined
def _chance(nodes: Nodes, index: int, corner: int) -> int:
    return np.int64(nodes[nodes[index].end].chances[corner])  # type: ignore[return-value]


@inlined
def _average_throws(rules: Rulebook, nodes: Nodes, node: Node, kinds: NDArray[np.uint8]) -> None:
    kind = int(kinds[node.first_child]) if rules.dice_vary else USUAL
    first = second = third = fourth = all_ways = np.int64(0)
    for throw in range(THROW_COUNTS[rules.dice]):
        ways, chances = ways_of(rules, kind, throw), nodes[nodes[node.first_child + throw].end].chances
        first, second = first + ways * chances[0], second + ways * chances[1]
        third, fourth = third + ways * chances[2], fourth + ways * chances[3]
        all_ways += ways
    node.chances[0], node.chances[1] = first // all_ways, second // all_ways
    node.chances[2], node.chances[3] = third // all_ways, fourth // all_ways


@quick_kernel
def write_ends(nodes: Nodes, positions: PackedPositions, ends: PackedPositions, chances: Chances) -> None:
    for root in range(len(ends)):
        ends[root] = positions[nodes[root].end]
        for corner in range(CORNERS):
            chances[root, corner] = _chance(nodes, root, corner)
