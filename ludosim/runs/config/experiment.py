"""The experiment file."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ludosim.arena.fixture import DEFAULT_MAX_ROLLS
from ludosim.arena.match import GameCount, MaxRolls, Seed
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import (
    YES_OR_NO,
    Model,
    folded,
    format_version,
    one_of,
    read_toml,
    real_between,
    with_known_keys,
)
from ludosim.rules.rules import Rules, nearest_preset

CONFIG_FORMAT = 1
MAX_DEPTH = 8  # of tables and lists within each other; a config needs five

_DEFAULT_KIND = "match"
_PACKAGE = Path(__file__).parents[2]

Precision = Annotated[float, real_between(0.000001, 0.25)]
ONE_OR_MORE = BeforeValidator(lambda given: [given] if isinstance(given, str | dict) else given)
AgentList = Annotated[list[Any], ONE_OR_MORE]
RulesTable = Annotated[
    dict[str, Any], BeforeValidator(lambda given: {"preset": given} if isinstance(given, str) else given)
]


def rules_table(rules: Rules) -> dict[str, Any]:
    preset, changes = nearest_preset(rules)
    return {"preset": preset, **changes}


def _config_classes() -> dict[str, type["Config"]]:
    from ludosim.runs.kinds import KINDS  # every kind imports this module

    return {name: kind.config for name, kind in KINDS.items()}


def _kind_named(given: object) -> str:
    return one_of("value", given, _config_classes())


def config_defaults() -> dict[str, Any]:
    """The keys of every kind, each with its default."""
    fields = (field for each in _config_classes().values() for field in each.model_fields.items())
    return {key: field.get_default(call_default_factory=True) for key, field in fields}


class Config(Model):
    """The keys that every kind takes. `Config(kind=...)` makes that kind's subclass, which adds its own."""

    format: Annotated[int, format_version(CONFIG_FORMAT)] = 1
    kind: Annotated[str, BeforeValidator(_kind_named)] = _DEFAULT_KIND
    seed: Seed | None = None
    games: GameCount | None = None  # with a precision, the most to play
    precision: Precision | None = None
    keep_games: Annotated[bool, YES_OR_NO] = False
    agents: AgentList = Field(default_factory=list)
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS
    rules: RulesTable = Field(default_factory=dict)
    variants: dict[str, RulesTable] = Field(default_factory=dict)
    sweep: dict[str, Any] = Field(default_factory=dict)

    def __new__(cls, /, **keys: Any) -> "Config":
        if cls is not Config:
            return super().__new__(cls)
        kind = with_known_keys("field", keys, config_defaults()).get("kind", _DEFAULT_KIND)
        with located("kind"):
            return super().__new__(_config_classes()[_kind_named(kind)])

    def __init__(self, /, **keys: Any) -> None:
        """Another kind's key is allowed at its default, which is how a manifest holds it."""
        defaults, own = config_defaults(), type(self).model_fields
        keys = with_known_keys("field", keys, defaults)
        super().__init__(**{key: value for key, value in keys.items() if key in own})
        for name, other in _config_classes().items():
            for key in keys:
                is_foreign = key in other.model_fields and key not in own
                if is_foreign and getattr(other(**{key: keys[key]}), key) != defaults[key]:
                    raise InputError(f"{key} is for the kind {name!r}, not {self.kind!r}; take it out")

    def replace(self, /, **changes: Any) -> "Config":
        return Config(**dict(self) | with_known_keys("field", changes, config_defaults()))

    def model_dump(self, **options: Any) -> dict[str, Any]:
        """With the keys of every kind, as a manifest holds them."""
        return config_defaults() | super().model_dump(**options)

    def base_table(self) -> dict[str, Any]:
        """The rules that every variant is laid over."""
        return self.rules

    def with_games(self, games: int) -> "Config":
        return self.replace(games=games)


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
