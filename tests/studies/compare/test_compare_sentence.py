"""The sentence of a comparison supports its verdict."""

import re

import numpy as np
import pytest

import ludosim
from ludosim.stats.sequential import SequentialTest
from ludosim.studies.compare.data import comparison_data
from ludosim.studies.compare.fixtures import ComparisonOptions, comparison_fixtures
from ludosim.studies.compare.play import Comparison, Totals


def stopped_at_a_share_of(share):
    games, test = np.arange(2, 60_000, 2), SequentialTest()
    wins = (share * games).round().astype(int)
    verdict, score = test.first_verdict(np.column_stack([games, wins, games - wins]))
    (fixture,) = comparison_fixtures(
        "fast", "mixed", None, ludosim.Rules(players=2), ComparisonOptions(seed=1)
    )
    totals = Totals(fixture)
    totals.games, totals._parts_won[:], totals._parts_lost = score.games, score[1:], score.losses
    return comparison_data(Comparison(test, verdict, (totals,), None))


@pytest.mark.parametrize(
    ("share", "verdict", "above", "below"),
    [(0.488, "worse", 0, 50), (0.512, "better", 50, 100), (0.501, "within the margin", 49, 51)],
)
def test_the_printed_bounds_clear_the_verdicts_limits(share, verdict, above, below):
    data = stopped_at_a_share_of(share)
    low, high = map(float, re.search(r"interval (\S+)% to (\S+)%", data["sentence"]).groups())
    assert data["verdict"] == verdict
    assert above < low <= 100 * data["win_share_low"] < 100 * data["win_share_high"] <= high < below
    assert ("overstate" in data["sentence"]) == (verdict != "within the margin")
