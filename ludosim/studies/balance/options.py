"""The options of `balance`, and the assumed times at a table, which `design` takes too."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, NamedTuple

from ludosim.arena.options import game_count
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, yes_or_no
from ludosim.plumbing.options import Option, Purpose, Settings, as_settings, real, switch
from ludosim.runs.config.keys import (
    SWEEP,
    BaseRules,
    KeepGames,
    Precision,
    StudyOptions,
    Variants,
    one_or_more,
    rules_table,
    values_in,
)
from ludosim.runs.config.tables import plain

_CONFIRM_GAMES = 4_000


class Clock(NamedTuple):
    """These times are assumed. In classic, they come to about five seconds for a throw and its move."""

    throw_seconds: float = 2.5
    choice_seconds: float = 2
    square_seconds: float = 0.5

    @classmethod
    def of(cls, mode: Mapping[Any, float]) -> "Clock":
        return cls(*(mode[name] for name in cls._fields))

    def __str__(self) -> str:
        if not (self.choice_seconds or self.square_seconds):
            return f"{self.throw_seconds:g} seconds a throw"
        return (
            f"{self.throw_seconds:g} seconds for a throw, {self.choice_seconds:g} for a choice and "
            f"{self.square_seconds:g} for each square walked"
        )


def _cost(action: str, usual: float) -> Option:
    return Option(f"The time that people take to {action}. Default: {usual:g}.", "SECONDS", real(0, 3600))


@dataclass(kw_only=True)
class TimedOptions(StudyOptions):
    throw_seconds: Annotated[float | None, _cost("throw", Clock().throw_seconds)] = None
    choice_seconds: Annotated[float | None, _cost("choose a move", Clock().choice_seconds)] = None
    square_seconds: Annotated[float | None, _cost("walk a square", Clock().square_seconds)] = None
    pace: Annotated[
        float | None,
        Option(
            "The time for a throw and all that follows, in place of those three.", "SECONDS", real(0.01, 3600)
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pace and (costs := self._costs()):
            raise InputError(
                f"`pace` is the whole time of a throw, so it cannot go with `{min(costs)}`; drop one"
            )

    def _costs(self) -> dict[str, float]:
        return {name: cost for name in Clock._fields if (cost := getattr(self, name)) is not None}

    def clock(self) -> Clock:
        return Clock(self.pace, 0, 0) if self.pace else Clock(**self._costs())


def swept_values(field: str, given: object) -> Iterable[Any]:
    """Read a field's values from a list, from text such as "1,2", or from one value."""
    if isinstance(given, str):
        return values_in(field, given)
    return given if isinstance(given, Iterable) else [given]


def _sweep(given: object) -> dict[str, Any]:
    return {field: swept_values(field, values) for field, values in plain(as_settings(given)).items()}


def _all_or_some(given: object) -> bool | list[str]:
    if isinstance(given, list):
        return list(map(str, given))
    with located("if not a list of variants"):
        return yes_or_no(given)


@dataclass
class BalanceOptions(TimedOptions):
    """Judge a house rule by fairness, length, skill, agency, drama and hope.

    Up to three variants are played by a player that learns them, and checked with two others. More are played
    by the heuristic. With no change named, every house rule is surveyed. The results go to runs/balance.
    """

    kind, purpose = "balance", Purpose.RULES

    rules: BaseRules = "classic"
    _: KW_ONLY
    set: Annotated[
        Settings,
        Option("The change to judge. Several make one house rule.", "FIELD=VALUE", as_settings, repeats=True),
    ] = None
    base: Annotated[
        Settings, Option("Change the base too, such as players=2.", "FIELD=VALUE", as_settings, repeats=True)
    ] = None
    variants: Variants = None
    sweep: Annotated[Any, SWEEP._replace(check=_sweep)] = ()
    agent: Annotated[
        Any,
        Option(
            "Who plays, in place of the usual players. A second is the weak player, in place of random.",
            "AGENT",
            one_or_more,
            repeats=True,
            key="agents",
        ),
    ] = ()
    confirm: Annotated[
        bool | list[str] | None,
        Option(
            "Play the rules with expectimax at full depth too. A list names the variants.", check=_all_or_some
        ),
    ] = None
    confirm_games: Annotated[
        int | None, game_count(f"The games in each match that confirms: at most {_CONFIRM_GAMES:,}.")
    ] = None
    retune: Annotated[bool, switch("Play by the heuristic, fitted to each variant first.")] = False
    threshold: Annotated[float, Option("The change in a win rate that matters.", "POINTS", real(0, 100))] = 1
    threshold_percent: Annotated[
        float, Option("The change in anything else that matters.", "PERCENT", real(0, 1000))
    ] = 5
    games: Annotated[
        int | None, game_count("The games in each match: at most 160,000, or 100,000 among many rules.")
    ] = None
    precision: Precision = None
    keep_games: KeepGames = False

    def __post_init__(self) -> None:
        """`base` and `set` are short ways to write `rules` and one of the `variants`."""
        from ludosim.runs.config.variants import base_rules
        from ludosim.studies.balance.variants import label_of

        super().__post_init__()
        if self.base:
            rules = base_rules(self)
            with located("base"):
                self.rules = rules_table(rules.replace(**as_settings(self.base)))
        if settings := as_settings(self.set):
            rules = base_rules(self)
            with located("set"):
                changed = rules.replace(**settings)
            changes = {field: value for field, value in changed if field in map(folded, settings)}
            self.variants = {**(self.variants or {}), label_of(changes): changes}
        self.base = self.set = None
        if self.confirm is None and self.confirm_games:
            self.confirm = True

    def games_to_confirm(self) -> int:
        return self.confirm_games or min(_CONFIRM_GAMES, self.games or _CONFIRM_GAMES)
