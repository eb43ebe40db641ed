"""A game as a graph that the engine's own move generator draws, and value iteration on it.

The array of values has the chance of whoever is to throw, by node, and then again the rival's chance. An edge
is an index into it: the node that the edge reaches, in the second half if the turn has passed.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import joblib
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.space import Numbers, Space
from ludosim.engine.packed import OVER, TURN, PackedPositions, flag
from ludosim.engine.positions import after_moves
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.engine.throws import after_every_throw, die_kinds, ways_by_kind
from ludosim.engine.vector.compiling import inlined, quick_kernel, unrolled
from ludosim.engine.vector.prefetching import prefetch
from ludosim.plumbing.progress import OnProgress
from ludosim.rules.rules import Rules
from ludosim.rules.values import FACES

_TOLERANCE = 4  # sweeps end once no value changes by more than this: 4e-9
_MOST_ROUNDING = 64
_BLOCK_NODES = 8192

Chooser = Callable[[PackedPositions], NDArray[np.uint8]]  # a slot for each position
Values = NDArray[np.int32]  # the chance of whoever is to throw, by node

WIN = 1 << 30  # a chance of 1. Integers make the table the same on every CPU
_FACES = len(FACES)
_LOW_FACES = _FACES - 1
_NODES_AHEAD, _EDGES_AHEAD, _EDGES_AT_ONCE = 36, 192, 16  # waiting for memory would take most of a sweep

Edges = NDArray[np.uint32]


class Block(NamedTuple):
    """Some nodes, with where each face can lead once the throw is played out.

    All faces of a node have as many edges, some repeated, because the CPU cannot foresee a loop whose length
    varies. Neighbours often differ only in the run of sixes, and then share their low faces.
    """

    nodes: Edges
    widths: NDArray[np.int8]  # edges for each face; negative if the low faces are those of the node before
    edges: Edges
    kinds: NDArray[np.uint8]  # of each node's die


def solve_graph(
    rules: Rules, players: Sequence[Chooser | None], jobs: int, on_progress: OnProgress
) -> Values:
    """Return the values by player and position. `[None]` is best play by both; two choosers meet."""
    space = Space(rules)
    order = space.from_the_end()
    nodes = space.places_in_memory(order)
    blocks = list(
        _blocks(partial(_block, rules, space, order, nodes, players), space, len(players), jobs, on_progress)
    )
    values = np.full((2, len(players) * space.size + 1), WIN // 2, np.int32)
    values[:, -1] = WIN, 0  # the node for a game that the mover has just won
    changes, ways = [WIN], ways_by_kind(rules) if compiled_rules(rules)["has_unfair_dice"].item() else None
    while not _has_settled(changes):
        changes.append(max(sweep(*block, ways, values.ravel()) for block in blocks))
        digits, words = np.log10(WIN / max(changes[-1], _TOLERANCE)), f"{changes[-1] / WIN:.0e}"
        on_progress(digits, np.log10(WIN / _TOLERANCE), f"Iterating: values still change by {words}")
    del blocks  # they take most of the memory
    return values[0, :-1].reshape(len(players), space.size).take(nodes, axis=1)


def _has_settled(changes: Sequence[int]) -> bool:
    """Rounding can keep the last bits swinging, so sweeps also end once a small change stops falling."""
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
    edges = edges.take(np.argsort(throws, kind="stable"))
    return block_of(own_nodes, np.bincount(throws), edges, die_kinds(rules, positions), half)


def play_out_throws(
    rules: Rules, positions: PackedPositions, chooser: Chooser | None
) -> Iterator[tuple[Numbers, PackedPositions]]:
    """Yield the positions that await the next throw, with the index of the position and throw before each."""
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


def block_of(
    nodes: Edges, counts: NDArray[np.int64], edges: Edges, kinds: NDArray[np.uint8], half: int
) -> Block:
    """Lay out a block, from the number of edges by node and face, and the edges in that order."""
    widths = np.empty(len(nodes), np.int8)
    padded = np.empty(len(counts) * counts.max(), np.uint32)
    used = _lay_out(nodes, counts, edges, kinds, half, min(counts.max(), 2), widths, padded)
    return Block(nodes, widths, padded[:used].copy(), kinds)


@quick_kernel
def _lay_out(
    nodes: Edges,
    counts: NDArray[np.int64],
    edges: Edges,
    kinds: NDArray[np.uint8],
    half: int,
    least: int,
    widths: NDArray[np.int8],
    padded: Edges,
) -> int:
    edge = used = low_faces = 0
    for index in range(len(widths)):
        width, start = least, used
        for face in range(_FACES):
            width = max(width, counts[_FACES * index + face])
        for face in range(_FACES):
            count = counts[_FACES * index + face]
            for place in range(width):
                padded[used + place] = edges[edge + min(place, count - 1)]
            edge, used = edge + count, used + width
        is_alike = index > 0 and abs(widths[index - 1]) == width and kinds[index - 1] == kinds[index]
        if is_alike and _can_share(padded, low_faces, start, _LOW_FACES * width, nodes[index - 1], half):
            for place in range(width):
                padded[start + place] = padded[used - width + place]
            widths[index], used = -width, start + width
        else:
            widths[index], low_faces = width, start
    return used


@inlined
def _can_share(edges: Edges, earlier: int, own: int, count: int, changed: int, half: int) -> bool:
    """Faces can be shared if their edges are the same, and miss the node that was updated in between."""
    differences = 0
    for place in range(count):
        edge = edges[own + place]
        differences += (edge != edges[earlier + place]) | (edge == changed) | (edge == changed + half)
    return differences == 0


@quick_kernel
def sweep(
    nodes: Edges,
    widths: NDArray[np.int8],
    edges: Edges,
    kinds: NDArray[np.uint8],
    ways: Numbers | None,
    values: NDArray[np.int32],
) -> int:
    """Update each node in place from the best edge of each face. Return the largest change.

    `ways` go by kind of die and face. For a fair die they are None, and numba compiles a faster kernel.
    """
    edge = low_faces = largest_change = 0
    for index in range(len(widths)):
        width: Any = abs(np.int64(widths[index]))
        node = nodes[index]
        if index + _NODES_AHEAD < len(widths):
            prefetch(values, nodes[index + _NODES_AHEAD])
        if widths[index] > 0:
            if edge + 2 * _EDGES_AHEAD < len(edges):
                _prefetch_edges(edges, edge + _EDGES_AHEAD, values)
            low_faces = _sum_of_low_faces(edges, edge, width, values, ways, kinds[index])
            edge += _LOW_FACES * width
        six = _ways(ways, kinds[index], _LOW_FACES) * _best(edges, edge, width, values)
        all_ways = _all_ways(ways, kinds[index])
        total = np.uint64(low_faces + six + all_ways // 2)  # to round
        value, edge = np.int64(total // np.uint64(all_ways)), edge + width
        largest_change = max(largest_change, abs(value - values[node]))
        values[node], values[np.uint64(node + len(values) // 2)] = value, WIN - value
    return largest_change


@unrolled
def _prefetch_edges(edges: Edges, first: int, values: NDArray[np.int32]) -> None:
    for edge in range(_EDGES_AT_ONCE):
        prefetch(values, edges[np.uint64(first + edge)])


@unrolled
def _sum_of_low_faces(
    edges: Edges, first: int, width: int, values: NDArray[np.int32], ways: Numbers | None, kind: int
) -> int:
    total = 0
    for face in range(_LOW_FACES):
        total += _ways(ways, kind, face) * _best(edges, first + face * width, width, values)
    return total


@inlined
def _ways(ways: Numbers | None, kind: int, face: int) -> int:
    return 1 if ways is None else int(ways[kind, face])


@unrolled
def _all_ways(ways: Numbers | None, kind: int) -> int:
    total = 0
    for face in range(_FACES):
        total += _ways(ways, kind, face)
    return total


@inlined
def _best(edges: Edges, first: int, width: int, values: NDArray[np.int32]) -> int:
    """Most faces leave two moves at most, so the loop seldom runs."""
    best: int = max(values[edges[np.uint64(first)]], values[edges[np.uint64(first + width - 1)]])
    for edge in range(first + 1, first + width - 1):
        best = max(best, values[edges[edge]])
    return np.int64(best)  # type: ignore[return-value]
