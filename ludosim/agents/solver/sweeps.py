"""Value iteration on a graph.

The values are the chances of whoever is to throw, by node, and then again the chances of the rival. An edge
is a place among them: the node that it reaches, in the second half if the turn has passed.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.vector.compiling import inlined, quick_kernel, unrolled
from ludosim.engine.vector.prefetching import prefetch
from ludosim.rules.rules import FACES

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


def block_of(nodes: Edges, counts: NDArray[np.int64], edges: Edges, half: int) -> Block:
    """From the number of edges by node and face, and the edges in that order."""
    widths = np.empty(len(nodes), np.int8)
    padded = np.empty(len(counts) * counts.max(), np.uint32)
    used = _lay_out(nodes, counts, edges, half, min(counts.max(), 2), widths, padded)
    return Block(nodes, widths, padded[:used].copy())


@quick_kernel
def _lay_out(
    nodes: Edges,
    counts: NDArray[np.int64],
    edges: Edges,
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
        is_alike = index > 0 and abs(widths[index - 1]) == width
        if is_alike and _can_share(padded, low_faces, start, _LOW_FACES * width, nodes[index - 1], half):
            for place in range(width):
                padded[start + place] = padded[used - width + place]
            widths[index], used = -width, start + width
        else:
            widths[index], low_faces = width, start
    return used


@inlined
def _can_share(edges: Edges, earlier: int, own: int, count: int, changed: int, half: int) -> bool:
    """The edges must be the same, and must not reach the node that was updated in between."""
    differences = 0
    for place in range(count):
        edge = edges[own + place]
        differences += (edge != edges[earlier + place]) | (edge == changed) | (edge == changed + half)
    return differences == 0


@quick_kernel
def sweep(nodes: Edges, widths: NDArray[np.int8], edges: Edges, values: NDArray[np.int32]) -> int:
    """Update each node in place from the best edge of each face. Returns the largest change."""
    edge = low_faces = largest_change = 0
    for index in range(len(widths)):
        width: Any = abs(np.int64(widths[index]))
        node = nodes[index]
        if index + _NODES_AHEAD < len(widths):
            prefetch(values, nodes[index + _NODES_AHEAD])
        if widths[index] > 0:
            if edge + 2 * _EDGES_AHEAD < len(edges):
                _prefetch_edges(edges, edge + _EDGES_AHEAD, values)
            low_faces = _sum_of_low_faces(edges, edge, width, values)
            edge += _LOW_FACES * width
        total = np.uint64(low_faces + _best(edges, edge, width, values) + _FACES // 2)  # to round
        value, edge = np.int64(total // np.uint64(_FACES)), edge + width
        largest_change = max(largest_change, abs(value - values[node]))
        values[node], values[np.uint64(node + len(values) // 2)] = value, WIN - value
    return largest_change


@unrolled
def _prefetch_edges(edges: Edges, first: int, values: NDArray[np.int32]) -> None:
    for edge in range(_EDGES_AT_ONCE):
        prefetch(values, edges[np.uint64(first + edge)])


@unrolled
def _sum_of_low_faces(edges: Edges, first: int, width: int, values: NDArray[np.int32]) -> int:
    total = 0
    for face in range(_LOW_FACES):
        total += _best(edges, first + face * width, width, values)
    return total


@inlined
def _best(edges: Edges, first: int, width: int, values: NDArray[np.int32]) -> int:
    """Most faces leave two moves at most, so the loop seldom runs."""
    best: int = max(values[edges[np.uint64(first)]], values[edges[np.uint64(first + width - 1)]])
    for edge in range(first + 1, first + width - 1):
        best = max(best, values[edges[edge]])
    return np.int64(best)  # type: ignore[return-value]
