"""A game as a graph, drawn by the engine's own move generator, and its values."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

import joblib
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.space import Numbers, Space
from ludosim.agents.solver.sweeps import WIN, Block, block_of, sweep
from ludosim.engine.packed import OVER, TURN, PackedPositions, flag
from ludosim.engine.positions import after_moves
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.engine.throws import after_every_throw
from ludosim.plumbing.progress import OnProgress
from ludosim.rules.rules import FACES, Rules

_TOLERANCE = 4  # sweeps end once no value changes by more than this: 4e-9
_MOST_ROUNDING = 64
_BLOCK_NODES = 8192
_FACES = len(FACES)

Chooser = Callable[[PackedPositions], NDArray[np.uint8]]  # a slot for each position
Values = NDArray[np.int32]  # the chance of whoever is to throw, by node


def solve_graph(
    rules: Rules, players: Sequence[Chooser | None], jobs: int, on_progress: OnProgress
) -> Values:
    """The values by player and position. `[None]` is best play by both; two choosers play each other."""
    space = Space(rules)
    order = space.from_the_end()
    nodes = space.places_in_memory(order)
    blocks = list(
        _blocks(partial(_block, rules, space, order, nodes, players), space, len(players), jobs, on_progress)
    )
    values = np.full((2, len(players) * space.size + 1), WIN // 2, np.int32)
    values[:, -1] = WIN, 0  # the node for a game that the mover has just won
    changes = [WIN]
    while not _has_settled(changes):
        changes.append(max(sweep(*block, values.ravel()) for block in blocks))
        digits, words = np.log10(WIN / max(changes[-1], _TOLERANCE)), f"{changes[-1] / WIN:.0e}"
        on_progress(digits, np.log10(WIN / _TOLERANCE), f"Iterating: values still change by {words}")
    del blocks  # they take most of the memory
    return values[0, :-1].reshape(len(players), space.size).take(nodes, axis=1)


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
    numbers, half = order[start : start + _BLOCK_NODES].astype(np.int64), len(players) * space.size + 1
    positions = space.positions(numbers)
    turns, found = flag(positions["flags"], TURN).astype(np.uint8).repeat(_FACES), []
    for throws, reached in play_out_throws(rules, positions, players[player]):
        flags = reached["flags"].astype(np.uint8)  # the turn and the end of the game are in the low byte
        passed = flag(flags, TURN) != turns.take(throws)
        targets = nodes.take(space.numbers(reached))
        if len(players) > 1:
            targets += space.size * (player ^ passed)
        targets[flag(flags, OVER) == 1] = half - 1
        found.append((throws, targets.astype(np.uint32) + np.uint32(half) * passed))
    throws, edges = map(np.concatenate, zip(*found, strict=True))
    own_nodes = (nodes.take(numbers) + space.size * player).astype(np.uint32)
    return block_of(own_nodes, np.bincount(throws), edges.take(np.argsort(throws, kind="stable")), half)


def play_out_throws(
    rules: Rules, positions: PackedPositions, chooser: Chooser | None
) -> Iterator[tuple[Numbers, PackedPositions]]:
    """The positions that await the next throw, each with the index of the position and face behind it."""
    rulebook, level = compiled_rules(rules), after_every_throw(rules, positions)
    throws = np.arange(len(level))
    while (moving := has_moves(level)).any():
        done = np.flatnonzero(~moving)
        yield throws.take(done), level.take(done)
        if chooser:
            level, throws = level.compress(moving), throws.compress(moving)
            level = after_moves(rulebook, level, chooser(level)).positions
        else:
            moves = successors(rulebook, level)
            level, throws = moves.positions, throws.take(moves.parents)
    yield throws, level
