"""The ratings' fit and intervals, on games drawn from known strengths."""

import math
from itertools import combinations

import choix
import numpy as np
import pytest

from ludosim.stats.ratings import fit_ratings

POINTS = 400 / math.log(10)
TRUE_POINTS = np.array([-150, -60, 0, 10, 200])
TRIALS = 400


def tables_of(size, agents=5):
    return np.array([np.bincount(table, minlength=agents) for table in combinations(range(agents), size)])


def luce_chances(sides, points):
    strengths = sides * np.exp(points / POINTS)
    return strengths / strengths.sum(axis=1, keepdims=True)


def coverage(sides, chances, games, truth):
    """The shares of the ratings' intervals, and of the gaps', that hold the truth."""
    rng, ratings, gaps = np.random.default_rng(1), [], []
    for _ in range(TRIALS):
        fit = fit_ratings(sides, rng.multinomial(games, chances))
        ratings += [fit.of(agent).low <= true <= fit.of(agent).high for agent, true in enumerate(truth)]
        gaps += [
            fit.gap(a, b).low <= truth[a] - truth[b] <= fit.gap(a, b).high
            for a, b in combinations(range(len(truth)), 2)
        ]
    return np.mean(ratings), np.mean(gaps)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "games"), [(2, 20), (2, 1000), (3, 60), (4, 24), (4, 2400)])
def test_intervals_cover_the_truth_95_times_in_100(size, games):
    sides = tables_of(size)
    covered = coverage(sides, luce_chances(sides, TRUE_POINTS), games, 1500 + TRUE_POINTS)
    assert covered == pytest.approx((0.95, 0.95), abs=0.02)


@pytest.mark.slow
def test_intervals_cover_the_truth_when_agents_hold_several_seats():
    sides, points = np.eye(3, dtype=int) + 1, np.array([-100, 20, 80])
    covered = coverage(sides, luce_chances(sides, points), 120, 1500 + points)
    assert covered == pytest.approx((0.95, 0.95), abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(("games", "tied"), [(20, 0.3), (400, 0.3), (400, 0.8)])
def test_intervals_cover_the_truth_when_wins_are_split(games, tied):
    rng, sides, covered = np.random.default_rng(1), np.array([[1, 1]]), []
    chances = 0.6 * (1 - tied), 0.4 * (1 - tied), tied
    truth = POINTS * math.log((chances[0] + tied / 2) / (chances[1] + tied / 2))
    for *outright, ties in rng.multinomial(games, chances, 1000):
        fit = fit_ratings(sides, np.array([outright]) + ties / 2, shared=np.full((2, 2), ties / 4))
        covered.append(fit.gap(0, 1).low <= truth <= fit.gap(0, 1).high)
    assert 0.93 <= np.mean(covered) <= (0.97 if games > 100 else 0.99)  # few games have few possible scores


@pytest.mark.slow
def test_intervals_hold_when_the_model_does_not_fit():
    """Each agent beats all below it 99 times in 100, near or far. The model's own variance fails here."""
    sides, rng = tables_of(2, agents=4), np.random.default_rng(1)
    chances = sides * np.where(sides.cumsum(axis=1) == 1, 0.99, 0.01)
    truth = fit_ratings(sides, chances * 1e12).gap(0, 3).value
    gaps = [fit_ratings(sides, rng.multinomial(5000, chances)).gap(0, 3) for _ in range(TRIALS)]
    assert np.mean([gap.low <= truth <= gap.high for gap in gaps]) == pytest.approx(0.95, abs=0.025)


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 3, 4])
def test_ratings_agree_with_choix(size):
    sides = tables_of(size)
    wins = np.random.default_rng(size).multinomial(2000, luce_chances(sides, TRUE_POINTS))
    games = [
        (winner, [loser for loser in np.flatnonzero(seated) if loser != winner])
        for seated, counts in zip(sides, wins, strict=True)
        for winner in np.repeat(range(5), counts)
    ]
    expected = choix.ilsr_top1(5, games)
    assert fit_ratings(sides, wins).points == pytest.approx(1500 + POINTS * expected, abs=0.2)


def test_400_points_are_odds_of_ten_to_one():
    fit = fit_ratings(np.array([[1, 1]]), np.array([[10**7, 10**6]]))
    assert fit.points == pytest.approx([1700, 1300], abs=0.001)


@pytest.mark.parametrize("games", [2, 1000, 10**12])
@pytest.mark.parametrize("size", [2, 4])
def test_a_clean_sweep_has_finite_ratings_in_the_right_order(size, games):
    sides = tables_of(size, agents=8)
    wins = games * np.eye(8, dtype=int)[sides.argmax(axis=1)]
    fit = fit_ratings(sides, wins)
    assert np.isfinite([fit.of(agent) for agent in range(8)]).all()
    assert (np.diff(fit.points[: 10 - size]) < 0).all()


def test_agents_that_no_games_link_have_no_ratings():
    sides = tables_of(2, agents=3)
    fit = fit_ratings(sides, np.array([[7, 3, 0], [0, 0, 0], [0, 0, 0]]))
    assert np.isnan([*fit.of(0), *fit.gap(0, 1)]).all()


def test_in_one_line_up_a_gap_reaches_what_the_games_without_a_winner_could_make_it():
    wins, no_winner = np.array([[6, 3, 2, 1]]) * 10**11, 4 * 10**11
    gap = fit_ratings(tables_of(4, agents=4), wins, no_winner).gap(0, 1)
    assert gap == pytest.approx(POINTS * np.log([6 / 3, 6 / 7, 10 / 3]), abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 3, 4])
def test_no_choice_of_the_missing_winners_takes_a_figure_out_of_its_interval(size):
    """There are too many games for chance to matter. The worst winners go by a ranking of the agents."""
    rng, sides = np.random.default_rng(size), tables_of(size)
    for _ in range(10):
        no_winner = rng.integers(45 * 10**8, size=len(sides))
        wins = rng.multinomial(10**10 - no_winner, luce_chances(sides, rng.normal(0, 200, sides.shape)))
        fit = fit_ratings(sides, wins, no_winner)
        for _ in range(10):
            winners = np.eye(5)[(sides * (1 + rng.permutation(5))).argmax(axis=1)]
            true = fit_ratings(sides, wins + no_winner[:, None] * winners).points
            assert all(fit.of(agent).low < true[agent] < fit.of(agent).high for agent in range(5))
            for a, b in combinations(range(5), 2):
                assert fit.gap(a, b).low < true[a] - true[b] < fit.gap(a, b).high


def test_a_few_games_without_a_winner_hardly_widen_a_gap():
    sides = tables_of(2)
    wins = np.random.default_rng(1).multinomial(10_000, luce_chances(sides, TRUE_POINTS))
    whole, cut = (fit_ratings(sides, wins, no_winner).gap(0, 1) for no_winner in (0, 1))
    assert 1 < (cut.high - cut.low) / (whole.high - whole.low) < 1.05
