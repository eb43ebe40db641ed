"""Ratings by maximum likelihood in Luce's model, which for two sides is Bradley and Terry's.

Each side in a game wins with a chance in proportion to its agent's strength. A rating is the logarithm
of a strength, on Elo's scale: 400 points more is ten times as strong.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax

from ludosim.stats.intervals import TAIL, Estimate, z_quantile

MEAN_RATING = 1500
_POINTS_PER_LOG = 400 / math.log(10)
_VIRTUAL_WINS = 0.5  # for each agent, spread over its line-ups: they keep a clean sweep's rating finite
_MAX_STEPS, _SETTLED = 200, 1e-10
_DECIMALS = 6  # equal records then give equal ratings, on any CPU

Numbers = NDArray[Any]


class Ratings(NamedTuple):
    """By agent. All is NaN if the games with a winner do not link every agent to the others."""

    points: Numbers
    covariance: Numbers

    def of(self, agent: int) -> Estimate:
        return _estimate(self.points[agent], self.covariance[agent, agent], TAIL)

    def gap(self, agent: int, opponent: int, tail: float = TAIL) -> Estimate:
        """The agent's lead. Each bound is wrong with the chance `tail`."""
        own, other, shared = self.covariance[[agent, opponent, agent], [agent, opponent, opponent]]
        return _estimate(self.points[agent] - self.points[opponent], own + other - 2 * shared, tail)


def _estimate(value: float, variance: float, tail: float) -> Estimate:
    half_width = z_quantile(tail) * math.sqrt(variance)
    return Estimate(*(round(float(value + side * half_width), _DECIMALS) for side in (0, -1, 1)))


def fit_ratings(sides: Numbers, wins: Numbers) -> Ratings:
    """Both have a row for each line-up and a column for each agent: the sides it held, the games it won."""
    seated, agents = sides > 0, sides.shape[1]
    if not _are_linked(seated[wins.any(axis=1)]):
        return Ratings(np.full(agents, math.nan), np.full((agents, agents), math.nan))
    wins = wins + _VIRTUAL_WINS * seated / seated.sum(axis=0)
    offsets = np.log(sides, out=np.full(sides.shape, -math.inf), where=seated)
    strengths = _most_likely(offsets, wins)
    chances = softmax(offsets + strengths, axis=1)
    # The sandwich estimate takes the spread from the games themselves, so it holds if the model does not.
    bread = _centred_inverse(_spread(_expected(wins, chances), chances))
    covariance = bread @ _spread(wins, chances) @ bread
    points = np.round(MEAN_RATING + _POINTS_PER_LOG * strengths, _DECIMALS)
    return Ratings(points, _POINTS_PER_LOG**2 * covariance)


def _are_linked(seated: Numbers) -> bool:
    met = seated.T.astype(float) @ seated
    return bool(np.linalg.matrix_rank(np.diag(met.sum(axis=1)) - met) == len(met) - 1)


def _most_likely(offsets: Numbers, wins: Numbers) -> Numbers:
    """Log strengths that sum to zero, by Newton's method, with a step halved while it does harm."""

    def likelihood(strengths: Numbers) -> float:
        return float(wins[wins > 0] @ log_softmax(offsets + strengths, axis=1)[wins > 0])

    strengths = np.zeros(wins.shape[1])
    for _ in range(_MAX_STEPS):
        chances = softmax(offsets + strengths, axis=1)
        expected = _expected(wins, chances)
        step = _centred_inverse(_spread(expected, chances)) @ (wins - expected).sum(axis=0)
        while np.abs(step).max() > _SETTLED and likelihood(strengths + step) < likelihood(strengths):
            step /= 2
        strengths += step
        if np.abs(step).max() <= _SETTLED:
            break
    return strengths


def _expected(wins: Numbers, chances: Numbers) -> Numbers:
    return np.multiply(wins.sum(axis=1, keepdims=True), chances)  # type: ignore[no-any-return]


def _spread(wins: Numbers, chances: Numbers) -> Numbers:
    """The sum over games of (winner - chances) times its transpose. For expected wins, the information."""
    crossed = wins.T @ chances
    spread: Numbers = np.diag(wins.sum(axis=0)) - crossed - crossed.T + _expected(wins, chances).T @ chances
    return spread


def _centred_inverse(information: Numbers) -> Numbers:
    """Only differences of strengths are known, so the matrix is inverted among those that sum to zero."""
    agents = len(information)
    centring = np.eye(agents) - 1 / agents
    inverse: Numbers = centring[:, 1:] @ np.linalg.solve(information[1:, 1:], centring[1:])
    return inverse
