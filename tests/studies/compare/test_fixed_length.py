"""`compare` with `games`."""

import json

import numpy as np
import pytest

import ludosim
from ludosim import InputError, Rules
from ludosim.plumbing.notices import ResultWarning

RULES = Rules(players=2, pieces=2)
OPPONENTS = ["mixed", "random"]


def test_each_row_is_what_two_plain_matches_give():
    result = ludosim.compare("heuristic@1", "fast", rules=RULES, against=OPPONENTS, games=1001, seed=4)
    table = result.table
    assert list(table.against) == [*OPPONENTS, "on average"]
    for row, opponent in zip(table.itertuples(), OPPONENTS, strict=False):
        new, old = (
            ludosim.match([agent, opponent], RULES, 1001, seed=4).standings.iloc[0]
            for agent in ("heuristic@1", "fast")
        )
        assert (row.win_share, row.win_share_low) == (new.win_rate, new.win_rate_low)
        assert row.difference == pytest.approx(new.win_rate - old.win_rate)
    assert result.difference == pytest.approx(table.difference[:2].mean())
    assert (result.games, result.verdict) == (4004, "better")
    assert result.to_latex().count(r"\begin{tabular") == 1


@pytest.mark.slow
def test_the_interval_holds_the_truth_and_the_estimate_does_not_overstate_it():
    def compared(games, seed):
        return ludosim.compare(
            "mixed", "fast", rules=RULES, against=OPPONENTS, games=games, seed=seed, jobs=1
        )

    truth, runs = compared(300_000, 0).difference, [compared(1000, seed) for seed in range(1, 201)]
    assert 0.92 <= np.mean([run.difference_low <= truth <= run.difference_high for run in runs]) <= 0.99
    assert np.mean([run.difference for run in runs]) == pytest.approx(truth, abs=0.003)


@pytest.mark.parametrize("luck_adjusted", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_few_games_between_equals_decide_nothing(luck_adjusted):
    options = {"rules": RULES, "seed": 1, "luck_adjusted": luck_adjusted}
    for games in (1, 50):
        paired = ludosim.compare("fast", "fast", against="mixed", games=games, **options)
        assert (paired.verdict, paired.difference) == ("undecided", 0)
        assert paired.difference_low < -0.05
    shared = ludosim.compare("fast", "fast", games=50, **options)
    assert (shared.verdict, shared.games) == ("undecided", 50)


def test_games_without_a_winner_widen_the_interval():
    options = {"rules": RULES, "against": "mixed", "games": 400, "seed": 1}
    with pytest.warns(ResultWarning):
        cut = ludosim.compare("heuristic@1", "fast", max_rolls=90, **options)
    whole = ludosim.compare("heuristic@1", "fast", **options)
    assert cut.difference_low < whole.difference_low < whole.difference_high < cut.difference_high


def test_the_settings_of_the_early_stop_are_refused():
    with pytest.raises(InputError, match="alpha: it belongs to the test that stops early"):
        ludosim.compare("fast", "mixed", games=10, alpha=0.01)


@pytest.mark.slow
def test_a_folder_takes_more_games_and_reproduces_but_never_turns_sequential(command, tmp_path):
    line = ["compare", "heuristic@1", "fast", "--against", "mixed", "--seed", 1, "--json"]
    assert command(*line, "--games", 100, "--out", tmp_path).code == 0
    more, whole = (json.loads(command(*line, "--games", 300, *out).out) for out in (["--out", tmp_path], []))
    assert more["table"] == whole["table"]
    assert command("reproduce", tmp_path).code == 0
    assert "other settings (--games)" in command(*line, "--out", tmp_path).err
