"""What a win rate says of chance. One player has one side, and copies of another have the rest."""

import math
from bisect import bisect_left
from functools import partial

import numpy as np
from scipy.special import bdtr, bdtrc

from ludosim.stats.intervals import UNDEFINED, Estimate

SURE_ENOUGH = 0.9
MOST_GAMES = 100_000


def dice_share(rate: Estimate, sides: int) -> Estimate:
    """Give the share of the variance of a side's result that is left once one knows who plays that side."""
    if math.isnan(rate.value):
        return UNDEFINED

    def share(wins: float) -> float:
        return 1 - ((sides * wins - 1) / (sides - 1)) ** 2

    nearest_to_even = min(max(1 / sides, rate.low), rate.high)
    return Estimate(share(rate.value), min(share(rate.low), share(rate.high)), share(nearest_to_even))


def games_to_lead(rate: Estimate, sides: int) -> Estimate:
    """Count the games after which the player leads a given rival 9 times in 10, or inf beyond MOST_GAMES."""
    if math.isnan(rate.value):
        return UNDEFINED
    return Estimate(*(_games_to_lead(each, sides) for each in (rate.value, rate.high, rate.low)))


def _games_to_lead(rate: float, sides: int) -> float:
    if rate <= 1 / sides:
        return math.inf
    counts = range(1, MOST_GAMES, 2 if sides == 2 else 1)  # Between two, an even count only adds draws.
    first = bisect_left(counts, True, key=partial(_is_sure_to_lead, rate, sides))
    return float(counts[first]) if first < len(counts) else math.inf


def _is_sure_to_lead(rate: float, sides: int, games: int) -> bool:
    """Chernoff's bound gives the answer for large counts, whose exact chance is slow to sum."""
    rivals_rate = max(1 - rate, 0) / (sides - 1)
    most_chance_of_not = math.exp(-games * (math.sqrt(rate) - math.sqrt(rivals_rate)) ** 2)
    return most_chance_of_not < 1 - SURE_ENOUGH or chance_of_leading(rate, sides, games) >= SURE_ENOUGH


def chance_of_leading(rate: float, sides: int, games: int) -> float:
    either = min(rate + (1 - rate) / (sides - 1), 1)
    won_by_either = np.arange(games + 1)
    weights = np.diff(bdtr(won_by_either, games, either), prepend=0)
    leading = bdtrc(won_by_either[1:] // 2, won_by_either[1:], rate / either)
    return float((weights[1:] * leading).sum())  # A long dot product would take every core.
