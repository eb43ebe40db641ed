"""Playing the lines that a search has cut off on to the end of their race."""

from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.search.search import Search
from ludosim.analysis.endings.lines import Floats, IsKnown
from ludosim.engine.packed import PackedPositions
from ludosim.engine.positions import after_throws
from ludosim.engine.rulebook import compiled_rules
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import FACES, MAX_DICE, Rules

MOST_PLAYOUTS = 6**5


def played_out(
    rules: Rules, search: Search, is_known: IsKnown, starts: PackedPositions, chances: Floats, playouts: int
) -> Floats:
    """The wins by corner, of starts that await a throw and have these chances of being reached.

    Each start gets its share of the playouts, in which every seat plays as `expectimax:depth=1` does.
    """
    running = chances.cumsum()
    evenly_spaced = (np.arange(playouts) + 0.5) * running[-1] / playouts
    positions, live = starts.take(np.searchsorted(running, evenly_spaced)), np.arange(playouts)
    wins, throws = np.zeros(CORNERS, np.int64), count()
    while len(live):
        faces = _faces(rules.dice, next(throws)).take(live, axis=0)
        thrown = after_throws(compiled_rules(rules), positions, faces).positions
        positions, values = search.finish_throws(thrown)
        has_ended = is_known(positions)
        wins += values[has_ended].sum(axis=0)
        positions, live = positions.compress(~has_ended), live[~has_ended]
    return wins / (CERTAIN * playouts) * float(running[-1])


@lru_cache(maxsize=256)
def _faces(dice: int, throw: int) -> NDArray[np.uint8]:
    """By playout and die. They are always the same, so that moves are compared on the same dice.

    Each six playouts in a row see every face, which takes out some of the luck.
    """
    in_order = np.tile(np.array(FACES, np.uint8), (dice, MOST_PLAYOUTS // len(FACES), 1))
    faces = np.zeros((MOST_PLAYOUTS, MAX_DICE), np.uint8)
    faces[:, :dice] = np.random.default_rng(throw).permuted(in_order, axis=2).reshape(dice, -1).T
    return faces
