"""How long a game takes at a table. The costs are assumptions, which the options may replace."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import Option, real
from ludosim.runs.config.keys import StudyOptions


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
