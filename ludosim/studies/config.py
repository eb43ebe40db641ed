"""The experiment file."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ludosim.arena.match import GameCount, MaxRolls, Seed
from ludosim.arena.table import DEFAULT_MAX_ROLLS
from ludosim.errors import located
from ludosim.inputs import YES_OR_NO, Model, choice, format_version, read_toml

CONFIG_FORMAT = 1

AgentList = Annotated[
    list[Any], BeforeValidator(lambda given: [given] if isinstance(given, str | dict) else given)
]
RulesTable = Annotated[
    dict[str, Any], BeforeValidator(lambda given: {"preset": given} if isinstance(given, str) else given)
]


class LineupConfig(Model):
    agents: AgentList
    games: GameCount | None = None
    name: str = ""


class Config(Model):
    format: Annotated[int, format_version(CONFIG_FORMAT)] = 1
    kind: Annotated[str, choice("match")] = "match"
    seed: Seed | None = None
    games: GameCount | None = None
    agents: AgentList = Field(default_factory=list)
    rotate: Annotated[bool, YES_OR_NO] = True
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS
    rules: RulesTable = Field(default_factory=dict)
    variants: dict[str, RulesTable] = Field(default_factory=dict)
    sweep: dict[str, list[Any]] = Field(default_factory=dict)
    matches: list[LineupConfig] = Field(default_factory=list)

    def with_games(self, games: int) -> "Config":
        """A line-up with a count of its own is usually a slow one, so it is cut down but never raised."""
        capped = [each.replace(games=min(each.games or games, games)) for each in self.matches]
        return self.replace(games=games, matches=capped)


def read_config(path: Path) -> Config:
    table = read_toml(path)
    with located(path):
        return Config(**table)
