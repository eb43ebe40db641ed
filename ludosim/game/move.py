"""A move, as agents and records see it."""

from dataclasses import dataclass, field
from typing import Any

_AS_TARGET = -1


@dataclass(frozen=True, slots=True)
class Move:
    """One piece's move, in progress numbers. Get moves from `State.moves`."""

    source: int
    target: int
    dice: tuple[int, ...]  # the faces spent, ascending; none for a bonus move
    captured: tuple[tuple[int, int], ...] = field(default=(), compare=False)  # (seat, progress) of each
    end: int = field(default=_AS_TARGET, compare=False, repr=False)  # where the piece then stands

    def __post_init__(self) -> None:
        if self.end == _AS_TARGET:
            object.__setattr__(self, "end", self.target)

    def __setstate__(self, fields: list[Any]) -> None:
        """A pickle that is older than `end` lacks it."""
        Move.__init__(self, *fields)

    def __str__(self) -> str:
        """Such as `5>11(6)`, with an `x` for each piece captured: `11>31(bonus)x`."""
        spent = "+".join(map(str, self.dice)) or "bonus"
        return f"{self.source}>{self.target}({spent}){'x' * len(self.captured)}"
