"""Figures that need no sampling. Each is the value of a small game, whose transitions are the engine's."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ludosim.agents.solver.plays import play_out_throws
from ludosim.engine.packed import PIECE_ROWS, PackedPositions
from ludosim.engine.throws import distinct_throws, throw_ways
from ludosim.game.layout import Layout, pack_layout, unpack_layout
from ludosim.rules.board import START, USUAL_ARM, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, board_of

FARTHEST = 18  # A chaser is at most so many squares behind its prey.
_TOLERANCE = 1e-13
_CAUGHT, _ESCAPED = -1.0, 0.0  # These are costs to the chaser.


class Node(NamedTuple):
    """A position in which seat 0 is to throw, and only one of its pieces matters."""

    place: int
    sixes: int = 0
    last: int = 0  # `Layout` defines this.
    misses: int = 0


def throws_to_finish(rules: Rules) -> pd.DataFrame:
    """Compute the throws, void ones too, that a lone and unhindered piece needs with best play.

    Its seat begins with no misses.
    """
    duel, geometry = _duel(rules, pieces=1), Geometry.of(rules)
    places = [place for place in range(YARD, geometry.home_cell) if place not in geometry.homes]

    def outcome(layout: Layout) -> Node | float:
        (place,) = layout.pieces[0]
        return 0.0 if place in geometry.homes else Node(place, layout.sixes, layout.last, sum(layout.misses))

    throws = _least_costs(duel, places, lambda place: ((place,), (YARD,)), outcome, cost=1)
    return pd.DataFrame({"progress": places, "throws": throws})


def capture_risk(rules: Rules) -> pd.DataFrame:
    """Compute the chance that a chaser who wants nothing else captures a lone, unsafe piece in one turn."""
    distances = range(1, FARTHEST + 1)
    table = pd.DataFrame({"distance": distances, "risk_alone": _risks(rules, distances, spares=0)})
    return table.assign(risk_with_spare=_risks(rules, distances, spares=1) if rules.pieces > 1 else np.nan)


def _risks(rules: Rules, distances: range, spares: int) -> list[float]:
    """A spare piece is past the prey, and can take any die that the chaser would rather not."""
    long_loop = {"board": "ludo", "arm": USUAL_ARM, "stars": "usual"}  # On a short one, it could get home.
    duel = _duel(rules, pieces=1 + spares).replace(**long_loop, jumps=(), captured_to="yard")
    loop, goal = board_of(duel).loop, START + FARTHEST
    # The prey stands on the goal's square, counted from the opposite corner.
    prey = (*[YARD] * spares, (goal + loop // 2) % loop)

    def outcome(layout: Layout) -> Node | float:
        if layout.pieces[1] != prey:
            return _CAUGHT
        chaser = layout.pieces[0][0]
        return _ESCAPED if layout.turn or chaser > goal else Node(chaser, layout.sixes)

    starts = [goal - distance for distance in distances]
    costs = _least_costs(duel, starts, lambda place: ((place, *[goal + 1] * spares), prey), outcome, cost=0)
    return list(map(abs, costs))


def _duel(rules: Rules, pieces: int) -> Rules:
    """Return rules with the same dice and moves for two players, with no safe squares and no turn limit."""
    table = {"players": 2, "seating": "opposite", "teams": False, "pieces_to_win": "all", "start_out": 0}
    loop = {"capture_to_unlock": False, "safe_starts": False, "safe_stars": False}
    return rules.replace(**table, **loop, pieces=pieces, turn_limit="off")


def _least_costs(
    rules: Rules,
    starts: Sequence[int],
    pieces: Callable[[int], tuple[tuple[int, ...], ...]],
    outcome: Callable[[Layout], Node | float],
    cost: int,
) -> list[float]:
    """Compute the least expected cost from each start: `cost` for each throw, plus the final outcome's."""

    @cache
    def reached(position: bytes) -> Node | float:
        flags = int(np.frombuffer(position, np.int64, 1, PIECE_ROWS)[0])
        found = outcome(unpack_layout(rules, position, flags))
        return found._replace(sixes=0) if isinstance(found, Node) and rules.three_sixes == "off" else found

    nodes: list[Node | float] = list(map(Node, starts))
    numbers = {node: number for number, node in enumerate(nodes)}
    edges: list[int] = []  # These are the nodes that each throw can lead to, by node and throw.
    firsts, positions = [], []
    for node in nodes:  # The list grows as more nodes are found.
        if isinstance(node, Node):
            layout = Layout(pieces(node.place), sixes=node.sixes, last=node.last, misses=(node.misses, 0))
            positions.append(pack_layout(rules, layout))
            for ends in _ends_of_throws(rules, positions[-1]):
                firsts.append(len(edges))
                for end in map(reached, ends):
                    if end not in numbers:
                        numbers[end] = len(nodes)
                        nodes.append(end)
                    edges.append(numbers[end])
    throwing = np.array([isinstance(node, Node) for node in nodes])
    values = np.array([0 if isinstance(node, Node) else node for node in nodes], float)
    ways = throw_ways(rules, np.concatenate(positions))
    targets, groups, change = np.array(edges), np.array(firsts), 1.0
    while change > _TOLERANCE:
        best = np.minimum.reduceat(values[targets], groups).reshape(ways.shape)
        updated = cost + (best * ways).sum(axis=1) / ways.sum(axis=1)
        change, values[throwing] = abs(updated - values[throwing]).max(), updated
    return [float(value) for value in values[: len(starts)]]


def _ends_of_throws(rules: Rules, position: PackedPositions) -> list[list[bytes]]:
    """For each distinct throw, list the positions that playing it out can leave."""
    ends: list[list[bytes]] = [[] for _ in distinct_throws(rules.dice)]
    for throws, reached in play_out_throws(rules, position, None):
        for throw, end in zip(throws, reached, strict=True):
            ends[throw].append(end.tobytes())
    return ends
