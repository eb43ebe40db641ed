"""The sentence of a comparison supports its verdict."""

import re

import numpy as np
import pytest

from ludosim.stats.sequential import SequentialTest
from ludosim.studies.compare.output import verdict_sentence


def stopped_at_a_share_of(share):
    games, test = np.arange(2, 60_000, 2), SequentialTest(0.01, 0.05, 0.05)
    wins = (share * games).round().astype(int)
    verdict, score = test.first_verdict(np.column_stack([games, wins, games - wins]))
    low, high = test.interval(score)
    row = {"verdict": verdict, "new": "a", "old": "b", "games": score.games, "no_winner": 0, **vars(test)}
    row |= {"win_share": score.wins / score.games, "win_share_low": low, "win_share_high": high}
    return row | {"sentence": verdict_sentence(row | {"confidence": test.confidence})}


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
