"""The keys of the kind `balance`."""

from typing import Annotated, Self

from pydantic import BeforeValidator, model_validator

from ludosim.arena.match import GameCount
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import YES_OR_NO, real_between, yes_or_no
from ludosim.runs.config.experiment import Config
from ludosim.studies.balance.clock import Clock

CONFIRM_GAMES = 4_000
DEFAULT_THRESHOLD, DEFAULT_THRESHOLD_PERCENT = 1, 5


def _all_or_some(given: object) -> bool | list[str]:
    if isinstance(given, list):
        return list(map(str, given))
    with located("if not a list of variants"):
        return yes_or_no(given)


_Seconds = Annotated[float, real_between(0, 3600)]


class TimedConfig(Config):
    """A key that is not given stays None, as manifests hold it."""

    pace: Annotated[float, real_between(0.01, 3600)] | None = None
    throw_seconds: _Seconds | None = None
    choice_seconds: _Seconds | None = None
    square_seconds: _Seconds | None = None

    @model_validator(mode="after")
    def _check_one_way_to_count(self) -> Self:
        if self.pace and (costs := self._costs()):
            raise InputError(
                f"pace is the whole time of a throw, so it cannot go with {min(costs)}; drop one"
            )
        return self

    def _costs(self) -> dict[str, float]:
        return {name: cost for name in Clock._fields if (cost := getattr(self, name)) is not None}

    def clock(self) -> Clock:
        return Clock(self.pace, 0, 0) if self.pace else Clock(**self._costs())


class BalanceConfig(TimedConfig):
    """A key that is not given stays None, as manifests hold it, and the methods fill in its default."""

    confirm: Annotated[bool | list[str], BeforeValidator(_all_or_some)] | None = None
    confirm_games: GameCount | None = None
    retune: Annotated[bool, YES_OR_NO] | None = None
    threshold: Annotated[float, real_between(0, 100)] | None = None  # percentage points
    threshold_percent: Annotated[float, real_between(0, 1000)] | None = None

    def games_to_confirm(self) -> int:
        return self.confirm_games or min(CONFIRM_GAMES, self.games or CONFIRM_GAMES)

    def change_that_matters(self, in_points: bool, base_value: float) -> float:
        """In the measure's own unit."""
        if in_points:
            return (DEFAULT_THRESHOLD if self.threshold is None else self.threshold) / 100
        percent = DEFAULT_THRESHOLD_PERCENT if self.threshold_percent is None else self.threshold_percent
        return percent / 100 * base_value
