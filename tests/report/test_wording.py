import math

import pytest

from ludosim.arena.result_tables import mean_of_games
from ludosim.report.wording import (
    interval,
    listed,
    printable,
    rate_interval,
    rate_with_interval,
    with_interval,
    with_margin,
)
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


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ((483.42, 481.05, 485.81), "483.4 ±2.4"),
        ((1.5, 1.4999, 1.5001), "1.5 ±0.1"),
        ((2.5, 2.5, 2.5), "2.5"),
        ((1, 1, 1.41), "1.0 (1.0 to 1.5)"),
        ((19, 0, 38.5), "19.0 (0.0 to 38.5)"),
        ((2191.6, 95.17, 15_007), "2,191.6 (95.1 to 15,007.0)"),
        ((12, 10.29, math.nan), "12.0 (10.2 or more)"),
        ((-12, math.nan, -10.29), "-12.0 (-10.2 or less)"),
        ((12, math.nan, math.nan), "12.0"),
    ],
)
def test_only_a_symmetric_interval_is_written_as_a_margin(figures, words):
    assert with_margin(Estimate(*figures).named("mean"), "mean", 1) == words


def test_a_mean_of_games_that_did_not_end_is_a_least_value():
    stats = Estimate(200, 198, 202).named("mean_rolls") | {"games": 1000}
    assert mean_of_games(stats | {"unfinished": 1}, "mean_rolls", 0) == "200 ±2"
    assert mean_of_games(stats | {"unfinished": 100}, "mean_rolls", 0) == "at least 200"


def test_a_name_is_escaped_only_if_it_could_steer_the_terminal():
    assert printable("Mei\N{IDEOGRAPHIC SPACE}Lin") == "Mei\N{IDEOGRAPHIC SPACE}Lin"
    assert printable("a\x1b[2J") == r"'a\x1b[2J'"
