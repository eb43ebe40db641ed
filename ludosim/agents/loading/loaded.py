"""Agents that are made by running a user's code: a Python file's, or an installed package's."""

import threading
import uuid
from abc import ABC, abstractmethod
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, NamedTuple

from ludosim.agents.contract import Agent, Decider, Workers
from ludosim.agents.loading.objects import build
from ludosim.agents.option_files import OptionFiles
from ludosim.agents.plugins.user_code import loading
from ludosim.agents.plugins.working_folder import in_folder, working_folder
from ludosim.agents.spec import AgentSpec
from ludosim.loop.policy import Policy
from ludosim.rules.rules import Rules

ENTRY_POINT_GROUP = "ludosim.agents"
_LOADING = threading.RLock()  # loading a file changes sys.path and sys.modules


class _Made(NamedTuple):
    agent: Agent
    folder: str | None  # that its code changed to while it loaded, and where it then plays


class Loaded(Agent, ABC):
    """It pickles as its recipe, and each worker makes its own agent from that, once."""

    is_plug_in = True

    def __init__(self, spec: AgentSpec, folder: Path) -> None:
        self._spec, self._token = spec, uuid.uuid4()
        self._option_files = OptionFiles.of(spec, folder)
        self._made: _Made | None = self._make_safely()
        self.workers = self._made.agent.workers  # type: ignore[misc]

    @abstractmethod
    def _make(self) -> Agent: ...

    def _make_safely(self) -> _Made:
        with _LOADING, loading():
            usual = working_folder()
            agent = self._make()
            return _Made(agent, None if working_folder() == usual else working_folder())

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_made": None}

    @property
    def agent(self) -> Agent:
        return self._made_once().agent

    def _made_once(self) -> _Made:
        if self._made:
            return self._made
        made = _made_here(self._token, threading.get_ident())  # a cluster's worker may have several threads
        if not made:
            made.append(self._make_safely())
        return made[0]

    def spec(self) -> AgentSpec:
        return self._spec

    def given_spec(self) -> AgentSpec:
        """With the paths in its options as its code gets them."""
        return self._option_files.given

    def spelling(self) -> str:
        return str(self._option_files.stored)

    def option_files(self) -> dict[Path, str]:
        return self._option_files.hashes

    def check_suits(self, rules: Rules) -> None:
        self.agent.check_suits(rules)

    def policy(self, rules: Rules) -> Policy:
        return self.agent.policy(rules)

    def decider(self, rules: Rules, seed: int) -> Decider | None:
        agent, folder = self._made_once()
        decider = agent.decider(rules, seed)
        # Compiled code opens no files, and it plays beside the thread that saves the results.
        if decider and folder and agent.workers is not Workers.THREADS:
            for name in ("begin", "decide", "observe", "game_over"):
                if method := getattr(decider, name):
                    setattr(decider, name, in_folder(folder, method))
        return decider

    def warm_up(self, rules: Rules) -> None:
        self.agent.warm_up(rules)

    def chunk_games(self, rules: Rules) -> int:
        return self.agent.chunk_games(rules)


@lru_cache(maxsize=256)
def _made_here(token: uuid.UUID, thread: int) -> list[_Made]:
    return []


def installed_agents() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


class Installed(Loaded):
    def __init__(self, point: EntryPoint, options: str, folder: Path) -> None:
        self._value = point.value
        self._package = f" ({point.dist.name} {point.dist.version})" if point.dist else ""
        super().__init__(AgentSpec(point.name, options), folder)

    def _make(self) -> Agent:
        point = EntryPoint(str(self._spec.name), self._value, ENTRY_POINT_GROUP)
        return build(point.load(), self.given_spec())

    def identity(self, rules: Rules) -> str:
        return f"{self._spec}{self._package}"
