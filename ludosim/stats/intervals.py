"""Intervals, of 95% unless a tail is given, with the game as the sampling unit. What is undefined is NaN."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

TAIL = 0.025  # the chance that one bound of an interval is wrong
FEWEST_FOR_A_MEAN = 30  # counts in a game are skewed, so Student's interval needs some games
_FEW = 0.01


def are_many(unfinished: Any, games: Any) -> Any:
    """Say whether too many games were cut short for a figure to be trusted. Arrays work as numbers do."""
    return unfinished > _FEW * games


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


def proportion(hits: float, games: float, shared: float = 0) -> Estimate:
    """Give Wilson's interval. scipy.stats has it, but takes longer to import than a small match to play.

    A game may be a part x of a hit, and `shared` is the sum of x (1 - x). Such games vary less, by that much,
    and get the interval of `bounded_mean`. To leave `shared` out only widens the interval.
    """
    if not games:
        return UNDEFINED
    if shared:
        variance = max(hits * (games - hits) / games - shared, 0) / games
        return _score_interval(games, hits / games, variance, 0, 1)
    centre = (hits + Z**2 / 2) / (games + Z**2)
    half_width = Z * math.sqrt(hits * (games - hits) / games + Z**2 / 4) / (games + Z**2)
    low, high = centre - half_width if hits else 0.0, centre + half_width if hits < games else 1.0
    return Estimate(hits / games, low, high)


def least_rate(hits: Any, games: Any, tail: float) -> NDArray[Any]:
    """Give Clopper and Pearson's lower bound, which unlike Wilson's is right far out in the tail."""
    return np.where(hits > 0, betaincinv(np.where(hits > 0, hits, 1), games - hits + 1, tail), 0)


class Trials(NamedTuple):
    """Games, of which some were cut short before they were either hit or miss."""

    hits: float
    undecided: int
    games: float
    shared: float = 0  # as for `proportion`

    @property
    def dispersion(self) -> float:
        """The variance of the decided games, as a share of what it would be if all hits were whole."""
        if not self.shared:
            return 1
        decided = self.games - self.undecided
        return max(1 - self.shared * decided / (self.hits * (decided - self.hits)), 0)

    def rate(self) -> Estimate:
        """Give the rate among the decided games, with bounds that hold however the rest would have ended."""
        if self.games == self.undecided:
            return UNDEFINED
        worst, best = self.extremes()
        return Estimate(self.hits / (self.games - self.undecided), worst.low, best.high)

    def extremes(self) -> tuple[Estimate, Estimate]:
        """Give the rate if all the undecided games were misses, and the rate if all were hits."""
        worst, best = (proportion(self.hits + more, self.games, self.shared) for more in (0, self.undecided))
        return worst, best


def mean(values: NDArray[Any], counts: NDArray[Any]) -> Estimate:
    """Give Student's interval from the count of games with each value. It suits values that always vary."""
    games, average, variance, _ = _moments(values, counts)
    if games < 2:
        return Estimate(average, math.nan, math.nan)
    half_width = t_quantile(games - 1) * math.sqrt(variance / (games - 1))
    return Estimate(average, average - half_width, average + half_width)


def bounded_mean(values: NDArray[Any], counts: NDArray[Any], lowest: float, highest: float) -> Estimate:
    """Give a score interval for values in a known range. If all lie at its two ends, this is Wilson's.

    Each bound is the mean of the sample mixed with as much of that end as the games cannot rule out.
    """
    games, average, variance, _ = _moments(values, counts)
    return _score_interval(games, average, variance, lowest, highest) if games else UNDEFINED


def _score_interval(games: float, average: float, variance: float, lowest: float, highest: float) -> Estimate:
    def reach(room: float) -> float:
        if room <= 0:
            return 0
        lean = Z**2 * (room - variance / room) / 2
        return (lean + math.sqrt(lean**2 + (games + Z**2) * Z**2 * variance)) / (games + Z**2)

    return Estimate(average, average - reach(average - lowest), average + reach(highest - average))


def mean_count(values: NDArray[Any], counts: NDArray[Any]) -> Estimate:
    """Give Student's interval, widened for counts, which may all be equal, or now and then be very large."""
    games, average, variance, third_moment = _moments(values, counts)
    if games < 2:
        return Estimate(average, math.nan, math.nan)
    student = t_quantile(games - 1) * math.sqrt(variance / (games - 1))
    # `growth` is how fast the variance grows with the mean, which for Poisson's counts is 1.
    growth = max(third_moment / variance, math.sqrt(variance), 1) if variance else 1
    below, above = (score_margin(student, Z**2 * each / games) for each in (1, growth))
    return Estimate(average, max(average - below, 0), average + above)


def adjusted_mean(values: NDArray[Any], lowest: float, highest: float) -> Estimate:
    """Give the interval of luck-adjusted results, whose true mean lies in this range though they may not."""
    games, _, variance, third_moment = _moments(values, np.ones(len(values)))
    student = mean(values, np.ones(games))
    return allowing_for_rare_games(
        student, games, third_moment / variance if variance else 0, lowest, highest
    )


def allowing_for_rare_games(
    student: Estimate, games: float, skew: float, lowest: float, highest: float
) -> Estimate:
    """Widen Student's interval for results that are mostly alike but now and then far off, and clip it.

    `skew` is their third central moment over their variance: about how far off the rare results lay.
    Others may not have shown yet, so each margin is at least Wilson's for games that all ended alike. That
    floor fades as the rarer outcome is seen more often.
    """
    value = min(max(student.value, lowest), highest)
    if games < 2:
        return Estimate(value, math.nan, math.nan)
    near, far = sorted((value - lowest, highest - value))
    rarer_outcomes = games * near / (near + far)
    unseen = far * Z**2 / (games + Z**2) * Z**2 / (rarer_outcomes + Z**2)
    below, above = (
        max(score_margin(student.high - student.value, Z**2 * max(lean, 0) / games), unseen)
        for lean in (-skew, skew)
    )
    return Estimate(value, max(value - below, lowest), min(value + above, highest))


def score_margin(margin: float, least: float) -> float:
    """Widen a margin as a count's score interval does. A sample that did not vary gets the margin `least`."""
    return math.hypot(margin, least / 2) + least / 2


def _moments(values: NDArray[Any], counts: NDArray[Any]) -> tuple[int, float, float, float]:
    """Return the games, the mean and the next two central moments. Exact sums make them alike on any CPU."""
    games = int(counts.sum())
    if not games:
        return 0, math.nan, math.nan, math.nan
    average = math.fsum(values * counts.astype(float)) / games
    distances = values - average
    squares = distances * distances * counts
    return games, average, math.fsum(squares) / games, math.fsum(squares * distances) / games
