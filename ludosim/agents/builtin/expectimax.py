"""The expectimax agent."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, InstanceOf

from ludosim.agents.contract import Agent, BuiltIn, Decider, Questions
from ludosim.agents.evaluator.evaluator import About, Evaluator
from ludosim.agents.first_use import MAX_LEARNING, Learnable, learn_all
from ludosim.agents.search.races import finisher_count
from ludosim.agents.search.search import Evaluates, Search
from ludosim.agents.self_play.recipe import NEWEST_VERSION, SHIPPED_RULES, Recipe, evaluator_of, recipe_for
from ludosim.agents.spec import AgentSpec
from ludosim.engine.packed import PackedPositions
from ludosim.engine.successors import Indices
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import with_known_keys
from ludosim.plumbing.models import between
from ludosim.rules.fields import Bearing
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides

# The depths go by the number of dice. Each level multiplies the work by about 6, 21 or 56.
DEFAULT_DEPTH = {1: 2, 2: 2, 3: 1}
MAX_DEPTH = {1: 7, 2: 3, 3: 2}
_LEAVES_PER_CHUNK = 16_384
_MEND = "Plain `expectimax` learns the rules that it plays, and `ludosim train` makes a file for them."


class AnyExpectimax(BuiltIn, ABC):
    """The search, on any evaluator."""

    name = "expectimax"
    version = 2

    depth: Annotated[int, between(1, MAX_DEPTH[1])] | None = Field(
        default=None,
        description="1 is the evaluator alone; each level adds a throw. 2 by default, 1 with three dice.",
    )

    @abstractmethod
    def evaluator_for(self, rules: Rules, placed: int = 0) -> Evaluates:
        """Once a seat has finished, the race for the next place is a game of fewer players."""

    @abstractmethod
    def describe_evaluator(self, rules: Rules, placed: int = 0) -> About:
        """Describe the evaluator without learning it."""

    def check_suits(self, rules: Rules) -> None:
        if self.depth_for(rules) > MAX_DEPTH[rules.dice]:
            raise InputError(f"with dice={rules.dice} the depth is at most {MAX_DEPTH[rules.dice]}; lower it")

    def basis(self, rules: Rules) -> str:
        return f"evaluator {self.describe_evaluator(rules).name}"

    def doubts(self, rules: Rules, placed: int = 0) -> tuple[str, ...]:
        """Return the warnings that a reader of the evaluator's estimates must heed."""
        about = self.describe_evaluator(rules, placed)
        fault = "does not say which rules it learned"
        if about.rules:
            fields = about.unlearned_fields(rules)
            if placed:  # the evaluator is meant to have learned a game of fewer players
                fields = [field for field in fields if field != "players"]
            if not fields:
                return ()
            fault = f"learned under rules that differ in {', '.join(fields)}"
        return (f"The evaluator {about.name} {fault}, and may misjudge these. {_MEND}",)

    def warnings(self, rules: Rules) -> tuple[str, ...]:
        """Warn only of differences in tactics, since search makes up for most of the evaluator's errors."""
        about = self.describe_evaluator(rules)
        may_be_weak = not about.rules or about.unlearned_fields(rules, Bearing.TACTICS)
        return self.doubts(rules) if may_be_weak else ()

    def depth_for(self, rules: Rules) -> int:
        return self.depth or DEFAULT_DEPTH[rules.dice]

    def searches(self, rules: Rules) -> list[Search]:
        """Return a search for each place that is played for."""
        learn_all(self.recipes(rules), jobs=None)  # together, under one progress bar
        races = range(Sides.of(rules).races)
        return [Search(rules, self.evaluator_for(rules, placed), placed) for placed in races]

    def decider(self, rules: Rules, seed: int) -> Decider:
        return SearchDecider(self.searches(rules), self.depth_for(rules))

    def warm_up(self, rules: Rules) -> None:
        self.searches(rules)[0].warm_up()

    def chunk_games(self, rules: Rules) -> int:
        branches = {1: 6, 2: 60, 3: 600}[rules.dice]
        return max(_LEAVES_PER_CHUNK // (rules.dice**3 * 2 * branches ** (self.depth_for(rules) - 1)), 8)


class Expectimax2(AnyExpectimax):
    """Searches the coming throws, and judges positions by a network that has learned the rules."""

    learning: Annotated[int, between(0, MAX_LEARNING)] = Field(
        default=1,
        description="Where no network is shipped for the rules, it learns so many times as long as usual.",
    )

    def evaluator_for(self, rules: Rules, placed: int = 0) -> Evaluator:
        return evaluator_of(self._recipe(rules, placed))

    def describe_evaluator(self, rules: Rules, placed: int = 0) -> About:
        recipe = self._recipe(rules, placed)
        return About(recipe.name, rules if self.learning else SHIPPED_RULES[recipe.start])

    def recipes(self, rules: Rules) -> list[Recipe]:
        return [self._recipe(rules, placed) for placed in range(Sides.of(rules).races)]

    def _recipe(self, rules: Rules, placed: int) -> Recipe:
        return recipe_for(rules, placed, self.learning, self.version)

    def unlearned(self) -> Self:
        return self.replace(learning=0)


class Expectimax(Expectimax2):
    """Searches the coming throws, and judges positions by a network that has learned the rules."""

    version = NEWEST_VERSION


class TrainedExpectimax(AnyExpectimax):
    """Expectimax on an evaluator from `ludosim train`."""

    evaluator: InstanceOf[Evaluator] = Field(exclude=True)
    path: Path = Field(default=Path(), exclude=True)

    @classmethod
    def of(cls, evaluator: Evaluator, path: Path, options: str) -> Self:
        settings = with_known_keys("option", AgentSpec(path, options).settings(), AnyExpectimax.model_fields)
        return cls(evaluator=evaluator, path=path.absolute(), **settings)

    def check_suits(self, rules: Rules) -> None:
        super().check_suits(rules)
        self.evaluator.check_suits(rules)

    def evaluator_for(self, rules: Rules, placed: int = 0) -> Evaluator:
        return self._built_in().evaluator_for(rules, placed) if placed else self.evaluator

    def describe_evaluator(self, rules: Rules, placed: int = 0) -> About:
        return self._built_in().describe_evaluator(rules, placed) if placed else self.evaluator.about

    def recipes(self, rules: Rules) -> Sequence[Learnable[Any]]:
        return self._built_in().recipes(rules)[1:]

    def unlearned(self) -> Agent:
        return self._built_in().unlearned()

    def _built_in(self) -> Expectimax2:
        """Return the agent that plays for the lower places. Its version is fixed, so a file's play is too."""
        return Expectimax2(depth=self.depth, epsilon=self.epsilon)

    def identity(self, rules: Rules) -> str:
        return f"{self._built_in().spec()} ({self.basis(rules)})"

    def spec(self) -> AgentSpec:
        return AgentSpec(self.path, super().spec().options)

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return {self.path.name: self.evaluator.sha256}


class SearchDecider(Decider):
    def __init__(self, searches: list[Search], depth: int) -> None:
        self.searches, self.depth = searches, depth

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        positions = questions.positions
        if len(self.searches) == 1:
            return self.searches[0].best_slots(positions, self.depth)
        if len(positions) == 1:  # beside a Python bot, whose games go one after another
            placed: int = finisher_count(positions["flags"].item())
            return self.searches[placed].best_slots(positions, self.depth)
        slots = np.empty(len(positions), np.uint8)
        for search, rows in by_race(self.searches, positions):
            slots[rows] = search.best_slots(positions.take(rows), self.depth)
        return slots


def by_race(searches: list[Search], positions: PackedPositions) -> Iterator[tuple[Search, Indices]]:
    """Yield each search with the rows of the positions in which its place is the next to be decided."""
    races = finisher_count(positions["flags"]) if len(searches) > 1 else np.zeros(len(positions), np.int64)
    for placed, search in enumerate(searches):
        if len(rows := np.flatnonzero(races == placed)):
            yield search, rows
