"""Who plays with whom, and who has won. A side is a team, or else one seat."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules


@dataclass(frozen=True)
class Sides:
    """Side `k` has seat `k`, and with teams the seat opposite too."""

    count: int
    size: int  # seats in each
    races: int  # the places that are played for: the win, and with `play_on` each lower one but the last

    @classmethod
    def of(cls, rules: Rules) -> Self:
        if rules.teams:
            return cls(count=2, size=2, races=1)
        return cls(count=rules.players, size=1, races=rules.players - 1 if rules.play_on else 1)

    @property
    def even_rate(self) -> float:
        """How often a seat wins among equals."""
        return 1 / self.count

    def seats_of(self, side: int) -> range:
        return range(side, self.count * self.size, self.count)

    def partner(self, seat: int) -> int | None:
        return next((other for other in self.seats_of(seat % self.count) if other != seat), None)

    def seating(self, by_side: tuple[int, ...]) -> tuple[int, ...]:
        """By seat, what is given by side."""
        return by_side * self.size

    def are_allied(self, colours: Any, others: Any) -> Any:
        """Whether colours are the same or partners. It takes numbers of corners, or arrays of them."""
        return (colours - others) % (CORNERS // self.size) == 0

    def win_shares(self, places: ArrayLike) -> NDArray[np.float64]:
        """From places by game and seat: 1/k for each seat of the k sides that share first place, else 0."""
        won = winners(places)
        return won * self.size / np.maximum(won.sum(axis=-1, keepdims=True), 1)


def winners(places: ArrayLike) -> NDArray[np.bool_]:
    return np.equal(places, 1)


def has_winner(places: ArrayLike) -> NDArray[np.bool_]:
    """For each game, from places by game and seat."""
    return np.asarray(winners(places).any(axis=-1))
