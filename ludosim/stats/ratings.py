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
POINTS_PER_LOG = 400 / math.log(10)
_VIRTUAL_WINS = 0.5  # for each agent, spread over its line-ups: they keep a clean sweep's rating finite
_RESERVE = 2  # `most_gain` is a bound for one line-up, but several also move one another
_MAX_STEPS, _SETTLED = 200, 1e-10
_DECIMALS = 6  # equal records then give equal ratings, on any CPU

Numbers = NDArray[Any]


class _Undecided(NamedTuple):
    """The games with no winner. Each array has a row for each line-up that had such games."""

    games: Numbers
    agents: Numbers  # the agents that the line-up seats
    chances: Numbers  # each seated agent's chance of winning, in the model
    reserve: int

    def most_gain(self, effects: Numbers) -> float:
        """Bound what these games' winners could add to a figure. One win for an agent adds its `effects`.

        A strength is the logarithm of a count of wins, so each further win in a line-up adds less.
        """
        seated = effects[self.agents]
        gains = seated.max(axis=1) - (self.chances * seated).sum(axis=1)
        return self.reserve * float(np.log1p(self.games * gains).sum())


class Ratings(NamedTuple):
    """The agents' ratings, from the games with a winner. Their bounds allow for any winners of the rest.

    All are NaN if most of an agent's games had no winner, or if the decided games do not link all agents.
    """

    points: Numbers
    covariance: Numbers
    effects: Numbers  # how one more win for each agent would move each log strength
    undecided: _Undecided

    def of(self, agent: int) -> Estimate:
        return self._estimate(self.points[agent], self.covariance[agent, agent], self.effects[agent], TAIL)

    def gap(self, agent: int, opponent: int, tail: float = TAIL) -> Estimate:
        """Give the agent's lead. Each bound is wrong with the chance `tail`."""
        own, other, shared = self.covariance[[agent, opponent, agent], [agent, opponent, opponent]]
        lead, effects = (each[agent] - each[opponent] for each in (self.points, self.effects))
        return self._estimate(lead, own + other - 2 * shared, effects, tail)

    def _estimate(self, value: float, variance: float, effects: Numbers, tail: float) -> Estimate:
        by_chance = z_quantile(tail) * math.sqrt(variance)
        below, above = (
            by_chance + POINTS_PER_LOG * self.undecided.most_gain(side * effects) for side in (-1, 1)
        )
        return Estimate(*(round(float(each), _DECIMALS) for each in (value, value - below, value + above)))


def fit_ratings(
    sides: Numbers, wins: Numbers, no_winner: Numbers | int = 0, shared: Numbers | None = None
) -> Ratings:
    """`sides` and `wins` count the sides that each agent held and the games that it won, by line-up and
    agent. `no_winner` goes by line-up. Every line-up seats the same number of agents.

    Agents may split a win. Then `shared` has, for each two agents, the sum over all games of the product of
    their parts.
    """
    seated, agents = sides > 0, sides.shape[1]
    no_winner = np.broadcast_to(no_winner, len(sides))
    is_mostly_undecided = no_winner @ seated > wins.sum(axis=1) @ seated
    if is_mostly_undecided.any() or not _are_linked(seated[wins.any(axis=1)]):
        unknown = np.full((agents, agents), math.nan)
        return Ratings(unknown[0], unknown, unknown, _undecided(no_winner, seated, seated * math.nan))
    wins = wins + _VIRTUAL_WINS * seated / seated.sum(axis=0)
    offsets = np.log(sides, out=np.full(sides.shape, -math.inf), where=seated)
    strengths = _most_likely(offsets, wins)
    chances = softmax(offsets + strengths, axis=1)
    # The sandwich estimate takes the spread from the games themselves, so it holds if the model does not.
    bread = _centred_inverse(_spread(_expected(wins, chances), chances))
    spread = _spread(wins, chances)
    if shared is not None:
        spread -= _laplacian(shared)  # parts of a win vary less than a draw of lots among the winners would
    covariance = bread @ spread @ bread
    points = np.round(MEAN_RATING + POINTS_PER_LOG * strengths, _DECIMALS)
    return Ratings(points, POINTS_PER_LOG**2 * covariance, bread, _undecided(no_winner, seated, chances))


def _undecided(no_winner: Numbers, seated: Numbers, chances: Numbers) -> _Undecided:
    some, agents = no_winner > 0, seated.nonzero()[1].reshape(len(seated), -1)
    own_chances = np.take_along_axis(chances, agents, axis=1)
    return _Undecided(no_winner[some], agents[some], own_chances[some], _RESERVE if len(seated) > 1 else 1)


def _are_linked(seated: Numbers) -> bool:
    met = seated.T.astype(float) @ seated
    return bool(np.linalg.matrix_rank(_laplacian(met)) == len(met) - 1)


def _laplacian(links: Numbers) -> Numbers:
    laplacian: Numbers = np.diag(links.sum(axis=1)) - links
    return laplacian


def _most_likely(offsets: Numbers, wins: Numbers) -> Numbers:
    """Find log strengths that sum to zero, by Newton's method. A step is halved while it does harm."""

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
    """Sum (winner - chances) times its transpose over the games. Expected wins give Fisher's information."""
    crossed = wins.T @ chances
    spread: Numbers = np.diag(wins.sum(axis=0)) - crossed - crossed.T + _expected(wins, chances).T @ chances
    return spread


def _centred_inverse(information: Numbers) -> Numbers:
    """Only differences of strengths are known, so the matrix is inverted among those that sum to zero."""
    agents = len(information)
    centring = np.eye(agents) - 1 / agents
    inverse: Numbers = centring[:, 1:] @ np.linalg.solve(information[1:, 1:], centring[1:])
    return inverse
