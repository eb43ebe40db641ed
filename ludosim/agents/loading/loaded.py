"""Agents that are made by running a user's code: a Python file's, or an installed package's."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ludosim.agents.contract import Agent, Decider, Place, Workers
from ludosim.agents.loading.objects import build
from ludosim.agents.loading.siblings import Siblings, holds_edited_modules
from ludosim.agents.option_files import OptionFiles
from ludosim.agents.plugins.user_code import loading
from ludosim.agents.plugins.worker_pool import Kept, WorkerDied, end_workers_if, in_a_worker
from ludosim.agents.spec import AgentSpec
from ludosim.loop.policy import Policy
from ludosim.plumbing.errors import AgentError
from ludosim.rules.rules import Rules

R = TypeVar("R")

ENTRY_POINT_GROUP = "ludosim.agents"


class _Made(NamedTuple):
    agent: Agent
    siblings: Siblings | None  # of a file
    folder: str | None  # if its code changed to another folder as it loaded, it plays there


class Loaded(Agent, ABC):
    """A recipe, from which each process that plays the agent makes it once. Other processes ask a worker."""

    is_plug_in = True

    def __init__(self, spec: AgentSpec, folder: Path, place: Place, own_file: Path | None = None) -> None:
        self._spec, self._option_files = spec, OptionFiles.of(spec, folder, own_file)
        self.place = place  # type: ignore[misc]
        self._suited: dict[Rules, tuple[Policy, int]] = {}  # its policy, and the games in its chunks
        self._made = Kept(self._make_safely)
        try:
            end_workers_if(holds_edited_modules)
            self.workers, self.remembers, self._hashes = self.ask(Loaded._description)  # type: ignore[misc]
        except WorkerDied as death:
            raise AgentError(f"{spec} was loading when {death}") from None
        if self.workers is Workers.THREADS and place is Place.WORKER:
            self.workers = Workers.THREADS_OF_A_WORKER  # type: ignore[misc]

    @abstractmethod
    def _make(self) -> tuple[Agent, Siblings | None]: ...

    def _make_safely(self) -> _Made:
        with loading(), chdir(usual := os.getcwd()):
            return _Made(*self._make(), None if os.getcwd() == usual else os.getcwd())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_suited": {}}  # a sweep has many

    def ask(self, question: Callable[..., R], *arguments: object) -> R:
        """The result of `question(self, *arguments)`, from the process in which the agent belongs."""
        if self.place is Place.WORKER:
            return in_a_worker(question, self, *arguments)
        return question(self, *arguments)

    @property
    def agent(self) -> Agent:
        """The real agent. Reading this runs the user's code in this process."""
        return self._made.get().agent

    def _description(self) -> tuple[Workers, bool, dict[str, str]]:
        agent, siblings, _ = self._made.get()
        return agent.workers, agent.remembers, siblings.hashes() if siblings else {}

    def _play_under(self, rules: Rules) -> tuple[Policy, int]:
        agent, siblings, _ = self._made.get()
        if siblings:  # not as it loads, since a bot that loads later may bring the clash
            siblings.refuse_clashes()
        agent.check_suits(rules)
        return agent.policy(rules), agent.chunk_games(rules)

    def _suiting(self, rules: Rules) -> tuple[Policy, int]:
        if rules not in self._suited:
            self._suited[rules] = self.ask(Loaded._play_under, rules)
        return self._suited[rules]

    def check_suits(self, rules: Rules) -> None:
        self._suiting(rules)

    def policy(self, rules: Rules) -> Policy:
        return self._suiting(rules)[0]

    def chunk_games(self, rules: Rules) -> int:
        return self._suiting(rules)[1]

    def decider(self, rules: Rules, seed: int) -> Decider | None:
        agent, siblings, folder = self._made.get()
        if siblings:  # this process may hold other bots than the one that was asked
            siblings.refuse_clashes()
        decider = agent.decider(rules, seed)
        if decider and folder and agent.workers is not Workers.THREADS:  # compiled code opens no files
            for name in ("begin", "decide", "observe", "game_over"):
                if method := getattr(decider, name):
                    setattr(decider, name, partial(_call_in_folder, folder, method))
        return decider

    def warm_up(self, rules: Rules) -> None:
        self.agent.warm_up(rules)

    def spec(self) -> AgentSpec:
        return self._spec

    def given_spec(self) -> AgentSpec:
        """The entry, with the paths in its options as its code gets them."""
        return self._option_files.given

    def spelling(self) -> str:
        return str(self._option_files.stored)

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return self._hashes

    def option_files(self) -> dict[Path, str]:
        return self._option_files.hashes


def _call_in_folder(folder: str, call: Callable[..., R], *arguments: object) -> R:
    with chdir(folder):
        return call(*arguments)


def installed_agents() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


class Installed(Loaded):
    def __init__(self, point: EntryPoint, options: str, folder: Path, place: Place) -> None:
        self._value = point.value
        self._package = f" ({point.dist.name} {point.dist.version})" if point.dist else ""
        super().__init__(AgentSpec(point.name, options), folder, place)

    def _make(self) -> tuple[Agent, None]:
        point = EntryPoint(str(self._spec.name), self._value, ENTRY_POINT_GROUP)
        return build(point.load(), self.given_spec()), None

    def identity(self, rules: Rules) -> str:
        return f"{self._spec}{self._package}"
