"""Who plays with whom, and who has won. A side is a team, or else one seat."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules

_PARTS_OF_A_SHARED_WIN = 12  # two, three or four sides each get a whole number of them


@dataclass(frozen=True)
class Sides:
    """Side `k` has seat `k`, and with teams the seat opposite too."""

    count: int
    size: int  # seats in each
    races: int  # the places that are played for: the win, and with `play_on` each lower one but the last
    win_parts: int  # in a whole win, so that shares of one are counted in whole numbers

    @classmethod
    def of(cls, rules: Rules) -> Self:
        win_parts = 1 if rules.turn_limit == "off" else _PARTS_OF_A_SHARED_WIN
        if rules.teams:
            return cls(count=2, size=2, races=1, win_parts=win_parts)
        races = rules.players - 1 if rules.play_on else 1
        return cls(count=rules.players, size=1, races=races, win_parts=win_parts)

    @property
    def may_share_a_win(self) -> bool:
        return self.win_parts > 1

    @property
    def even_rate(self) -> float:
        """How often a seat wins among equals."""
        return 1 / self.count

    def seats_of(self, side: int) -> range:
        return range(side, self.count * self.size, self.count)

    def partner(self, seat: int) -> int | None:
        return next((other for other in self.seats_of(seat % self.count) if other != seat), None)

    def seating(self, by_side: tuple[int, ...]) -> tuple[int, ...]:
        """Turn a tuple by side into a tuple by seat."""
        return by_side * self.size

    def are_allied(self, colours: Any, others: Any) -> Any:
        """Say whether two colours, given as corners or arrays of them, are the same or partners."""
        return (colours - others) % (CORNERS // self.size) == 0

    def win_shares(self, places: ArrayLike) -> NDArray[np.float64]:
        """Turn places by game and seat into shares: 1/k for each seat of the k sides that came first."""
        won = winners(places)
        return won * self.size / np.maximum(won.sum(axis=-1, keepdims=True), 1)  # type: ignore[no-any-return]

    def parts_won(self, places: ArrayLike) -> NDArray[np.int64]:
        """Return `win_shares` in whole numbers, of which `win_parts` make one win."""
        return np.rint(self.win_shares(places) * self.win_parts).astype(np.int64)

    def parts_won_by(self, places: ArrayLike, held: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each game, count the parts of the win that went to the sides in which a seat is `held`."""
        return self.sum_over_sides(self.parts_won(places), held)

    def sum_over_sides(self, by_seat: NDArray[np.int64], held: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each game, sum a figure over the sides in which a seat is `held`. Partners count once."""
        is_own_side = held.reshape(len(held), self.size, self.count).any(axis=1)
        return (by_seat[:, : self.count] * is_own_side).sum(axis=1)  # type: ignore[no-any-return]

    def in_wins(self, parts: Any) -> Any:
        """Turn parts of wins into wins. Where no win can be shared, they stay whole numbers."""
        return parts / self.win_parts if self.may_share_a_win else parts

    def is_win_shared(self, places: ArrayLike) -> NDArray[np.bool_]:
        """Say for each game whether sides share first place. `places` go by game and seat."""
        return np.asarray(winners(places).sum(axis=-1) > self.size)


def reported_ranking(rules: Rules) -> str | None:
    """Name the figure that results give for each seat at a game's end: points, distance, score or none."""
    return rules.ranking if rules.turn_limit != "off" or rules.ranking == "points" else None


def winners(places: ArrayLike) -> NDArray[np.bool_]:
    return np.equal(places, 1)


def has_winner(places: ArrayLike) -> NDArray[np.bool_]:
    """Say for each game whether anyone won. `places` go by game and seat."""
    return np.asarray(winners(places).any(axis=-1))
