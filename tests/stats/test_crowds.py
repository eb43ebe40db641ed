"""The figures for many players at once agree with those for a few, and their intervals cover."""

import numpy as np
import pytest

from ludosim.stats.crowd_ratings import crowd_ratings
from ludosim.stats.ratings import MEAN_RATING, POINTS_PER_LOG, fit_ratings
from ludosim.stats.ratios import GroupedRatios, Ratio


def games_among(strengths, games, shape, rng):
    sides = rng.random((games, len(strengths))).argsort(axis=1)[:, : np.prod(shape)].reshape(games, *shape)
    winners = (strengths[sides].mean(axis=2) + rng.gumbel(size=(games, shape[0]))).argmax(axis=1)
    return sides, np.eye(shape[0])[winners]


def test_a_few_players_get_the_ratings_of_a_tournament():
    sides, wins = games_among(np.array([0, 0.5, 1, -1]), 3000, (3, 1), np.random.default_rng(1))
    held = np.eye(4)[sides[:, :, 0]]
    expected = fit_ratings(held.sum(axis=1), (held * wins[:, :, None]).sum(axis=1))
    assert crowd_ratings(sides, wins, 4)[0] == pytest.approx(expected.points, abs=1)


@pytest.mark.parametrize("shape", [(2, 1), (4, 1), (2, 2)])
def test_the_intervals_of_a_crowd_cover(shape):
    rng = np.random.default_rng(2)
    strengths = rng.normal(0, 0.4, 300)
    points, margins = crowd_ratings(*games_among(strengths, 8000, shape, rng), 300)
    truth = MEAN_RATING + POINTS_PER_LOG * (strengths - strengths.mean())
    assert 0.9 < (np.abs(points - truth) <= margins)[~np.isnan(points)].mean() < 0.99


def test_too_few_games_or_no_link_give_no_rating():
    pairs = [[0, 1]] * 30 + [[1, 2]] * 30 + [[3, 4]] * 40 + [[5, 0]] * 29 + [[6, 6]] * 50
    points, _ = crowd_ratings(np.array(pairs)[:, :, None], np.eye(2)[np.arange(len(pairs)) % 2], 7)
    assert np.flatnonzero(~np.isnan(points)).tolist() == [0, 1, 2]


def test_each_group_gets_the_ratio_of_its_own_units():
    rng = np.random.default_rng(3)
    groups, bottoms = rng.integers(3, size=60), rng.integers(0, 9, 60)
    tops = rng.binomial(bottoms, 0.3)
    found = GroupedRatios.of(groups, 3, tops, bottoms).within("x", -9, 9)
    for group in range(3):
        expected = Ratio.of_counts(tops[groups == group], bottoms[groups == group]).interval()
        assert [each[group] for each in found.values()] == pytest.approx(expected)


@pytest.mark.parametrize(("games", "mistakes"), [(3, 20), (10, 0.3), (100, 5)])
def test_the_interval_of_skewed_amounts_covers(games, mistakes):
    rng, groups = np.random.default_rng(4), np.arange(4000 * games) // games
    tops = rng.gamma(0.5 * rng.poisson(mistakes, len(groups)), 0.03)
    found = GroupedRatios.of(groups, 4000, tops, np.ones(len(groups))).of_amounts("x", 0.04)
    truth = mistakes * 0.015
    assert ((found["x_low"] <= truth) & (truth <= found["x_high"])).mean() > 0.94
