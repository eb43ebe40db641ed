"""A game as a graph, drawn by the engine's own move generator, and its values."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

import joblib
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.space import Numbers, Space
from ludosim.agents.solver.sweeps import WIN, Block, block_of, sweep
from ludosim.engine.packed import OVER, POSITION, RAW_POSITION, TURN, Positions, flag
from ludosim.engine.positions import after_moves
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.engine.throws import after_every_throw
from ludosim.progress import OnProgress
from ludosim.rules.rules import FACES, Rules

_TOLERANCE = 4  # sweeps end once no value changes by more than this: 4e-9
_MOST_ROUNDING = 64
_BLOCK_NODES = 8192
_FACES = len(FACES)

Chooser = Callable[[Positions], NDArray[np.uint8]]  # a slot for each position
Values = NDArray[np.int32]  # the chance of whoever is to throw, by node


def solve_graph(
    rules: Rules, players: Sequence[Chooser | None], jobs: int, on_progress: OnProgress
) -> Values:
    """The values by player and position. `[None]` is best play by both; two choosers play each other."""
    space = Space(rules)
    order = space.from_the_end()
    nodes = np.empty_like(order)  # by a position's number
    nodes[order] = np.arange(space.size, dtype=np.int32)
    blocks = list(
        _blocks(partial(_block, rules, space, order, nodes, players), space, len(players), jobs, on_progress)
    )
    values = np.full((len(players) * space.size + 1, 2), WIN // 2, np.int32)
    values[-1] = WIN, 0  # the node for a game that the mover has just won
    changes = [WIN]
    while not _has_settled(changes):
        changes.append(max(sweep(*block, values.ravel()) for block in blocks))
        digits, words = np.log10(WIN / max(changes[-1], _TOLERANCE)), f"{changes[-1] / WIN:.0e}"
        on_progress(digits, np.log10(WIN / _TOLERANCE), f"Iterating: values still change by {words}")
    del blocks  # they take most of the memory
    return values[:-1, 0].reshape(len(players), space.size).take(nodes, axis=1)


def _has_settled(changes: Sequence[int]) -> bool:
    """Rounding can keep the last bits swinging, so it also ends once a small change has stopped falling."""
    stalled = changes[-1] <= _MOST_ROUNDING and min(changes) == min(changes[: len(changes) * 3 // 4 + 1])
    return changes[-1] <= _TOLERANCE or stalled


def _blocks(
    make: Callable[[int, int], Block], space: Space, players: int, jobs: int, on_progress: OnProgress
) -> Iterator[Block]:
    places = list(product(range(0, space.size, _BLOCK_NODES), range(players)))
    tasks = (joblib.delayed(make)(*place) for place in places)
    for done, block in enumerate(joblib.Parallel(jobs, backend="threading", return_as="generator")(tasks), 1):
        on_progress(done, len(places), "Generating moves")
        yield block


def _block(
    rules: Rules,
    space: Space,
    order: NDArray[np.int32],
    nodes: NDArray[np.int32],
    players: Sequence[Chooser | None],
    start: int,
    player: int,
) -> Block:
    positions = space.positions(order[start : start + _BLOCK_NODES].astype(np.int64))
    throws, reached = _play_out_throws(rules, positions, players[player])
    flags, turns = reached["flags"].copy(), positions["flags"].repeat(_FACES)
    passed = flag(flags ^ turns.take(throws), TURN) != 0
    targets = nodes.take(space.numbers(reached)) + space.size * (player ^ passed if len(players) > 1 else 0)
    targets[flag(flags, OVER) == 1] = space.size * len(players)
    edges = (2 * targets + passed).take(np.argsort(throws, kind="stable")).astype(np.uint32)
    return block_of(start + space.size * player, np.bincount(throws), edges)


def _play_out_throws(
    rules: Rules, positions: Positions, chooser: Chooser | None
) -> tuple[Numbers, Positions]:
    """The positions that await the next throw, each with the index of the position and face behind it."""
    rulebook, level = compiled_rules(rules), after_every_throw(rules, positions)
    throws, found = np.arange(len(level)), []
    while True:
        moving = has_moves(level)
        done, rows = np.flatnonzero(~moving), np.flatnonzero(moving)
        found.append((throws.take(done), level.take(done)))
        if not len(rows):
            reached = np.concatenate([each.view(RAW_POSITION) for _, each in found]).view(POSITION)
            return np.concatenate([each for each, _ in found]), reached
        level, throws = level.take(rows), throws.take(rows)
        if chooser:
            level = after_moves(rulebook, level, chooser(level)).positions
        else:
            moves = successors(rulebook, level)
            level, throws = moves.positions, throws.take(moves.parents)
