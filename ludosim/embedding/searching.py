"""The search inside an embedded module, where its tree comes from the heap of one call."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import Chances, CompiledNetwork, write_chances
from ludosim.agents.search.growth import Plan, grow
from ludosim.agents.search.races import is_won
from ludosim.agents.search.tree import (
    NO_ROOM,
    Tree,
    choose_and_throw,
    conclude,
    larger,
    new_tree,
    play_out,
    write_ends,
)
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.vector.compiling import inlined
from ludosim.rules.board import CORNERS

_FIRST_NODES = 2048  # enough for most searches, and small enough for a phone


class Searcher(NamedTuple):
    """`placed` and the fields after it are those of a `Plan`."""

    rulebook: CompiledRules
    network: CompiledNetwork
    placed: int
    throws: int
    most: int
    within: int


@inlined
def _grown(searcher: Searcher, tree: Tree, roots: PackedPositions) -> tuple[Tree, int]:
    """Search as many of the first roots as fit, in a larger tree if none does. Return it and their count."""
    rulebook, network, placed, throws, most, within = searcher
    plan = Plan(placed, throws, most, within, network, write_chances, play_out, choose_and_throw, conclude)
    while True:
        count, _ = grow(rulebook, plan, tree, roots)
        if count != NO_ROOM:
            return tree, count
        tree = larger(tree)


@inlined
def best_slot(searcher: Searcher, position: PackedPositions) -> int:
    tree, _ = _grown(searcher, new_tree(_FIRST_NODES * int(searcher.rulebook[0].dice) ** 3), position)
    return int(tree.nodes[0].best_slot)


@inlined
def finish_throws(searcher: Searcher, positions: PackedPositions) -> tuple[PackedPositions, Chances]:
    ends, chances = np.empty(len(positions), POSITION), np.empty((len(positions), CORNERS), np.int32)
    tree, done = new_tree(_FIRST_NODES), 0
    at_once = _FIRST_NODES // int(searcher.rulebook[0].slots) ** 2 + 1  # about as many as will fit
    while done < len(positions):
        tree, at_once = _grown(searcher, tree, positions[done : done + at_once])
        write_ends(tree.nodes, tree.positions, ends[done : done + at_once], chances[done:])
        done += at_once
    return ends, chances


@inlined
def are_won(searcher: Searcher, positions: PackedPositions) -> NDArray[Any]:
    won = np.empty(len(positions), np.bool_)
    for row in range(len(positions)):
        won[row] = is_won(positions[row]["flags"], searcher.rulebook[0].teams, searcher.placed)
    return won
