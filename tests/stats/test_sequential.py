"""The sequential test's error rates, on games drawn with known chances."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from ludosim import InputError
from ludosim.stats.sequential import SequentialTest, Verdict
from ludosim.studies.compare.options import CompareOptions

TEST = SequentialTest(0.1, 0.05, 0.05)
TRIALS, GAMES = 500, 1500


def simulate(test, chances, no_winner=0.0, trials=TRIALS):
    """A verdict and a score for each trial. `chances` are those of a win in each seating."""
    rng = np.random.default_rng(1)
    for _ in range(trials):
        draws = rng.random((GAMES // len(chances), len(chances)))
        outcomes = draws < 2, draws < chances, draws >= np.add(chances, no_winner)
        yield test.first_verdict(np.stack(outcomes, axis=2).sum(axis=1).cumsum(axis=0))


def rates(*arguments, **options):
    verdicts = Counter(verdict for verdict, _ in simulate(*arguments, **options))
    return {verdict: verdicts[verdict] / verdicts.total() for verdict in Verdict}


@pytest.mark.slow
@pytest.mark.parametrize("chances", [[0.5, 0.5], [0.9, 0.1], [0.7, 0.7, 0.7, 0.3, 0.3, 0.3]])
def test_equal_agents_are_seldom_called_different_whatever_the_seats_are_worth(chances):
    found = rates(TEST, chances)
    assert max(found[Verdict.BETTER], found[Verdict.WORSE]) <= TEST.alpha / 2
    assert found[Verdict.WITHIN_MARGIN] >= 1 - TEST.alpha


@pytest.mark.slow
@pytest.mark.parametrize(("share", "right"), [(0.6, Verdict.BETTER), (0.4, Verdict.WORSE)])
def test_a_difference_of_one_margin_is_seldom_missed(share, right):
    assert rates(TEST, [share, share])[right] >= 1 - TEST.beta


@pytest.mark.slow
def test_each_error_rate_can_be_set_apart_from_the_other():
    loose_alpha, loose_beta = replace(TEST, alpha=0.4, beta=0.01), replace(TEST, alpha=0.01, beta=0.4)
    false_alarms = [1 - rates(test, [0.5, 0.5])[Verdict.WITHIN_MARGIN] for test in (loose_beta, loose_alpha)]
    misses = [rates(test, [0.6, 0.6])[Verdict.WITHIN_MARGIN] for test in (loose_alpha, loose_beta)]
    for strict, loose in (false_alarms, misses):
        assert strict <= 0.01 < loose <= 0.4


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.5, 0.56, 0.9])
def test_the_interval_holds_the_truth_after_stopping(share):
    intervals = [TEST.interval(score) for _, score in simulate(TEST, [share, share], trials=100)]
    assert np.mean([low <= share <= high for low, high in intervals]) >= 0.95


def test_the_interval_agrees_with_the_verdict():
    test, seen = replace(TEST, alpha=0.2), set()
    for verdict, score in simulate(test, [0.53, 0.53], trials=40):
        low, high = test.interval(score)
        agrees = {"better": low > 0.5, "worse": high < 0.5, "within the margin": low > 0.4 and high < 0.6}
        assert agrees[verdict]
        seen.add(verdict)
    assert seen >= {Verdict.BETTER, Verdict.WITHIN_MARGIN}


@pytest.mark.slow
@pytest.mark.parametrize(("share", "most_games"), [(1.0, 12), (0.9, 25), (0.1, 25), (0.75, 65)])
def test_a_lopsided_pair_takes_tens_of_games(share, most_games):
    games = [score.games for _, score in simulate(replace(TEST, margin=0.01), [share, share], trials=100)]
    assert np.mean(games) <= most_games


@pytest.mark.slow
@pytest.mark.parametrize(
    ("share", "wrong"),
    [(0.5, {Verdict.BETTER, Verdict.WORSE}), (0.6, {Verdict.WITHIN_MARGIN, Verdict.WORSE})],
)
def test_the_error_rates_hold_with_parts_of_a_win(share, wrong):
    rng, parts, verdicts = np.random.default_rng(1), [0, 1 / 3, 1 / 2, 2 / 3, 1], []
    for _ in range(TRIALS):
        wins = rng.choice(parts, GAMES, p=[0.85 - share, 0.05, 0.2, 0.05, share - 0.15]).cumsum()
        games = np.arange(1, GAMES + 1)
        verdict, score = TEST.first_verdict(np.column_stack([games, wins, games - wins]))
        assert score.decided == score.games
        verdicts.append(verdict)
    assert sum(verdict in wrong for verdict in verdicts) / TRIALS <= 0.05
    assert verdicts.count(Verdict.UNDECIDED) / TRIALS <= 0.05


def test_games_without_a_winner_cannot_hide_a_loss():
    """An agent that stalls most of the games that it would lose wins four in five of the others."""
    assert rates(TEST, [0.4, 0.4], no_winner=0.5, trials=100)[Verdict.UNDECIDED] == 1


@pytest.mark.parametrize("typed", ["0.02", "2%", " 2 % ", "2e-2", 0.02])
def test_a_margin_is_a_share_or_a_percentage(typed):
    assert CompareOptions("new", "old", margin=typed).margin == 0.02


@pytest.mark.parametrize("setting", [{"margin": 2}, {"margin": "-1%"}, {"alpha": 0}, {"beta": "nan"}])
def test_a_setting_out_of_range_is_refused(setting):
    with pytest.raises(InputError, match=f"{next(iter(setting))}: must be from .* such as 0.02 or 2%"):
        CompareOptions("new", "old", **setting)
