"""A verdict on a mode's fairness must hold for the whole interval of its largest edge."""

import pytest

from ludosim.stats.intervals import Estimate
from ludosim.studies.balance.measures import _fairness


@pytest.mark.parametrize(
    ("largest", "verdict"),
    [
        (Estimate(0.034, 0.003, 0.065), "not known yet"),
        (Estimate(0.034, 0.011, 0.057), "unfair"),
        (Estimate(0.005, 0, 0.012), "not known yet"),
        (Estimate(0.005, 0.002, 0.008), "fair"),
    ],
)
def test_the_whole_interval_decides(largest, verdict):
    assert _fairness(largest, 0.01) == verdict
