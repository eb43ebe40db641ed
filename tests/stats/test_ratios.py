"""The interval of a ratio of sums."""

import math

import numpy as np
import pytest
from scipy import stats

from ludosim.stats.ratios import Ratio


def test_over_a_count_of_units_it_is_students_interval_of_a_mean():
    values = np.array([3, 9, 4, 4, 12, 7])
    estimate = Ratio.of_counts(values, np.ones(6, int)).interval()
    assert estimate[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


@pytest.mark.slow
@pytest.mark.parametrize("interval", [Ratio.interval, Ratio.rate_interval])
def test_it_covers_though_the_trials_of_a_unit_hang_together(interval):
    rng = np.random.default_rng(1)
    trials = rng.integers(1, 30, (2000, 200))
    hits = rng.binomial(trials, rng.beta(1, 3, trials.shape))
    estimates = map(interval, map(Ratio.of_counts, hits, trials))
    assert np.mean([low <= 0.25 <= high for _, low, high in estimates]) == pytest.approx(0.95, abs=0.02)


def test_large_whole_numbers_lose_nothing_to_rounding():
    assert Ratio.of_counts(10**12 + np.array([0, 2]), np.ones(2, int)).variance == 1


def test_too_few_units_give_no_bounds():
    one, none = (Ratio.of_counts(np.array([2, 0]), np.array([bottom, 0])) for bottom in (4, 0))
    assert one.interval().value == 0.5
    assert math.isnan(one.interval().low)
    assert one.count_interval(lowest=-1) == (0.5, -1, 1)
    assert math.isnan(none.value)
