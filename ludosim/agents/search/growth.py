"""How a search grows its tree, level by level.

The same lines run compiled for a network, and as Python for an evaluator that is Python itself.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba import types
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CompiledNetwork, write_chances
from ludosim.agents.search.tree import (
    NO_ROOM,
    MoveFilter,
    Tree,
    choose_and_throw,
    conclude,
    new_tree,
    play_out,
)
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.engine.vector.subroutine import address_of, array_at, caller

MOST_ROOTS = 4096  # in one tree, so that it stays in the CPU's cache

_call, _call_for_count = caller(types.none), caller(types.int64)
_call_for_counts = caller(types.UniTuple(types.int64, 2))


class Plan(NamedTuple):
    """The settings of one search. Compiled code gets a record, with addresses for evaluator and kernels."""

    placed: int
    throws: int
    most: int  # `most` and `within` are those of a `MoveFilter`
    within: int
    evaluator: Any
    write_chances: Any
    play_out: Any = play_out
    choose_and_throw: Any = choose_and_throw
    conclude: Any = conclude


PLAN = np.dtype((np.record, [(name, np.int64) for name in Plan._fields]))
Plans: TypeAlias = NDArray[Any]


def compiled_plan(
    rulebook: CompiledRules, network: CompiledNetwork, placed: int, throws: int, move_filter: MoveFilter
) -> Plans:
    """Compile or load the kernels, and return an array of one plan. It is valid while the network lives."""
    nodes, positions, slots, listed, chances = new_tree(0)
    tree = rulebook, nodes, positions, slots
    plan = Plan(
        placed,
        throws,
        *move_filter,
        evaluator=network.ctypes.data,
        write_chances=address_of(write_chances, rulebook, network, listed, chances),
        play_out=address_of(play_out, *tree, listed, positions, 0, 0),
        choose_and_throw=throws and address_of(choose_and_throw, *tree, listed, chances, 0, 0, 0, 0, 0),
        conclude=address_of(conclude, *tree, chances, 0, 0, 0),
    )
    return np.array([plan], PLAN)


@quick_kernel
def grow_compiled(
    rulebook: CompiledRules, plans: Plans, tree: Tree, roots: PackedPositions
) -> tuple[int, int]:
    return grow(rulebook, plans[0], tree, roots)


@inlined
def grow(rulebook: CompiledRules, plan: Plan, tree: Tree, roots: PackedPositions) -> tuple[int, int]:
    """Search as many of the first roots as fit. Return their count, or NO_ROOM, and the count of nodes."""
    count = len(roots)
    while True:
        size = _grow_all(rulebook, plan, tree, roots[:count])
        if size != NO_ROOM:
            return count, size
        if count == 1:
            return NO_ROOM, 0
        count = (count + 1) // 2


@inlined
def _grow_all(rulebook: CompiledRules, plan: Plan, tree: Tree, roots: PackedPositions) -> int:
    """Grow the tree and count its nodes. Below the roots, each seat plays the move that looks best."""
    nodes, positions, slots, listed, _ = tree
    arrays, starts, level = (rulebook, nodes, positions, slots), roots, 0
    for throw in range(plan.throws + 1):
        size, leaves = _call_for_counts(plan.play_out, *arrays, listed, starts, level, plan.placed)
        if leaves == NO_ROOM:
            return NO_ROOM
        chances = tree.chances[:leaves]
        _call(plan.write_chances, rulebook, array_at(plan.evaluator), listed[:leaves], chances)
        if throw == plan.throws:
            break
        most = plan.most if throw == 0 else 0
        thrown = _call_for_count(
            plan.choose_and_throw, *arrays, listed, chances, level, len(starts), size, most, plan.within
        )
        if thrown == NO_ROOM:
            return NO_ROOM
        if not thrown:
            break
        starts, level = positions[size : size + thrown], size
    choosing_again = len(roots) if plan.throws and plan.most else 0
    _call(plan.conclude, *arrays, chances, level, size, choosing_again)
    return int(size)
