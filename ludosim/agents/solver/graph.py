"""A game as a graph, drawn by the engine's own move generator, and value iteration on it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import joblib
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.space import Numbers, Space
from ludosim.engine.packed import OVER, TURN, Positions, flag
from ludosim.engine.positions import after_moves
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.engine.throws import after_every_throw
from ludosim.engine.vector.compiling import kernel
from ludosim.progress import OnProgress
from ludosim.rules.rules import FACES, Rules

WIN = 1 << 30  # a chance of 1. Integers make the table the same on every CPU
_TOLERANCE = 4  # sweeps end once no value changes by more than this: 4e-9
_MOST_ROUNDING = 64
_BLOCK_NODES = 8192
_FACES = len(FACES)

Chooser = Callable[[Positions], NDArray[np.uint8]]  # a slot for each position
Values = NDArray[np.int32]  # the chance of whoever is to throw, by node


class Block(NamedTuple):
    """Some nodes, with where each face can lead once the throw is played out."""

    nodes: NDArray[np.int32]
    counts: NDArray[np.uint8]  # of edges, by node and face
    edges: NDArray[np.int32]  # twice the node reached, plus 1 if the turn has passed


def solve_graph(
    rules: Rules, players: Sequence[Chooser | None], jobs: int, on_progress: OnProgress
) -> Values:
    """The values by player and position. `[None]` is best play by both; two choosers play each other."""
    space = Space(rules)
    blocks = list(_blocks(rules, space, players, jobs, on_progress))
    values = np.full(len(players) * space.size + 1, WIN // 2, np.int32)
    values[-1] = WIN  # the node for a game that the mover has just won
    changes = [WIN]
    while not _has_settled(changes):
        changes.append(max(_sweep(*block, values) for block in blocks))
        digits, words = np.log10(WIN / max(changes[-1], _TOLERANCE)), f"{changes[-1] / WIN:.0e}"
        on_progress(digits, np.log10(WIN / _TOLERANCE), f"Iterating: values still change by {words}")
    return values[:-1].reshape(len(players), space.size)


def _has_settled(changes: Sequence[int]) -> bool:
    """Rounding can keep the last bits swinging, so it also ends once a small change has stopped falling."""
    stalled = changes[-1] <= _MOST_ROUNDING and min(changes) == min(changes[: len(changes) * 3 // 4 + 1])
    return changes[-1] <= _TOLERANCE or stalled


def _blocks(
    rules: Rules, space: Space, players: Sequence[Chooser | None], jobs: int, on_progress: OnProgress
) -> Iterator[Block]:
    order = space.from_the_end()
    starts = range(0, space.size, _BLOCK_NODES)
    tasks = (
        joblib.delayed(_block)(rules, space, order[start : start + _BLOCK_NODES], players, player)
        for start in starts
        for player in range(len(players))
    )
    for done, block in enumerate(joblib.Parallel(jobs, backend="threading", return_as="generator")(tasks), 1):
        on_progress(done, len(starts) * len(players), "Generating moves")
        yield block


def _block(
    rules: Rules, space: Space, numbers: NDArray[np.int32], players: Sequence[Chooser | None], player: int
) -> Block:
    positions = space.positions(numbers.astype(np.int64))
    throws, reached = _play_out_throws(rules, positions, players[player])
    passed = flag(reached["flags"], TURN) != flag(positions["flags"], TURN)[throws // _FACES]
    nodes = space.numbers(reached) + space.size * ((player + passed) % len(players))
    nodes[flag(reached["flags"], OVER) == 1] = space.size * len(players)
    edges = (2 * nodes + passed)[np.argsort(throws, kind="stable")].astype(np.int32)
    return Block(numbers + space.size * player, np.bincount(throws).astype(np.uint8), edges)


def _play_out_throws(
    rules: Rules, positions: Positions, chooser: Chooser | None
) -> tuple[Numbers, Positions]:
    """The positions that await the next throw, each with the index of the position and face behind it."""
    rulebook, level = compiled_rules(rules), after_every_throw(rules, positions)
    throws, found = np.arange(len(level)), []
    while True:
        moving = has_moves(level)
        done, rows = np.flatnonzero(~moving), np.flatnonzero(moving)
        found.append((throws[done], level.take(done)))
        if not len(rows):
            return np.concatenate([each for each, _ in found]), np.concatenate([each for _, each in found])
        level, throws = level.take(rows), throws[rows]
        if chooser:
            level = after_moves(rulebook, level, chooser(level)).positions
        else:
            moves = successors(rulebook, level)
            level, throws = moves.positions, throws[moves.parents]


@kernel
def _sweep(
    nodes: NDArray[np.int32], counts: NDArray[np.uint8], edges: NDArray[np.int32], values: Values
) -> int:
    """Update each node in place from the best edge of each face. Returns the largest change."""
    edge = largest_change = 0
    for index in range(len(nodes)):
        total = _FACES // 2  # to round
        for face in range(_FACES):
            best = 0
            for _ in range(counts[_FACES * index + face]):
                value = values[np.uint32(edges[edge] >> 1)]
                best = max(best, WIN - value if edges[edge] & 1 else value)
                edge += 1
            total += best
        largest_change = max(largest_change, abs(total // _FACES - values[nodes[index]]))
        values[nodes[index]] = total // _FACES
    return largest_change
