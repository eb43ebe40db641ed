"""The interval of a ratio of two sums over independent units, such as games, by the delta method."""

import math
from typing import Any, NamedTuple, Self

from numpy.typing import NDArray

from ludosim.stats.intervals import TAIL, UNDEFINED, Estimate, proportion, score_margin, t_quantile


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
