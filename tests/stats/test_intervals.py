"""The intervals of means, on small and one-sided samples, and of rates with undecided games."""

import numpy as np
import pytest
from scipy import stats

from ludosim.stats.intervals import Trials, bounded_mean, least_rate, mean, mean_count, proportion

PLACES, COUNTS = np.arange(1, 5), np.arange(400)


def mean_place(values, counts):
    return bounded_mean(values, counts, 1, 4)


def coverage(interval, values, chances, games):
    chances = np.divide(chances, np.sum(chances))
    samples = np.random.default_rng(1).multinomial(games, chances, 400)
    found = (interval(values[counts > 0], counts[counts > 0]) for counts in samples)
    return np.mean([low <= values @ chances <= high for _, low, high in found])


@pytest.mark.parametrize("games", [2, 5, 20, 100])
@pytest.mark.parametrize("chances", [(95, 5, 0, 0), (83, 12, 4, 1), (5, 10, 20, 65), (1, 1, 1, 1)])
def test_a_mean_place_is_covered_in_small_and_one_sided_samples(chances, games):
    """In the smallest samples it dips as Wilson's does."""
    assert coverage(mean_place, PLACES, chances, games) >= (0.88 if games == 2 else 0.92)


@pytest.mark.parametrize("games", [2, 5, 20, 100])
@pytest.mark.parametrize("counts", [stats.poisson(0.05), stats.poisson(4), stats.nbinom(2, 0.05)])
def test_a_mean_count_is_covered_though_counts_are_rare_or_skewed(counts, games):
    assert coverage(mean_count, COUNTS, counts.pmf(COUNTS), games) >= 0.92


@pytest.mark.parametrize("hits", [0, 1, 7, 20])
def test_with_values_only_at_its_ends_a_bounded_mean_has_wilsons_interval(hits):
    wilson = stats.binomtest(hits, 20).proportion_ci(method="wilson")
    found = bounded_mean(np.array([1, 4]), np.array([20 - hits, hits]), 1, 4)
    assert found[1:] == pytest.approx(1 + 3 * np.array(wilson))


@pytest.mark.parametrize("interval", [mean_place, mean_count])
def test_equal_values_leave_doubt_on_both_sides(interval):
    _, low, high = interval(np.array([2]), np.array([50]))
    assert 1 < low < 2 < high < 3


@pytest.mark.parametrize("interval", [mean_place, mean_count])
def test_many_games_give_students_interval(interval):
    counts = 10_000 * np.array([83, 12, 4, 1])
    student, found = mean(PLACES, counts), interval(PLACES, counts)
    assert np.diff(found) == pytest.approx(np.diff(student), rel=0.01)


def test_a_count_has_no_negative_bound():
    assert mean_count(np.array([1, 9]), np.array([1, 1])).low == 0


def test_a_rate_allows_for_any_outcome_of_the_undecided_games():
    assert Trials(30, 0, 100).rate() == proportion(30, 100)
    assert Trials(30, 50, 100).rate() == (0.6, proportion(30, 100).low, proportion(80, 100).high)


def test_parts_of_hits_get_the_score_interval_of_their_own_variance():
    parts, games = np.array([0, 1 / 3, 1 / 2, 1]), np.array([50, 9, 21, 20])
    trials = Trials(parts @ games, 0, 100, shared=(parts * (1 - parts)) @ games)
    assert trials.rate() == pytest.approx(bounded_mean(parts, games, 0, 1))
    whole = proportion(trials.hits, 100)
    assert whole.low < trials.rate().low < trials.rate().high < whole.high
    variance = np.repeat(parts, games).var()
    assert trials.dispersion == pytest.approx(variance / (whole.value * (1 - whole.value)))


def test_games_that_were_all_tied_do_not_rule_a_win_out():
    rate = Trials(5, 0, 10, shared=2.5).rate()
    assert 0 < rate.low < 0.4 < 0.6 < rate.high < 1


def test_the_least_rate_rises_with_every_part_of_a_hit():
    bounds = least_rate(np.arange(25) / 12, 10, 0.025)
    assert bounds[0] == 0
    assert (np.diff(bounds) > 0).all()
