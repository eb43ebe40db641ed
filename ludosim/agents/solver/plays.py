"""Playing throws out with the engine's own move generator, up to the positions that await the next throw."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.packed import PackedPositions
from ludosim.engine.positions import after_moves
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.engine.throws import Numbers, after_every_throw
from ludosim.rules.rules import Rules

Chooser = Callable[[PackedPositions], NDArray[np.uint8]]  # a slot for each position


def play_out_throws(
    rules: Rules, positions: PackedPositions, chooser: Chooser | None
) -> Iterator[tuple[Numbers, PackedPositions]]:
    """Yield the positions that await the next throw, with the index of the position and throw before each.

    The first yield has those that take no move, the next those that take one, and so on.
    """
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
