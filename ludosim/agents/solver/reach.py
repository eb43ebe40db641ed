"""The positions that can follow from some others, and the limits on how many are listed."""

import math
from collections.abc import Iterator
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.graph import play_out_throws
from ludosim.agents.solver.numbering import Numbering, Numbers
from ludosim.engine.batch import PIECES
from ludosim.engine.packed import FINISHED, TURNS_LEFT, PackedPosition, PackedPositions, flag
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.rules.board import BOARDS, CORNERS
from ludosim.rules.rules import Rules

MOST_POSITIONS = {1: 100_000, 2: 50_000, 3: 50_000}  # that await a throw, by the number of dice
_MOST_PLAYS = 15_000_000  # ways to play a throw, in all; three dice have thousands
_FEW_TURNS = 10
_MOST_ARRANGEMENTS, _MOST_IF_FEW_ARISE = 200_000, 5_000_000
_AT_ONCE = {1: 8192, 2: 512, 3: 32}

# Some ways to play a throw: for each, the index of the position and throw, where it ends, and that number.
Plays = tuple[Numbers, PackedPositions, Numbers]


class Reach:
    """The positions that await a throw. They are numbered as found, so most moves lead to a later one."""

    def __init__(self, rules: Rules, most_positions: int) -> None:
        self._rules, self.numbering = rules, Numbering(rules, most_positions)
        self._explored = self._plays = 0

    @property
    def is_complete(self) -> bool:
        return self._explored == self.numbering.size and not self.numbering.has_overflowed

    @property
    def is_within_limits(self) -> bool:
        return self._plays <= _MOST_PLAYS and not self.numbering.has_overflowed

    def explore(self, roots: PackedPositions) -> Iterator[list[Plays]]:
        """Add what follows from these settled positions, and yield the plays of each block of new ones."""
        self.numbering.add(_before_throws(self._rules, roots))
        for block in self._unexplored_blocks():
            if not self.is_within_limits:
                return
            played = play_out_throws(self._rules, block, None)
            plays = [(throws, reached, self.numbering.add(reached)) for throws, reached in played]
            self._explored += len(block)
            self._plays += sum(len(throws) for throws, *_ in plays)
            yield plays

    def _unexplored_blocks(self) -> Iterator[PackedPositions]:
        """Yield blocks of unexplored positions, including those that are added meanwhile."""
        size = _AT_ONCE[self._rules.dice]
        while len(unexplored := self.numbering.positions[self._explored :]):
            for first in range(0, len(unexplored), size):
                yield unexplored[first : first + size]


def _before_throws(rules: Rules, positions: PackedPositions) -> PackedPositions:
    """Return all the positions that playing out the present throws can lead to."""
    if not (moving := has_moves(positions)).any():
        return positions
    after_a_move = successors(compiled_rules(rules), positions[moving]).positions
    return np.concatenate([positions[~moving], _before_throws(rules, after_a_move)])


def looks_small(rules: Rules, position: PackedPosition) -> bool:
    """Guess whether few positions can follow. Waiting for an exact throw lets most arrangements arise."""
    flags = int(position["flags"])
    if 0 < flag(flags, TURNS_LEFT) <= _FEW_TURNS:
        return True
    can_wait = rules.finish != "any" and rules.turn_limit == "off"
    few_arise = not can_wait or rules.home_square == "goal" or rules.captor_goes_home or rules.must_capture
    return _arrangements(rules, position["pieces"], racing_colours(flags)) <= (
        _MOST_IF_FEW_ARISE if few_arise else _MOST_ARRANGEMENTS
    )


def racing_colours(flags: int) -> list[int]:
    return [colour for colour in range(CORNERS) if not flag(flags, FINISHED, colour)]


def _arrangements(rules: Rules, pieces: NDArray[np.uint8], colours: list[int]) -> int:
    """Count the ways in which these colours could stand, if pieces only went forward."""
    home = BOARDS[rules.board].home

    def of_a_colour(colour: int) -> int:
        by_foremost = [1] + [0] * home
        for progress in np.minimum(pieces[PIECES * colour : PIECES * (colour + 1)], home).tolist():
            by_foremost = [0] * progress + list(accumulate(by_foremost))[progress:]
        return sum(by_foremost)

    return math.prod(map(of_a_colour, colours))
