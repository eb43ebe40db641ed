"""A level of a ladder that weights cannot reach: a TOML file that names the search, and its random moves."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ludosim.agents.builtin.expectimax import MAX_DEPTH, Expectimax, Expectimax2
from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.errors import located
from ludosim.plumbing.inputs import folded, with_known_keys
from ludosim.plumbing.models import Model, between, choice, format_version, real_between
from ludosim.plumbing.storage import file_hash
from ludosim.rules.rules import Rules

LEVEL_FORMAT = 2  # it goes on from the format of a weights file, so that ludosim 0.1.0 asks for an upgrade
SEARCH_AGENT, _EARLIER_AGENT = (f"{kind.name}@{kind.version}" for kind in (Expectimax, Expectimax2))


class _LevelFile(Model):
    format: Annotated[int, format_version(LEVEL_FORMAT)] = LEVEL_FORMAT
    agent: Annotated[str, choice(SEARCH_AGENT, _EARLIER_AGENT)]
    depth: Annotated[int, between(1, MAX_DEPTH[1])]
    epsilon: Annotated[float, real_between(0, 1)] = 0


def names_an_agent(table: dict[str, Any]) -> bool:
    return "agent" in map(folded, table)


class _EarlierLevel(Expectimax2):
    file: AgentSpec = Field(exclude=True)
    sha256: str = Field(exclude=True)

    def spec(self) -> AgentSpec:
        return self.file

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return {Path(self.file.name).name: self.sha256}


class _Level(_EarlierLevel):
    version = Expectimax.version


def read_level(path: Path, table: dict[str, Any], options: str) -> Expectimax2:
    """A level plays the version that it names, since its win rate was measured with that one."""
    with located(path):
        file = AgentSpec(path.absolute(), options)
        level = _LevelFile(**table).replace(**with_known_keys("option", file.settings(), ["epsilon"]))
    kind = _Level if level.agent == SEARCH_AGENT else _EarlierLevel
    return kind(depth=level.depth, epsilon=level.epsilon, file=file, sha256=file_hash(path) or "")
