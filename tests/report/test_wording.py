import math

import pytest

from ludosim.report.wording import interval, listed, rate_interval, rate_with_interval, with_interval
from ludosim.stats.intervals import UNDEFINED, Estimate


def test_a_rate_has_one_style_at_any_number_of_decimals():
    row = Estimate(0.542, 0.531, 0.553).named("win_rate")
    assert rate_with_interval(row) == "54.20% (53.10 to 55.30)"
    assert rate_with_interval(row, decimals=1) == "54.2% (53.1 to 55.3)"
    assert rate_interval(row) == "53.10 to 55.30"


def test_negative_bounds_keep_their_signs():
    row = Estimate(0.0042, -0.004, 0.0125).named("gain")
    assert (
        with_interval(row, "gain", scale=100, unit=" points", signed=True) == "+0.42 points (-0.40 to +1.25)"
    )
    assert interval(Estimate(-1200, -1250, -1150).named("rating"), "rating", 0) == "-1,250 to -1,150"


@pytest.mark.parametrize("missing", [None, math.nan])
def test_a_figure_without_bounds_stands_alone(missing):
    row = Estimate(0.5, missing, missing).named("win_rate")
    assert (rate_with_interval(row), rate_interval(row)) == ("50.00%", "n/a")


def test_an_undefined_figure_says_so():
    assert rate_with_interval(UNDEFINED.named("win_rate")) == "n/a"


def test_a_list_in_a_sentence():
    assert [listed("abc"[:count]) for count in range(4)] == ["", "a", "a and b", "a, b and c"]
