"""A move as agents and records see it, and the way that its piece goes."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

_AS_TARGET = -1


@dataclass(frozen=True, slots=True)
class Move:
    """One piece's move, in progress numbers. Get moves from `State.moves`."""

    source: int
    target: int
    dice: tuple[int, ...]  # the faces spent, ascending; none for a bonus move
    captured: tuple[tuple[int, int], ...] = field(default=(), compare=False)  # victims' (seat, progress)
    end: int = field(default=_AS_TARGET, compare=False, repr=False)  # where the piece then stands

    def __post_init__(self) -> None:
        if self.end == _AS_TARGET:
            object.__setattr__(self, "end", self.target)

    def __setstate__(self, fields: list[Any]) -> None:
        """A pickle from an older release lacks `end`, which then takes its default."""
        Move.__init__(self, *fields)

    def __str__(self) -> str:
        """Write the move as in `5>11(6)`, with an `x` for each piece captured: `11>31(bonus)x`."""
        spent = "+".join(map(str, self.dice)) or "bonus"
        return f"{self.source}>{self.target}({spent}){'x' * len(self.captured)}"


Step = tuple[int, ...] | Move  # the faces of a throw, or a move


class Route(NamedTuple):
    """The way of a move, in progress numbers. The events after `walk` are in order, and None if absent."""

    seat: int
    walk: list[int]  # from the source to the target, or to home if the piece bounces
    bounced_to: int | None = None
    jumped_to: int | None = None
    repelled_to: int | None = None
    promoted_to: int | None = None  # home, for a captor

    @property
    def flights(self) -> list[int]:
        """The places that the piece goes on to after its walk."""
        after_walk = self.bounced_to, self.jumped_to, self.repelled_to, self.promoted_to
        return [place for place in after_walk if place is not None]
