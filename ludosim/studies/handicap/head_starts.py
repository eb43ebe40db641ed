"""The head starts that a handicap may give, each to every seat of one player."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from ludosim.game.landmarks import landmark_words
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.report.wording import counted, listed
from ludosim.rules.board import START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, pieces_needed


class HeadStart(NamedTuple):
    home: int = 0  # pieces
    out: int = 0  # pieces on the start square, beyond those that the rules put there
    square: int = 0  # of one further piece, if any

    @property
    def complexity(self) -> int:
        """A square is harder to remember than a count of pieces."""
        return bool(self.home) + bool(self.out) + 2 * bool(self.square)

    def pieces(self, rules: Rules) -> list[int]:
        """Those that it places come from the yard first."""
        homes = list(Geometry.of(rules).homes)[::-1] * rules.pieces  # a goal is filled from its end
        placed = homes[: self.home] + ([self.square] if self.square else [])
        return [*placed, *[START] * (rules.start_out + self.out), *[YARD] * rules.pieces][: rules.pieces]

    def state(self, rules: Rules, seats: Collection[int]) -> State:
        """The first of those seats throws first."""
        pieces = [(self if seat in seats else HeadStart()).pieces(rules) for seat in range(rules.players)]
        unlocked = [seat in seats and self._opens_the_lane(rules) for seat in range(rules.players)]
        return State.of(
            rules, pieces, turn=min(seats), unlocked=unlocked if rules.capture_to_unlock else None
        )

    def _opens_the_lane(self, rules: Rules) -> bool:
        return rules.capture_to_unlock and (self.home > 0 or self.square > Geometry.of(rules).turn_off)

    def words(self, rules: Rules) -> str:
        parts = [f"{counted(self.home, 'piece')} home"] if self.home else []
        if self.out:
            parts.append(f"{counted(self.pieces(rules).count(START), 'piece')} on the start square")
        if self.square:
            parts.append(f"a piece on {landmark_words(rules, self.square)}")
        if self._opens_the_lane(rules):
            parts.append("the lane open")
        return listed([*parts, "the first throw"])


def head_starts(rules: Rules, seats: Collection[int]) -> Iterator[tuple[HeadStart, State]]:
    """All that the rules allow, the simplest first."""
    geometry, homes = Geometry.of(rules), range(pieces_needed(rules))
    squares = [place for place in range(START + 1, geometry.home_cell) if place not in geometry.homes]
    every = [HeadStart(home, out) for home, out in product(homes, range(rules.pieces + 1))]
    every += [HeadStart(home, square=square) for home, square in product(homes, squares)]
    seen: set[State] = set()
    for each in sorted(every, key=lambda each: each.complexity):
        with suppress(InputError):
            if (state := each.state(rules, seats)) not in seen and not state.over:
                seen.add(state)
                yield each, state
