"""Monte Carlo tree search, on ludosim's public names alone. See docs/tasks/search-in-batches.md.

ludosim match agents/mcts.py mixed --set players=2 --games 100
"""

import math

import numpy as np

from ludosim import Positions


class Node:
    """A position, with the sum of each seat's share of wins over its visits."""

    def __init__(self, state):
        self.state, self.visits, self.shares = state, 0, np.zeros(state.rules.players)
        self.children = {}  # by move, or by throw

    def worth(self, seat):
        return self.shares[seat] / self.visits


class TreeSearch:
    """Each round walks down the tree to some new positions, and plays them all out in one call."""

    def __init__(self, rounds=4, walks=16, playouts=32, policy="mixed", exploration=0.1):
        self.rounds, self.walks, self.playouts = rounds, walks, playouts
        self.policy, self.exploration = policy, exploration

    def choose(self, state, rng):
        root = Node(state)
        for _ in range(self.rounds):
            paths = [self.walk(root, rng) for _ in range(self.walks)]
            leaves = Positions.of([path[-1].state for path in paths])
            shares = np.nan_to_num(leaves.playouts(self.playouts, self.policy, rng))
            for path, share in zip(paths, shares, strict=True):
                for node in path:
                    node.shares += share
        return max(root.children, key=lambda move: root.children[move].worth(state.turn))

    def walk(self, node, rng):
        """Visits count at once, so the walks of a round take a pending one for a loss, and spread out."""
        path = [node]
        while not node.state.over and (len(path) == 1 or node.visits):
            node = self.after_move(node) if node.state.moves else self.after_throw(node, rng)
            path.append(node)
        for node in path:
            node.visits += 1
        return path

    def after_move(self, node):
        """A move that has not been tried, or else the one with the highest upper confidence bound."""
        for move in node.state.moves:
            if move not in node.children:
                return node.children.setdefault(move, Node(node.state.play(move)))
        reach = self.exploration * math.sqrt(math.log(node.visits))
        return max(
            node.children.values(), key=lambda child: child.worth(node.state.turn) + reach / child.visits**0.5
        )

    def after_throw(self, node, rng):
        drawn = rng.choice([1, 2, 3, 4, 5, 6], node.state.rules.dice, p=node.state.face_chances)
        faces = tuple(sorted(drawn.tolist()))
        if faces not in node.children:
            node.children[faces] = Node(node.state.roll(*faces))
        return node.children[faces]
