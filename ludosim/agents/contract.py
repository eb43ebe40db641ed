"""What the arena needs from an agent."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ludosim.agents.first_use import Learnable
from ludosim.agents.spec import AgentSpec
from ludosim.engine.packed import PackedPositions
from ludosim.game.move import Step
from ludosim.game.state import State
from ludosim.loop.policy import Policy
from ludosim.plumbing.errors import AgentError
from ludosim.plumbing.models import Model, real_between
from ludosim.rules.rules import Rules, spelled

VECTOR_CHUNK = 32_768


class Workers(IntEnum):
    """How an agent's chunks can run side by side. A line-up needs the highest of its agents'."""

    THREADS = 0  # compiled code, which releases the GIL
    THREADS_OF_A_WORKER = 1  # the same from a file, which one worker compiles for all its threads
    PROCESSES = 2
    ONE_PROCESS = 3  # not at all, since a model is large and may use all the cores itself


class Place(IntEnum):
    """The process in which an agent's code belongs. A line-up plays in the highest of its agents'."""

    ANY = 0
    WORKER = 1  # a user's file, which must not be able to end, hang or disturb the caller's process
    CALLER = 2  # an object, whose state the caller may read, or a file that the caller's own code asks


class Questions(NamedTuple):
    """Decisions that games wait for. Each position has two or more legal moves."""

    positions: PackedPositions
    games: NDArray[np.int64]  # their numbers in the match


class Fault(AgentError):
    """What a plug-in did wrong, such as "chose None". The arena adds who, where and how to see it again."""


class Decider(ABC):
    """Answers the decisions that the compiled loop cannot make. One serves a single chunk of games."""

    # If the decider may remember a game, games are played one after another, each after `begin`.
    follows_games: ClassVar[bool] = False
    is_outside: ClassVar[bool] = False  # its plug-in has a process of its own

    timeouts = 0  # decisions that came too late for `turn_seconds`
    busy_with: int | None = None  # the index of the current question, if it knows: for reporting a fault

    # A decider that follows games may have these, and may set them as late as in `begin`.
    observe: Callable[[State, Step], object] | None = None  # each throw and move, with the state before it
    game_over: Callable[[State], object] | None = None  # the last state, of an unfinished game too

    def begin(self, game: int) -> None:  # noqa: B027 (most have nothing to do)
        """A new game starts."""

    @abstractmethod
    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        """A legal slot for each question."""

    def close(self) -> None:  # noqa: B027 (most have nothing to do)
        """The chunk is over, whether played or failed."""


class Agent:
    """Each member has a default. Most agents give only a `policy`, or else a `decider`."""

    is_plug_in: ClassVar[bool] = False  # the user's code, whose play may change between runs
    workers: ClassVar[Workers] = Workers.THREADS
    place: ClassVar[Place] = Place.ANY
    remembers: ClassVar[bool] = False  # it may remember a game, so games that overlap each need a copy

    def identity(self, rules: Rules) -> str:
        """What exactly plays under these rules, for manifests. It does not depend on a file's folder."""
        spec, basis = self.spec(), self.basis(rules)
        name = spec.text_as(Path(spec.name).name) if spec else type(self).__name__
        return f"{name} ({basis})" if basis else name

    def basis(self, rules: Rules) -> str | None:
        """The shipped file that it picks for these rules, in words."""
        return None

    def warnings(self, rules: Rules) -> tuple[str, ...]:
        """Why it may be weaker under these rules than its name suggests."""
        return ()

    def check_suits(self, rules: Rules) -> None:
        """Raise InputError if it cannot play under these rules."""

    def spec(self) -> AgentSpec | None:
        """The entry that loads it again; None for an object."""
        return None

    def spelling(self) -> str | None:
        """Its entry as text that loads it from any folder."""
        return str(spec) if (spec := self.spec()) else None

    def policy(self, rules: Rules) -> Policy:
        """How it plays in the compiled loop. A policy that does not ask needs no decider."""
        return Policy(asks=True)

    def asks(self, rules: Rules) -> bool:
        """Whether it decides outside the compiled loop. It learns nothing to find that out."""
        return self.unlearned().policy(rules).asks

    def decider(self, rules: Rules, seed: int) -> Decider | None:
        """Who answers, if the policy asks."""
        return None

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        """The SHA-256 of each plug-in or weights file that it plays by, by the file's name."""
        return {}

    def option_files(self) -> dict[Path, str]:
        """The SHA-256 of each file that a plug-in's options name, by its absolute path."""
        return {}

    def recipes(self, rules: Rules) -> Sequence[Learnable[Any]]:
        """The recipes of what it learns. `warm_up` learns any that were not learned beforehand."""
        return []

    def unlearned(self) -> "Agent":
        """An agent that plays as fast, and needs no learning."""
        return self

    def warm_up(self, rules: Rules) -> None:
        """Compile and load what the decider needs, so that it is not timed as play."""

    def chunk_games(self, rules: Rules) -> int:
        """A number of games that is worth a task and takes under a second or so. Results ignore it."""
        return VECTOR_CHUNK


class BuiltIn(Model, Agent):
    """An agent known by name. Its fields are its options. Better play needs a new version."""

    name: ClassVar[str]
    version: ClassVar[int] = 1

    epsilon: Annotated[float, real_between(0, 1)] = Field(
        default=0, description="The chance of a random move instead."
    )

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        return cls(**options)

    def options(self) -> dict[str, Any]:
        """The options that differ from the defaults."""
        return self.model_dump(exclude_defaults=True)

    def spec(self) -> AgentSpec:
        options = (f"{name}={spelled(value)}" for name, value in self.options().items())
        return AgentSpec(self.name, version=str(self.version)).with_arguments(options)

    def policy(self, rules: Rules) -> Policy:
        return replace(self.flawless_policy(rules), epsilon=self.epsilon)

    def flawless_policy(self, rules: Rules) -> Policy:
        """The policy, leaving `epsilon` aside."""
        return super().policy(rules)
