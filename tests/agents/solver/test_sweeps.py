"""The packed graph, against value iteration written plainly."""

import numpy as np
import pytest

from ludosim.agents.solver.graph import WIN, block_of, sweep

NODES = 300


def random_graph(rng, most_edges):
    """By node and face. Many nodes repeat the low faces of the one before, and some of those lead to it."""
    graph = []
    for node in range(NODES):
        faces = [rng.integers(2 * NODES, size=rng.integers(most_edges) + 1) for _ in range(6)]
        if rng.random() < 0.3:
            faces[0][0] = node + NODES * rng.integers(2)
        graph.append([*graph[-1][:5], faces[5]] if graph and rng.random() < 0.6 else faces)
    return graph


@pytest.mark.parametrize("most_edges", [1, 2, 5])
@pytest.mark.parametrize("weights", [None, [3, 1, 4, 1, 5, 2]])
def test_a_sweep_updates_each_node_in_turn_from_its_best_edges(most_edges, weights):
    rng = np.random.default_rng(most_edges)
    graph, own = random_graph(rng, most_edges), rng.integers(WIN, size=NODES)
    faces = [edges for node in graph for edges in node]
    counts, edges = np.array(list(map(len, faces))), np.concatenate(faces).astype(np.uint32)
    block = block_of(np.arange(NODES, dtype=np.uint32), counts, edges, np.zeros(NODES, np.uint8), NODES)
    assert (block.widths < 0).any()

    expected = np.concatenate([own, WIN - own])
    values = expected.astype(np.int32)
    for node, by_face in enumerate(graph):
        ways = np.array(weights or [1] * 6)
        expected[node] = (ways @ [expected[edges].max() for edges in by_face] + ways.sum() // 2) // ways.sum()
        expected[NODES + node] = WIN - expected[node]
    assert sweep(*block, weights and np.array([weights]), values) == abs(expected[:NODES] - own).max()
    assert values.tolist() == expected.tolist()
