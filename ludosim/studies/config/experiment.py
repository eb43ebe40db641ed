"""The experiment file."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ludosim.arena.fixture import DEFAULT_MAX_ROLLS
from ludosim.arena.match import GameCount, MaxRolls, Seed
from ludosim.errors import InputError, located
from ludosim.inputs import (
    YES_OR_NO,
    Model,
    choice,
    folded,
    format_version,
    one_of,
    read_toml,
    real_between,
    yes_or_no,
)

CONFIG_FORMAT = 1
MAX_DEPTH = 8  # of tables and lists within each other; a config needs five

_PACKAGE = Path(__file__).parents[2]

Precision = Annotated[float, real_between(0.000001, 0.25)]
_ONE_OR_MORE = BeforeValidator(lambda given: [given] if isinstance(given, str | dict) else given)
AgentList = Annotated[list[Any], _ONE_OR_MORE]
RulesTable = Annotated[
    dict[str, Any], BeforeValidator(lambda given: {"preset": given} if isinstance(given, str) else given)
]


def _all_or_some(given: object) -> bool | list[str]:
    if isinstance(given, list):
        return list(map(str, given))
    with located("if not a list of variants"):
        return yes_or_no(given)


class LineupConfig(Model):
    agents: AgentList
    games: GameCount | None = None
    precision: Precision | None = None
    name: str = ""


class Config(Model):
    format: Annotated[int, format_version(CONFIG_FORMAT)] = 1
    kind: Annotated[str, choice("match", "tournament", "balance", "guide")] = "match"
    seed: Seed | None = None
    games: GameCount | None = None  # with a precision, the most to play
    precision: Precision | None = None
    keep_games: Annotated[bool, YES_OR_NO] = False
    agents: AgentList = Field(default_factory=list)
    rotate: Annotated[bool, YES_OR_NO] = True
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS
    rules: RulesTable = Field(default_factory=dict)
    variants: dict[str, RulesTable] = Field(default_factory=dict)
    sweep: dict[str, Any] = Field(default_factory=dict)
    matches: list[LineupConfig] = Field(default_factory=list)
    claims: Annotated[list[str], _ONE_OR_MORE] = Field(default_factory=list)  # files
    # For the kind `balance`, which holds their defaults.
    confirm: Annotated[bool | list[str], BeforeValidator(_all_or_some)] | None = None
    confirm_games: GameCount | None = None
    retune: Annotated[bool, YES_OR_NO] | None = None
    threshold: Annotated[float, real_between(0, 100)] | None = None  # percentage points
    threshold_percent: Annotated[float, real_between(0, 1000)] | None = None
    pace: Annotated[float, real_between(0.01, 3600)] | None = None  # seconds a throw

    def with_games(self, games: int) -> "Config":
        """A line-up with a count of its own is usually a slow one, so it is cut down but never raised."""
        capped = [
            each.replace(games=min(each.games or games, games)) if each.games or each.precision else each
            for each in self.matches
        ]
        return self.replace(games=games, matches=capped)


def read_config(path: Path) -> Config:
    table = read_toml(path)
    with located(path):
        if _is_deeper(table, MAX_DEPTH):
            raise InputError(f"lists or tables are nested deeper than the limit of {MAX_DEPTH}")
        return Config(**table)


def _is_deeper(value: object, limit: int) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, list) and (limit == 0 or any(_is_deeper(each, limit - 1) for each in value))


def ready_experiments() -> dict[str, Path]:
    """They are inside the package in a wheel, and beside it in a checkout."""
    inside = _PACKAGE / "experiments"
    folder = inside if inside.is_dir() else _PACKAGE.with_name("experiments")
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def find_config(given: Path) -> Path:
    """A file, or else the ready experiment of that name."""
    for path in (given, Path(f"{given}.toml")):
        if path.is_file():
            return path
    if len(given.parts) != 1 or (given.exists() and folded(given) not in map(folded, ready_experiments())):
        return given
    ready = ready_experiments()
    with located(f"there is no file {given}"):
        return ready[one_of("ready experiment", given.name.removesuffix(".toml"), ready)]
