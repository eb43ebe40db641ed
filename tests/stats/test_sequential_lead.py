"""The error rates of the test of a mean lead, on leads drawn with known means."""

from collections import Counter

import numpy as np
import pytest

from ludosim.stats.sequential import SequentialTest, Verdict
from ludosim.stats.sequential_lead import Leads, LeadTest, running_leads

SETTINGS = SequentialTest(0.05, 0.05, 0.05)
TEST, TRIALS, GAMES = LeadTest(SETTINGS), 300, 6000
# Each has a mean of 0.
NOISES = {
    "pairs that differ often": lambda rng: rng.choice([-1, 0, 1], GAMES, p=[0.25, 0.5, 0.25]),
    "pairs that seldom differ": lambda rng: rng.choice([-1, 0, 1], GAMES, p=[0.01, 0.98, 0.01]),
    "a rare large loss": lambda rng: np.where(rng.random(GAMES) < 0.02, -0.931, 0.019),
    "seats of unequal worth": lambda rng: rng.normal(0, 0.1, GAMES) + np.tile([0.3, -0.3], GAMES // 2),
    "luck-adjusted, skewed and beyond -1": lambda rng: 0.3 - rng.exponential(0.3, GAMES),
}


def simulate(noise, lead, trials=TRIALS):
    rng = np.random.default_rng(1)
    for _ in range(trials):
        leads = NOISES[noise](rng) + lead
        yield TEST.first_verdict(running_leads(Leads(0, 0, 0, 0, 0), leads, -leads)[1::2])


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISES)
def test_equal_agents_are_seldom_called_different(noise):
    verdicts = Counter(verdict for verdict, _ in simulate(noise, 0))
    assert max(verdicts[Verdict.BETTER], verdicts[Verdict.WORSE]) <= TRIALS * SETTINGS.alpha / 2
    assert verdicts[Verdict.WITHIN_MARGIN] >= 0.9 * TRIALS


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("lead", "right"), [(0.05, Verdict.BETTER), (-0.05, Verdict.WORSE)])
def test_a_lead_of_one_margin_is_seldom_missed(noise, lead, right):
    assert sum(verdict is right for verdict, _ in simulate(noise, lead)) >= TRIALS * (1 - SETTINGS.beta)


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISES)
def test_the_interval_holds_the_truth_and_agrees_with_the_verdict(noise):
    held = 0
    for verdict, leads in simulate(noise, 0.02, trials=100):
        low, high = TEST.interval(leads)
        agrees = {"better": low >= 0, "worse": high <= 0, "within the margin": low >= -0.05 and high <= 0.05}
        assert agrees.get(verdict, True)
        held += low <= 0.02 <= high
    assert held >= 95


def test_less_noise_takes_fewer_games():
    often, seldom = (
        np.median([leads.games for _, leads in simulate(f"pairs that {words}", 0, trials=15)])
        for words in ("differ often", "seldom differ")
    )
    assert seldom < often / 5


def test_one_game_rules_nothing_out():
    assert TEST.interval(Leads(1, 1, 1, -1, 1)) == (-1, 1)
