"""Intervals, of 95% unless a tail is given, with the game as the sampling unit. What is undefined is NaN."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

TAIL = 0.025  # the chance that one bound of an interval is wrong
FEWEST_FOR_A_MEAN = 30  # counts in a game are skewed, so Student's interval needs some games


def z_quantile(tail: float) -> float:
    return -NormalDist().inv_cdf(tail)


def t_quantile(freedom: float, tail: float = TAIL) -> float:
    return -float(stdtrit(freedom, tail))


Z = NormalDist().inv_cdf(1 - TAIL)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def scaled(self, factor: float) -> "Estimate":
        return Estimate(*(number * factor for number in self))

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


UNDEFINED = Estimate(math.nan, math.nan, math.nan)


def proportion(hits: float, games: float) -> Estimate:
    """Wilson's interval. scipy.stats has it too, but takes longer to import than a small match to play."""
    if not games:
        return UNDEFINED
    centre = (hits + Z**2 / 2) / (games + Z**2)
    half_width = Z * math.sqrt(hits * (games - hits) / games + Z**2 / 4) / (games + Z**2)
    low, high = centre - half_width if hits else 0.0, centre + half_width if hits < games else 1.0
    return Estimate(hits / games, low, high)


def least_rate(hits: Any, games: Any, tail: float) -> NDArray[Any]:
    """Clopper and Pearson's bound, for numbers or arrays. Unlike Wilson's it is right far out in the tail."""
    return np.where(hits > 0, betaincinv(np.maximum(hits, 1), games - hits + 1, tail), 0)


def mean(values: NDArray[Any], counts: NDArray[Any]) -> Estimate:
    """Student's interval, from the games with each value. Exact sums keep it the same on any CPU."""
    games = int(counts.sum())
    if not games:
        return UNDEFINED
    average = math.fsum(values * counts.astype(float)) / games
    if games == 1:
        return Estimate(average, math.nan, math.nan)
    variance = math.fsum((values - average) ** 2 * counts) / (games - 1)
    half_width = t_quantile(games - 1) * math.sqrt(variance / games)
    return Estimate(average, average - half_width, average + half_width)
