"""A reported skill is that of the best player at hand, with an interval that allows for the choice."""

from types import SimpleNamespace

import numpy as np
import pytest

import ludosim
from ludosim import Rules
from ludosim.stats.intervals import TAIL
from ludosim.studies.balance.skill import best_player, skill_edge

UNLEARNED = "expectimax:depth=1,learning=0"
SHORT_POINTS = Rules.preset("points", turn_limit=16)


def result(player, wins, games=1000, undecided=0):
    """As much of a two-player match as skill needs."""
    return SimpleNamespace(
        rules=Rules(players=2),
        stats={"games": games, "no_winner": undecided},
        _first_entrys_wins=SimpleNamespace(hits=wins, undecided=undecided, games=games),
        _fixture=SimpleNamespace(lineup=SimpleNamespace(entries=[SimpleNamespace(label=player)])),
    )


def test_each_player_is_judged_by_its_worst_match():
    matches = [result("first", 900), result("first", 550), result("second", 600), result("second", 700)]
    assert (best_player(matches), skill_edge(matches, TAIL).value) == ("second", pytest.approx(0.1))


def test_a_contender_whose_games_seldom_end_shows_nothing():
    matches = [result("first", 600), result("second", 10, undecided=990)]
    assert skill_edge(matches, TAIL) == skill_edge(matches[:1], TAIL)


@pytest.mark.parametrize(
    "rates", [[[0.6, 0.8]] * 4, [[0.6] * 4, [0.5] * 4]], ids=["equal players", "equal rivals"]
)
def test_each_bound_is_wrong_no_more_often_than_it_says(rates):
    rng, too_high, too_low = np.random.default_rng(1), 0, 0
    for _ in range(1000):
        wins = rng.binomial(1000, rates).tolist()
        edge = skill_edge([result(player, each) for player, own in enumerate(wins) for each in own], TAIL)
        too_high, too_low = too_high + (edge.low > 0.1), too_low + (edge.high < 0.1)
    assert 5 < max(too_high, too_low) < 35


@pytest.mark.slow
def test_every_study_gives_the_skill_that_the_unlearned_player_shows(tmp_path, monkeypatch):
    """Under these rules the learned player has an edge of only 6 points over `fast`."""
    monkeypatch.setattr("ludosim.runs.report_page._picture", lambda chart: "")
    sizes = {"games": 6000, "seed": 1, "jobs": 1}
    design = ludosim.design(SHORT_POINTS, out=tmp_path / "design", **sizes).designs.iloc[0]
    study = ludosim.balance("points", set={"turn_limit": 16}, out=tmp_path / "balance", **sizes)
    balance = study.modes.iloc[1]
    skill = ludosim.skill(SHORT_POINTS, **sizes)
    assert UNLEARNED == design["skill_player"] == balance["skill_player"] == skill.best_player
    with pytest.warns(UserWarning, match="may play badly"):
        shown = ludosim.match([UNLEARNED, "fast"], SHORT_POINTS, 100_000, seed=2).standings.win_rate[0] - 0.25
    assert design["skill_low"] < shown < design["skill_high"]
    assert balance["skill_low"] < shown < balance["skill_high"]
    assert 0.09 < skill.edge_low < shown < skill.edge_high
