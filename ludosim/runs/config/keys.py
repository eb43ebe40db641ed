"""What the options of every kind of study have in common. They are the keys of its config too."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from ludosim.arena.options import RULES, PlayOptions, checked_rules
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, split_list
from ludosim.plumbing.options import Option, Options, PathLike, as_path, as_settings, declared, real, switch
from ludosim.runs.config.tables import plain

if TYPE_CHECKING:
    from ludosim.rules.rules import Rules

NUMBER = r"\d+(?:\.\d+)?(?:[eE][+-]?\d+)?"  # as a sweep's values and file names may hold it


def rules_table(given: object) -> dict[str, Any]:
    """A preset and changes to it, as the table [rules] of a config has them."""
    from ludosim.rules.rules import nearest_preset

    if isinstance(given, Mapping):
        return dict(plain(given))
    preset, changes = nearest_preset(checked_rules(given))
    return {"preset": preset, **plain(changes)}


def one_or_more(given: object) -> list[Any]:
    if hasattr(given, "tolist"):  # NumPy's arrays have it.
        given = given.tolist()
    return list(given) if isinstance(given, list | tuple) else [given]


def values_in(field: str, text: str) -> list[str]:
    """From "A,B". Where one value may have commas in it, a slash parts the values: "off/4,11"."""
    name = folded(field)
    only_at_slashes = name in ("entry", "die_weights") or (name in ("jumps", "stars") and "/" in text)
    values = text.split("/") if only_at_slashes else split_list(text.replace("/", ","))
    if not any(values):
        raise InputError(f"{field} has no values; write them as FIELD=A,B")
    return values


def _sweep(given: object) -> dict[str, Any]:
    """A table has its lists already. The command gives text such as "dice=1,2"."""
    if isinstance(given, Mapping):
        return dict(plain(given))
    return {key: values_in(key, text) for key, text in as_settings(given).items()}


def _variants(given: object) -> dict[str, Any]:
    """A `Rules` stays one until the base is known."""
    if not isinstance(given, Mapping):
        raise InputError(f"must be a table, not {given!r}")
    variants = {}
    for name, variant in given.items():
        with located(name):
            variants[str(name)] = (
                rules_table(variant) if isinstance(variant, Mapping | str) else checked_rules(variant)
            )
    return variants


SWEEP = Option(
    "Try these values. With several fields, try every combination.", "FIELD=A,B", _sweep, repeats=True
)
PRECISION = Option("Play until each win rate is known to ±X, such as 0.001.", "X", real(0.000001, 0.25))

BaseRules = Annotated["Rules | str | Mapping[str, Any]", RULES._replace(check=rules_table)]
Variants = Annotated[
    Mapping[str, Any] | None,
    Option("Changes to the rules that are played too, by name.", check=_variants, flags=()),
]
Sweep = Annotated[Any, SWEEP]
Precision = Annotated[float | None, PRECISION]
KeepGames = Annotated[bool, switch("Save a row for each game, in Parquet.")._replace(may_change=True)]
Scheduler = Annotated[str | None, Option("Play on this Dask cluster.", "tcp://HOST:PORT")]
Out = Annotated[
    PathLike | None, Option("The run folder, in which the study is saved and resumes.", "DIR", as_path)
]


class Config(Options):
    """What runs read of a study's options. A kind that lacks one of the last three gets the value here."""

    kind: ClassVar[str]  # the name of its folder in studies/

    rules: Any
    seed: int | None
    jobs: int | None
    device: str
    max_rolls: int
    out: PathLike | None
    scheduler: str | None
    variants: Mapping[str, Any] | None = None
    sweep: Any = MappingProxyType({})
    keep_games: bool = False

    def base_table(self) -> dict[str, Any]:
        """The rules that every variant is laid over."""
        return rules_table(self.rules)

    def replace(self, **changes: Any) -> Self:
        """A copy with some options changed, checked like a new one."""
        for name in changes.keys() - declared(type(self)).keys():
            raise InputError(f"{name}: the kind {self.kind!r} has no such option; leave it out")
        return replace(self, **changes)

    def with_games(self, games: int) -> Self:
        return self.replace(games=games)


@dataclass(kw_only=True)
class StudyOptions(PlayOptions, Config):
    out: Out = None
    scheduler: Scheduler = None
