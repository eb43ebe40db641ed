"""How long a game takes at a table. The costs are assumptions, which a config may replace."""

from typing import NamedTuple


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
