"""Ratings for thousands of players, in the model of ratings.py.

That module inverts a matrix of all agents against all, which a crowd would make too large. So here each
player's interval takes the other ratings as known.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import log_softmax, softmax

from ludosim.stats.intervals import Z
from ludosim.stats.ratings import MEAN_RATING, POINTS_PER_LOG

Numbers = NDArray[Any]

FEWEST_GAMES = 30
_PRIOR_SPREAD = 4  # of a log strength; it keeps the rating of a clean sweep finite


def crowd_ratings(sides: Numbers, wins: Numbers, players: int) -> tuple[Numbers, Numbers]:
    """Return each player's rating and its 95% margin. `sides` has the players by game, side and partner.

    `wins` has each side's share of each game. Partners have the mean of their log strengths. Players with
    too few games count as one, and get NaN. So do those whom no chain of games links to the largest group.
    """
    has_rivals = (sides != sides[:, :1, :1]).any(axis=(1, 2))
    sides, wins = sides[has_rivals], wins[has_rivals]
    games = np.unique(np.arange(len(sides))[:, None, None] * players + sides) % max(players, 1)
    is_rated = np.bincount(games, minlength=players) >= FEWEST_GAMES
    points, margins = np.full(players, np.nan), np.full(players, np.nan)
    if not is_rated.any():
        return points, margins
    count = int(is_rated.sum())
    sides = np.where(is_rated, np.cumsum(is_rated) - 1, count)[sides]
    strengths, information = _most_likely(sides, wins, count + 1)
    groups = _linked_groups(sides, count + 1)[:count]
    is_linked = groups == np.bincount(groups).argmax()
    rated, strengths = np.flatnonzero(is_rated)[is_linked], strengths[:count][is_linked]
    points[rated] = MEAN_RATING + POINTS_PER_LOG * (strengths - strengths.mean())
    margins[rated] = Z * POINTS_PER_LOG / np.sqrt(information[:count][is_linked])
    return (points, margins) if len(rated) > 1 else (points * np.nan, margins * np.nan)


def _seats(sides: Numbers, weights: Numbers, row_length: int, players: int) -> csr_array:
    """Add up each player's weights, over each run of so many seats."""
    rows = np.arange(sides.size) // row_length
    weights = np.broadcast_to(weights, sides.shape).ravel()
    return csr_array((weights, (rows, sides.ravel())), shape=(sides.size // row_length, players))


def _most_likely(sides: Numbers, wins: Numbers, players: int) -> tuple[Numbers, Numbers]:
    """Return the log strengths, and the information on each of them."""
    partners, seats = sides.shape[2], sides[0].size
    design = _seats(sides, np.array(1 / partners), partners, players)
    scales = 1 / np.sqrt(design.sum(axis=0) + 1)  # These even out players with few games and with many.

    def unlikeliness(point: Numbers) -> tuple[float, Numbers]:
        prior = point * scales / _PRIOR_SPREAD**2
        logs = log_softmax((design @ (point * scales)).reshape(wins.shape), axis=1)
        slopes = design.T @ (np.exp(logs) - wins).ravel() + prior
        return prior @ (point * scales) / 2 - (wins * logs).sum(), slopes * scales

    best = minimize(unlikeliness, np.zeros(players), jac=True, method="L-BFGS-B", options={"ftol": 1e-13})
    strengths = best.x * scales
    chances = softmax((design @ strengths).reshape(wins.shape), axis=1)
    expected = _seats(sides, chances[:, :, None] / partners, seats, players)
    information = design.power(2).T @ chances.ravel() - expected.power(2).sum(axis=0)
    return strengths, information + 1 / _PRIOR_SPREAD**2


def _linked_groups(sides: Numbers, players: int) -> Numbers:
    seated = _seats(sides, np.array(1.0), sides[0].size, players)
    return connected_components(seated.T @ seated, directed=False)[1]
