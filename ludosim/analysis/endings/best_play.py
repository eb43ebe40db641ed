"""Where the lines from a position lead, if each seat makes the moves that they show to be best.

Extra throws can make a line endless, so the search also bounds what it has cut off.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.analysis.endings.lines import (
    CUT,
    KNOWN,
    THROWS,
    Judge,
    Lines,
    Node,
    lines_from,
    positions_of_kinds,
)
from ludosim.engine.packed import TURN, PackedPositions, flag
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.throws import ways_of
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.rules.board import CORNERS

_CLEAR_GAIN = 0.005  # in lines that were cut, a smaller gain may be no more than the evaluator's error
_JUDGED = 1 << KNOWN | 1 << CUT | 1 << THROWS  # the kinds of node whose estimates the evaluator gives

Floats = NDArray[np.float64]


class BestPlay(NamedTuple):
    known: Floats  # by corner: the wins in the lines that were followed to their end
    cut: PackedPositions  # where the other lines stop; each awaits a throw
    cut_chances: Floats  # the chance of reaching each position in `cut`
    doubt: float  # the most that the lines which were cut, chosen or not, could change a chance


@inlined
def best_play(rulebook: CompiledRules, judge: Judge, root: PackedPositions, budget: int) -> BestPlay:
    """Search from an array of one position, within a budget of throws and moves."""
    lines = lines_from(rulebook, judge, root, budget)
    judged = positions_of_kinds(lines, 0, len(lines.nodes), _JUDGED)
    _pass_values_back(rulebook, lines, judge.finish_throws(judge.search, judged)[1])
    known, cut, cut_chances = np.empty(CORNERS, np.float64), judged, np.empty(len(judged), np.float64)
    count = _follow_best_moves(rulebook, lines, known, cut, cut_chances)
    return BestPlay(known, cut[:count], cut_chances[:count], lines.nodes[0].doubt)


@quick_kernel
def _pass_values_back(rulebook: CompiledRules, lines: Lines, estimates: Chances) -> None:
    row = len(estimates)
    for index in range(len(lines.nodes) - 1, -1, -1):
        node = lines.nodes[index]
        node.reached = 0
        if _JUDGED >> node.kind & 1:
            row, node.doubt = row - 1, node.kind == CUT
            for corner in range(CORNERS):
                node.chances[corner] = node.estimates[corner] = estimates[row, corner]
        else:
            _choose_move(lines, node, flag(lines.positions[index]["flags"], TURN))
        if node.kind == THROWS:
            _average_throws(rulebook[0], lines, node)


@inlined
def _child(lines: Lines, node: Node, step: int) -> Node:
    return lines.nodes[lines.children[node.first_step + step]]


@inlined
def _all_ways(rules: Rulebook, node: Node) -> int:
    ways = 0
    for throw in range(node.steps):
        ways += ways_of(rules, int(node.die), throw)
    return ways


@inlined
def _average_throws(rules: Rulebook, lines: Lines, node: Node) -> None:
    all_ways = _all_ways(rules, node)
    for throw in range(node.steps):
        node.doubt += ways_of(rules, int(node.die), throw) * _child(lines, node, throw).doubt / all_ways
    for corner in range(CORNERS):
        total = 0
        for throw in range(node.steps):
            total += ways_of(rules, int(node.die), throw) * _child(lines, node, throw).chances[corner]
        node.chances[corner] = total // all_ways


@inlined
def _choose_move(lines: Lines, node: Node, decider: int) -> None:
    """A seat makes the evaluator's move, unless search beats it. Of equals, the last is taken.

    A seat that cannot win may still decide who does, so noise must not choose its move.
    """
    favourite, most_doubt, at_best = 0, 0.0, 0.0
    for move in range(node.steps):
        child = _child(lines, node, move)
        if child.estimates[decider] >= _child(lines, node, favourite).estimates[decider]:
            favourite = move
        most_doubt = max(most_doubt, child.doubt)
        at_best = max(at_best, min(child.chances[decider] / CERTAIN + child.doubt, 1.0))
    unclear_gain, highest = int(min(most_doubt, _CLEAR_GAIN) * CERTAIN), -1
    for move in range(node.steps):
        child = _child(lines, node, move)
        merit = child.chances[decider] + unclear_gain * (move == favourite)
        rank = merit * (CERTAIN + 1) + child.estimates[decider]
        if rank >= highest:
            highest, node.chosen = rank, lines.children[node.first_step + move]
    chosen = lines.nodes[node.chosen]
    for corner in range(CORNERS):
        node.chances[corner] = chosen.chances[corner]
        node.estimates[corner] = _child(lines, node, favourite).estimates[corner]
    # Either the chosen move is misjudged, or another is better than it looks.
    node.doubt = max(chosen.doubt, at_best - chosen.chances[decider] / CERTAIN)


@quick_kernel
def _follow_best_moves(
    rulebook: CompiledRules, lines: Lines, known: Floats, cut: PackedPositions, cut_chances: Floats
) -> int:
    """Write the fields of a `BestPlay`, and count the lines that were cut."""
    count, lines.nodes[0].reached = np.int64(0), 1
    for corner in range(CORNERS):
        known[corner] = 0
    for index in range(len(lines.nodes)):
        node = lines.nodes[index]
        if not node.reached:
            continue
        if node.kind == KNOWN:
            for corner in range(CORNERS):
                known[corner] += node.reached * node.chances[corner] / CERTAIN
        elif node.kind == CUT:
            cut[count], cut_chances[count], count = lines.positions[index], node.reached, count + 1
        elif node.kind == THROWS:
            all_ways = _all_ways(rulebook[0], node)
            for throw in range(node.steps):
                ways = ways_of(rulebook[0], int(node.die), throw)
                _child(lines, node, throw).reached += node.reached * ways / all_ways
        else:
            lines.nodes[node.chosen].reached += node.reached
    return int(count)
