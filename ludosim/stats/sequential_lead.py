"""The sequential test of a mean lead. It needs fewer games the less the games' leads vary.

The evidence that the mean lead is above `m` is a mixture, over bets `b`, of `exp(b x - psi(b) x^2)`
multiplied over the games, where `x = (lead - m) / (1 + m)` and `psi(b) = -log(1 - b) - b`. For leads of -1 or
more, each factor is at most `1 + b x` (Fan, Grama and Liu, 2015), so the guarantees of sequential.py hold.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.stats.sequential import SequentialTest, Verdict

_LARGEST_BET, _SMALLEST_BET = 0.9, 0.002
_GRID, _REFINEMENTS = 200, 5


class Leads(NamedTuple):
    """Sums over the games of each side's lead. A game with no winner counts as the least lead possible."""

    games: float
    own: float
    own_squares: float
    other: float
    other_squares: float


def running_leads(before: Leads, own: NDArray[Any], other: NDArray[Any]) -> NDArray[np.float64]:
    """Return a row with the fields of `Leads` after each further game."""
    games = np.column_stack([np.ones(len(own)), own, own**2, other, other**2])
    return np.add(before, games.cumsum(axis=0))  # type: ignore[no-any-return]


class LeadTest:
    """The test of a mean lead, with the margin and the error rates of a `SequentialTest`."""

    def __init__(self, test: SequentialTest) -> None:
        self._test = test
        # The best bet is the lead over its mean square, so none below the margin is needed.
        halvings = int(math.log2(_LARGEST_BET / max(test.margin, _SMALLEST_BET)))
        self._bets = _LARGEST_BET / 2.0 ** np.arange(halvings + 1)

    def first_verdict(self, looks: NDArray[np.float64]) -> tuple[Verdict, Leads]:
        """`looks` has a row for each look, with the fields of `Leads`. If none decides, the last is given."""
        games, *sums = looks.T
        look, verdict = self._test.first_decided(
            lambda lead, error: self._is_above(lead, games, sums[0], sums[1], error),
            lambda lead, error: self._is_above(lead, games, sums[2], sums[3], error),
        )
        return verdict, Leads(*looks[look].tolist())

    def interval(self, leads: Leads) -> tuple[float, float]:
        """Give bounds on the mean lead that hold at all looks at once, and so wherever the test stops."""
        low = self._lower_bound(leads.games, leads.own, leads.own_squares)
        return low, -self._lower_bound(leads.games, leads.other, leads.other_squares)

    def _lower_bound(self, games: float, total: float, squares: float) -> float:
        """Find the highest lead that is ruled out. The leads that verdicts rest on are always tried."""
        low, step, tried = -1.0, 2 / _GRID, [-self._test.margin, 0]
        for _ in range(_REFINEMENTS):
            leads = np.concatenate([tried, low + step * np.arange(1, _GRID + 1)])
            are_ruled_out = self._is_above(leads, games, total, squares, 1 - self._test.confidence)
            low = leads[are_ruled_out].max(initial=low)
            step /= _GRID
        return float(low)

    def _is_above(self, lead: Any, games: Any, total: Any, squares: Any, error: float) -> Any:
        excess = (total - games * lead) / (1 + lead)
        excess_squares = (squares - 2 * lead * total + games * lead**2) / (1 + lead) ** 2
        costs = -np.log1p(-self._bets) - self._bets
        ratios = np.multiply.outer(excess, self._bets) - np.multiply.outer(excess_squares, costs)
        return np.logaddexp.reduce(ratios, axis=-1) - math.log(len(self._bets)) >= math.log(2 / error)
