"""How long a game takes at a table. The costs are assumptions, which a config may replace."""

from typing import Annotated, NamedTuple, Self

from pydantic import model_validator

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import real_between
from ludosim.runs.config.experiment import Config

_Seconds = Annotated[float, real_between(0, 3600)]


class Clock(NamedTuple):
    """In classic, the defaults come to about five seconds for a throw and all that follows it."""

    throw_seconds: float = 2.5
    choice_seconds: float = 2
    square_seconds: float = 0.5

    def __str__(self) -> str:
        if not (self.choice_seconds or self.square_seconds):
            return f"{self.throw_seconds:g} seconds a throw"
        return (
            f"{self.throw_seconds:g} seconds for a throw, {self.choice_seconds:g} for a choice and "
            f"{self.square_seconds:g} for each square walked"
        )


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
