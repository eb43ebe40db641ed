"""The expectimax agent."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, InstanceOf

from ludosim.agents.base import BuiltIn, Decider, Questions
from ludosim.agents.evaluator.evaluator import Evaluator, nearest_shipped
from ludosim.agents.policy import Policy
from ludosim.agents.search import Search, finisher_counts
from ludosim.errors import InputError
from ludosim.inputs import between
from ludosim.rules.rules import Rules

# By the number of dice. Each level multiplies the work by about 6, 21 or 56.
DEFAULT_DEPTH = {1: 2, 2: 2, 3: 1}
MAX_DEPTH = {1: 7, 2: 3, 3: 2}
_LEAVES_PER_CHUNK = 8192


def _read_evaluator(given: object) -> object:
    return Evaluator.read(Path(given)) if isinstance(given, str | Path) else given


class Expectimax(BuiltIn):
    """Searches the coming throws, and judges positions by a network that learned from self-play."""

    name = "expectimax"

    depth: Annotated[int, between(1, MAX_DEPTH[1])] | None = Field(
        None,
        description="1 is the evaluator alone; each level adds a throw. 2 by default, 1 with three dice.",
    )
    evaluator: Annotated[InstanceOf[Evaluator] | None, BeforeValidator(_read_evaluator)] = Field(
        None, description="A file from `ludosim train`; by default the nearest shipped one."
    )

    def options(self) -> dict[str, Any]:
        given = {"depth": self.depth, "epsilon": self.epsilon}
        return {name: value for name, value in given.items() if value}

    def check_suits(self, rules: Rules) -> None:
        if self.depth_for(rules) > MAX_DEPTH[rules.dice]:
            raise InputError(f"with dice={rules.dice} the depth is at most {MAX_DEPTH[rules.dice]}; lower it")
        if self.evaluator:
            self.evaluator.check_suits(rules)

    def evaluator_for(self, rules: Rules, placed: int = 0) -> Evaluator:
        """Once a seat has finished, the race for the next place is a game of fewer players."""
        if self.evaluator and not placed:
            return self.evaluator
        return nearest_shipped(rules, rules.players - placed)

    def identity(self, rules: Rules) -> str:
        return f"{super().identity(rules)} (evaluator {self.evaluator_for(rules).name})"

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return {f"{self.evaluator.name}.npz": self.evaluator.sha256} if self.evaluator else {}

    def flawless_policy(self, rules: Rules) -> Policy:
        return Policy(asks=True)

    def depth_for(self, rules: Rules) -> int:
        return self.depth or DEFAULT_DEPTH[rules.dice]

    def decider(self, rules: Rules, seed: int, label: str) -> Decider:
        races = range(rules.players - 1 if rules.play_on and not rules.teams else 1)
        searches = [Search(rules, self.evaluator_for(rules, placed), placed) for placed in races]
        return SearchDecider(searches, self.depth_for(rules))

    def warm_up(self, rules: Rules) -> None:
        Search(rules, self.evaluator_for(rules)).warm_up()

    def chunk_games(self, rules: Rules) -> int:
        branches = {1: 6, 2: 60, 3: 600}[rules.dice]
        return max(_LEAVES_PER_CHUNK // (rules.dice**3 * 2 * branches ** (self.depth_for(rules) - 1)), 8)


class SearchDecider(Decider):
    def __init__(self, searches: list[Search], depth: int) -> None:
        self._searches, self._depth = searches, depth

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        positions = questions.positions
        if len(self._searches) == 1:
            return self._searches[0].best_slots(positions, self._depth)
        slots, placed = np.empty(len(positions), np.uint8), finisher_counts(positions)
        for count, search in enumerate(self._searches):
            if len(rows := np.flatnonzero(placed == count)):
                slots[rows] = search.best_slots(positions.take(rows), self._depth)
        return slots
