"""A whole game, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass

from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.rules.rules import Rules

Step = tuple[int, ...] | Move


@dataclass(frozen=True)
class Record:
    rules: Rules
    first: int
    steps: tuple[Step, ...]  # the faces of each throw, and each move, lone ones too
    places: tuple[int, ...]  # by seat; in an unfinished game, 0 for those not earned
    agents: tuple[str, ...]  # the label in each seat

    def states(self) -> Iterator[State]:
        """The starting position, then the one after each step."""
        state = State.start(self.rules, self.first)
        yield state
        for step in self.steps:
            state = state.play(step) if isinstance(step, Move) else state.roll(*step)
            yield state
