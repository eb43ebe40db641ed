"""What one thread does for a search: it grows the tree of one game, or judges one leaf of any tree."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import NETWORK, write_chances
from ludosim.agents.search.races import finisher_count
from ludosim.agents.search.tree import NO_ROOM, NODE, choose_and_throw, conclude, play_out
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.records import one_row
from ludosim.engine.vector.threads import add_atomically
from ludosim.gpu.kernel import Chances, Count, Games, Numbers, Positions
from ludosim.loop.games import PLAYING, WAITING
from ludosim.rules.board import CORNERS

ANY_RACE = -1  # in place of the count of seats that have finished

# How far each tree has grown. A tree that has outgrown its share of the nodes has NO_ROOM for its leaves.
_TREE = np.dtype((np.record, [(name, np.int64) for name in ("level", "starts", "size", "leaves")]))


class Forest(NamedTuple):
    """Room for many trees. Each tree has an equal share of the rows of all arrays but the first two."""

    trees: Annotated[NDArray[Any], np.empty(0, _TREE)]
    leaves: Numbers  # the rows of `listed` that are to be judged
    nodes: Annotated[NDArray[Any], np.empty(0, NODE)]
    positions: Positions
    slots: Annotated[NDArray[np.uint8], np.empty(0, np.uint8)]
    listed: Positions
    chances: Chances  # of the positions in `listed`


def list_waiting(
    thread: int, rulebook: CompiledRules, games: Games, queue: Numbers, count: Count, entry: int, placed: int
) -> None:
    game = games[thread]
    if game.status == WAITING and game.asked == entry:  # noqa: SIM102 (most games are not read further)
        if placed == ANY_RACE or finisher_count(game.position["flags"]) == placed:
            queue[add_atomically(count, 0, 1)] = thread


def plant(
    thread: int,
    rulebook: CompiledRules,
    forest: Forest,
    share: int,
    leaf_count: Count,
    games: Games,
    queue: Numbers,
    placed: int,
) -> None:
    forest.positions[thread * share] = games[queue[thread]].position
    forest.trees[thread].size = 0
    _add_level(thread, rulebook, forest, share, leaf_count, 1, placed)


def deepen(
    thread: int,
    rulebook: CompiledRules,
    forest: Forest,
    share: int,
    leaf_count: Count,
    most: int,
    within: int,
    placed: int,
) -> None:
    """A tree with no line left to follow gets an empty level, which changes nothing."""
    tree = forest.trees[thread]
    if tree.leaves == NO_ROOM:
        return
    nodes, positions, slots, listed, chances = _share_of(forest, thread, share)
    chances = chances[: tree.leaves]
    thrown = choose_and_throw(
        rulebook, nodes, positions, slots, listed, chances, tree.level, tree.starts, tree.size, most, within
    )
    if thrown == NO_ROOM:
        tree.leaves = NO_ROOM
    else:
        _add_level(thread, rulebook, forest, share, leaf_count, thrown, placed)


@inlined
def _add_level(
    thread: int,
    rulebook: CompiledRules,
    forest: Forest,
    share: int,
    leaf_count: Count,
    starts: int,
    placed: int,
) -> None:
    """Add a level, whose `starts` first positions already lie after the tree's last node."""
    tree = forest.trees[thread]
    nodes, positions, slots, listed, _ = _share_of(forest, thread, share)
    level = tree.size
    size, leaves = play_out(
        rulebook, nodes, positions, slots, listed, positions[level : level + starts], level, placed
    )
    tree.level, tree.starts, tree.size, tree.leaves = level, starts, size, leaves
    if leaves > 0:
        first = add_atomically(leaf_count, 0, leaves)
        for leaf in range(leaves):
            forest.leaves[first + leaf] = thread * share + leaf


def judge(
    thread: int,
    rulebook: CompiledRules,
    forest: Forest,
    network: Annotated[NDArray[Any], np.empty(0, NETWORK)],
) -> None:
    """Neighbouring threads get siblings, which read mostly the same weights."""
    row = forest.leaves[thread]
    write_chances(rulebook, network, one_row(forest.listed, row), one_row(forest.chances, row))


def answer(
    thread: int,
    rulebook: CompiledRules,
    forest: Forest,
    share: int,
    games: Games,
    queue: Numbers,
    choose_again: int,
    values: Chances,
) -> None:
    """A game whose tree had no room goes on waiting. `values` is empty, or gets each game's chances."""
    tree, game = forest.trees[thread], games[queue[thread]]
    if tree.leaves == NO_ROOM:
        return
    nodes, positions, slots, _, chances = _share_of(forest, thread, share)
    conclude(rulebook, nodes, positions, slots, chances[: tree.leaves], tree.level, tree.size, choose_again)
    game.answer, game.status = nodes[0].best_slot, PLAYING
    if len(values):
        for corner in range(CORNERS):
            values[queue[thread], corner] = nodes[nodes[0].end].chances[corner]


@inlined
def _share_of(forest: Forest, thread: int, share: int) -> tuple[Any, Any, Any, Any, Any]:
    own = slice(thread * share, (thread + 1) * share)
    return (
        forest.nodes[own],
        forest.positions[own],
        forest.slots[own],
        forest.listed[own],
        forest.chances[own],
    )
