"""A confidence sequence for a share of games, and the test that reads it after every round of seatings.

The evidence that a share is above `s` is a mixture of likelihood ratios against `s`. If it is not above,
that is a supermartingale, so by Ville's inequality it ever reaches 1 / p with a chance of at most p.
That holds at the ends of rounds even if each seating has a chance of its own: by the inequality of the
arithmetic and geometric means, unequal chances only lower the expected ratio. So do games that are a part
of a win, because the ratio is convex in a game's result.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

EVEN = 0.5
_SMALLEST_BET, _LARGEST_BET = 0.004, 5.0  # log odds ratios: shares of 50.1% and 99.3% against an even one
_HALVINGS = 40

# Given a lead and a chance of error, this says at each look whether a side surely leads by more.
LeadsBy = Callable[[float, float], NDArray[np.bool_]]


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    WITHIN_MARGIN = "within the margin"
    UNDECIDED = "undecided"


class Score(NamedTuple):
    """A game may be partly won and partly lost. Games that are neither had no winner."""

    games: int = 0
    wins: float = 0
    losses: float = 0

    @property
    def decided(self) -> int:
        return round(self.wins + self.losses)


@dataclass(frozen=True)
class SequentialTest:
    """`alpha` bounds the chance of a wrong "better" or "worse", `beta` that of a wrong "within the margin".

    A game with no winner counts against whichever verdict is being tested.
    """

    margin: float
    alpha: float
    beta: float

    @property
    def confidence(self) -> float:
        """`interval` has the lower of the two levels of confidence, so that it agrees with any verdict."""
        return 1 - max(self.alpha, self.beta)

    def first_verdict(self, looks: NDArray[Any]) -> tuple[Verdict, Score]:
        """`looks` has a row for each look, with the fields of a Score. If none decides, the last is given."""
        games, wins, losses = looks.T
        look, verdict = self.first_decided(
            lambda lead, error: self._is_above(EVEN + lead, wins, games, error),
            lambda lead, error: self._is_above(EVEN + lead, losses, games, error),
        )
        return verdict, Score(int(games[look]), wins[look].item(), losses[look].item())

    def first_decided(self, own: LeadsBy, other: LeadsBy) -> tuple[int, Verdict]:
        """Return the first look that has a verdict, or else the last look, with its verdict."""
        holds = {
            Verdict.WITHIN_MARGIN: own(-self.margin, self.beta) & other(-self.margin, self.beta),
            Verdict.BETTER: own(0, self.alpha),
            Verdict.WORSE: other(0, self.alpha),
        }
        table = np.column_stack(list(holds.values()))
        if not table.any():
            return len(table) - 1, Verdict.UNDECIDED
        look, verdict = np.argwhere(table)[0]
        return int(look), list(holds)[verdict]

    def interval(self, score: Score) -> tuple[float, float]:
        """Give bounds on the share that hold at all looks at once, and so wherever the test stops."""
        return self._lower_bound(score.wins, score.games), 1 - self._lower_bound(score.losses, score.games)

    def _lower_bound(self, hits: float, games: int) -> float:
        low, high = 0.0, 1.0
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            is_above = self._is_above(middle, hits, games, 1 - self.confidence)
            low, high = (middle, high) if is_above else (low, middle)
        return low

    def _is_above(self, share: float, hits: ArrayLike, games: ArrayLike, error: float) -> Any:
        """Each side of an interval may spend half of the error."""
        bets, weights = self._bets()
        ratios = np.multiply.outer(hits, bets) - np.multiply.outer(games, np.log1p(share * np.expm1(bets)))
        return np.logaddexp.reduce(ratios + np.log(weights), axis=-1) >= math.log(2 / error)

    def _bets(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Half of the weight is on a difference of one margin, and the rest on its doublings."""
        smallest = max(math.log((EVEN + self.margin) / (EVEN - self.margin)), _SMALLEST_BET)
        doublings = max(1, int(math.log2(_LARGEST_BET / smallest)))
        return smallest * 2.0 ** np.arange(doublings + 1), np.array([0.5] + [0.5 / doublings] * doublings)
