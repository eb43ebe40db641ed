"""The interval of a ratio of two sums over independent units, such as games, by the delta method."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaincinv, stdtrit

from ludosim.stats.intervals import TAIL, UNDEFINED, Estimate, Z, proportion, score_margin, t_quantile


class Ratio(NamedTuple):
    """Sums over the units. Python's whole numbers keep them exact, so that nothing cancels in rounding."""

    units: float
    top: float
    bottom: float
    top_squares: float
    products: float  # of each unit's top and bottom
    bottom_squares: float

    @classmethod
    def of_counts(cls, tops: NDArray[Any], bottoms: NDArray[Any]) -> Self:
        """A unit with nothing to count is left out."""
        top, bottom = (counts[bottoms != 0].astype(object) for counts in (tops, bottoms))
        return cls(len(top), top.sum(), bottom.sum(), top @ top, top @ bottom, bottom @ bottom)

    @property
    def value(self) -> float:
        return self.top / self.bottom if self.bottom else math.nan

    @property
    def variance(self) -> float:
        units, top, bottom, top_squares, products, bottom_squares = self
        if units < 2 or not bottom:
            return math.nan
        residuals = bottom**2 * top_squares - 2 * top * bottom * products + top**2 * bottom_squares
        return max(residuals, 0) * units / (units - 1) / bottom**4

    def interval(self, tail: float = TAIL) -> Estimate:
        """Give Student's interval."""
        margin = t_quantile(self.units - 1, tail) * math.sqrt(self.variance)
        return Estimate(self.value, self.value - margin, self.value + margin)

    def rate_interval(self) -> Estimate:
        """Give Wilson's interval for a share, from as many independent trials as would vary so much."""
        rate = self.value
        trials = min(rate * (1 - rate) / self.variance, self.bottom) if self.variance else self.units
        return proportion(rate * trials, trials)._replace(value=rate)

    def count_interval(self, lowest: float, tail: float = TAIL, highest: float = 1) -> Estimate:
        """Give an interval for tops that are counts, widened so that no rare event seems impossible."""
        if self.units < 2:
            return Estimate(self.value, lowest, highest) if self.units else UNDEFINED
        t = t_quantile(self.units - 1, tail)
        margin = score_margin(t * math.sqrt(self.variance), t**2 / self.bottom)
        return Estimate(self.value, max(self.value - margin, lowest), min(self.value + margin, highest))


class GroupedRatios(NamedTuple):
    """A ratio for each of many groups at once, as arrays by group."""

    values: NDArray[Any]
    margins: NDArray[Any]  # of Student's intervals; NaN for a group with under two units
    bottoms: NDArray[Any]

    @classmethod
    def of(cls, groups: NDArray[Any], count: int, tops: NDArray[Any], bottoms: NDArray[Any]) -> Self:
        """The arrays have an item for each unit. A unit with nothing to count is left out."""
        units, top, bottom = (np.bincount(groups, each, count) for each in (bottoms != 0, tops, bottoms))
        with np.errstate(divide="ignore", invalid="ignore"):
            values = top / bottom
            residuals = np.bincount(groups, (tops - values[groups] * bottoms) ** 2, count)
            spreads = np.sqrt(residuals * units / (units - 1)) / bottom
        distinct, of_group = np.unique(units, return_inverse=True)
        return cls(values, -stdtrit(distinct - 1, TAIL)[of_group] * spreads, bottom)

    def within(self, name: str, lowest: float, highest: float) -> dict[str, NDArray[Any]]:
        """Give Student's intervals, cut to the range that the ratio can have."""
        low, high = (np.clip(self.values + side * self.margins, lowest, highest) for side in (-1, 1))
        return {name: self.values, f"{name}_low": low, f"{name}_high": high}

    def of_amounts(self, name: str, large: float) -> dict[str, NDArray[Any]]:
        """Give gamma intervals (Fay and Feuer), for tops that add up amounts which are mostly small.

        The upper bound allows for one more amount that is `large`, so that none seems impossible.
        """
        values, variances = self.values, (self.margins / Z) ** 2
        with np.errstate(divide="ignore", invalid="ignore"):
            further = large / self.bottoms
            low = np.where(variances == 0, values, _gamma_quantile(values, variances, TAIL))
            high = _gamma_quantile(values + further, variances + further**2, 1 - TAIL)
        return {name: values, f"{name}_low": low, f"{name}_high": np.maximum(high, values)}


def _gamma_quantile(means: NDArray[Any], variances: NDArray[Any], share: float) -> NDArray[Any]:
    return gammaincinv(means**2 / variances, share) * variances / means  # type: ignore[no-any-return]
