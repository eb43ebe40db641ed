"""The agent that plays by a list of habits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, InstanceOf, model_validator

from ludosim.agents.builtin.expectimax import Expectimax, Expectimax2, by_race
from ludosim.agents.builtin.habit_choice import write_choices, write_own_chances, write_weighted_sums
from ludosim.agents.builtin.habit_files import NOT, Habit, habits_in
from ludosim.agents.builtin.heuristic import Heuristic, Heuristic1
from ludosim.agents.contract import BuiltIn, Decider, Place, Questions, Workers
from ludosim.agents.evaluator.network import Chances
from ludosim.agents.first_use import Learnable
from ludosim.agents.plugins.source import Source
from ludosim.agents.spec import AgentSpec
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.positions import after_moves
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.move_arrays import Moves, narrowed, records_of
from ludosim.features.move_list import MoveList, list_moves
from ludosim.loop.policy import Policy
from ludosim.plumbing.errors import located
from ludosim.plumbing.inputs import one_of, split_list
from ludosim.plumbing.models import choice
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules


def _read_file(given: object) -> object:
    if not isinstance(given, str | Path):
        return given
    with located(given):
        habits_in(source := Source.read(Path(given).expanduser()))
    return source


def _names(given: object) -> object:
    return split_list(given.replace("+", " ")) if isinstance(given, str) else given


class Habits2(BuiltIn):
    """Follows a list of habits in order. A player then chooses among the moves that are left."""

    name = "habits"
    version = 2
    strong_player: ClassVar[Expectimax2] = Expectimax2()
    heuristic: ClassVar[Heuristic1] = Heuristic1()

    follow: Annotated[tuple[str, ...], BeforeValidator(_names)] = Field(
        default=(), description=f"Habits, joined by +. {NOT}NAME is the opposite of one."
    )
    player: Annotated[str, choice("random", "heuristic", "expectimax")] = Field(
        default="random", description="random, heuristic or expectimax, which plays at depth 1."
    )
    file: Annotated[InstanceOf[Source] | None, BeforeValidator(_read_file)] = Field(
        default=None, description="A Python file with habits of your own."
    )

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        self.habits()
        return self

    def habits(self) -> list[tuple[Habit, bool]]:
        """Return each habit of `follow`, with whether it is followed or shunned."""
        known = {**habits_in(None), **habits_in(self.file)}
        both = {name: (habit, True) for name, habit in known.items()}
        both |= {NOT + name: (habit, False) for name, habit in known.items()}
        return [both.get(name) or both[one_of("habit", name, both)] for name in self.follow]

    @property
    def is_plug_in(self) -> bool:  # type: ignore[override]
        return self.file is not None

    @property
    def workers(self) -> Workers:  # type: ignore[override]
        return Workers.PROCESSES if self.file else Workers.THREADS

    @property
    def place(self) -> Place:  # type: ignore[override]
        return Place.WORKER if self.file else Place.ANY

    def options(self) -> dict[str, Any]:
        given = {"follow": "+".join(self.follow), "player": self.player, "epsilon": self.epsilon}
        return {name: value for name, value in given.items() if value}

    def spec(self) -> AgentSpec:
        return super().spec().with_option("file", self.file.path) if self.file else super().spec()

    def identity(self, rules: Rules) -> str:
        spec = super().spec().with_option("file", self.file.path.name) if self.file else super().spec()
        return str(spec) if self.player == "random" else f"{spec} ({self._player().basis(rules)})"

    def _player(self) -> BuiltIn:
        return self.strong_player if self.player == "expectimax" else self.heuristic

    def warnings(self, rules: Rules) -> tuple[str, ...]:
        return self.strong_player.warnings(rules) if self.player == "expectimax" else ()

    def recipes(self, rules: Rules) -> Sequence[Learnable[Any]]:
        return [] if self.player == "random" else self._player().recipes(rules)

    def unlearned(self) -> "Habits2":
        return _UnlearnedHabits(**dict(self))

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return {self.file.path.name: self.file.digest} if self.file else {}

    def policy(self, rules: Rules) -> Policy:
        return self.flawless_policy(rules)  # the decider draws random moves, which keep to the habits

    def decider(self, rules: Rules, seed: int) -> Decider:
        return _HabitsDecider(self, rules, seed)

    def warm_up(self, rules: Rules) -> None:
        list_moves(compiled_rules(rules), np.empty(0, POSITION))
        if self.player == "expectimax":
            self.strong_player.warm_up(rules)

    def chunk_games(self, rules: Rules) -> int:
        """Threads need the larger chunks, or they would spend their time waiting for the GIL."""
        return (8192 if self.file else 16_384) // rules.dice**3


class Habits(Habits2):
    """Follows a list of habits in order. A player then chooses among the moves that are left."""

    version = 3
    strong_player = Expectimax()
    heuristic = Heuristic()


class _UnlearnedHabits(Habits2):
    strong_player = Expectimax(learning=0)


class _HabitsDecider(Decider):
    """Decides with few calls from Python, because each call holds the GIL for a while."""

    def __init__(self, agent: Habits2, rules: Rules, seed: int) -> None:
        self._habits, self._rules, self._seed = agent.habits(), rules, seed
        self._rulebook = compiled_rules(rules)
        self._epsilon = float(1 if agent.player == "random" else agent.epsilon)
        policy = agent.heuristic.policy(rules) if agent.player == "heuristic" else Policy()
        self._weights = np.array(policy.weights_in_units(), np.int32)
        self._searches = agent.strong_player.searches(rules) if agent.player == "expectimax" else []

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        positions = np.ascontiguousarray(questions.positions)
        moves = Moves(self._rules, positions, list_moves(self._rulebook, positions))
        for habit, is_followed in self._habits:
            moves = narrowed(moves, habit.follows(moves), is_followed)
        listed = records_of(moves)
        scores, slots = np.empty(len(listed), np.int64), np.empty(len(positions), np.uint8)
        if self._searches:
            write_own_chances(listed, positions, self._chances_after(listed, positions), scores)
        else:
            write_weighted_sums(listed, self._weights, scores)
        words = np.frombuffer(positions, np.int64)
        write_choices(listed, scores, words, questions.games, self._seed, self._epsilon, slots)
        return slots

    def _chances_after(self, moves: MoveList, positions: PackedPositions) -> Chances:
        before = positions.take(moves["decision"])
        reached = after_moves(self._rulebook, before, moves["slot"].copy()).positions
        if len(self._searches) == 1:
            return self._searches[0].values(reached, 0)
        chances = np.empty((len(moves), CORNERS), np.int32)
        for search, rows in by_race(self._searches, before):
            chances[rows] = search.values(reached.take(rows), 0)
        return chances
