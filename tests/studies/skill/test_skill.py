"""`ludosim skill`, and what it works out from a win rate."""

import json
import math

import numpy as np
import pytest

import ludosim
from ludosim import Rules
from ludosim.stats.intervals import Estimate
from ludosim.studies.skill.chance import chance_of_leading, dice_share, games_to_lead


@pytest.mark.parametrize(("rate", "sides"), [(0.6, 2), (0.35, 4), (0.8, 3), (0.52, 2)])
def test_the_games_to_lead_hold_in_simulation(rate, sides):
    games = int(games_to_lead(Estimate(rate, rate, rate), sides).value)
    chances = [rate, *[(1 - rate) / (sides - 1)] * (sides - 1)]
    wins = np.random.default_rng(1).multinomial(games, chances, 100_000)
    assert (wins[:, 0] > wins[:, 1]).mean() == pytest.approx(chance_of_leading(rate, sides, games), abs=0.003)
    assert chance_of_leading(rate, sides, games - 2) < 0.9 <= chance_of_leading(rate, sides, games)


def test_the_dice_share_is_the_variance_that_is_left_once_the_player_is_known():
    rate, sides = 0.55, 4
    other = (1 - rate) / 3
    left = (rate * (1 - rate) + 3 * other * (1 - other)) / sides
    assert dice_share(Estimate(rate, rate, rate), sides).value == pytest.approx(left / (0.25 * 0.75))
    assert dice_share(Estimate(0.26, 0.2, 0.3), sides).high == 1
    assert games_to_lead(Estimate(0.26, 0.2, 0.3), sides).high == math.inf


@pytest.mark.slow
def test_the_edge_is_that_of_a_match_against_the_best_simple_player(command):
    found = json.loads(
        command("skill", "--set=players=2", "--games=2000", "--seed=1", "--jobs=1", "--json").out
    )
    rival = {"racer": "thumb:order=home+capture+enter"}.get(found["best_simple"], found["best_simple"])
    played = ludosim.match([found["best_player"], rival], Rules(players=2), games=4000, seed=2, jobs=1)
    assert found["edge"] == pytest.approx(played.standings["win_rate"][0] - 0.5, abs=0.035)
    assert found["ladder"][0]["player"] == "random"
    assert found["rating_spread_low"] > 200
    assert "no legal verdict" in found["caution"]


@pytest.mark.slow
def test_a_game_without_choices_shows_no_skill():
    result = ludosim.skill(Rules(players=2, pieces=1), games=1000, seed=1, jobs=1)
    assert result.edge_low < 0
    assert result.dice_share_high == 1
    assert "do not show that the strong player is the better" in " ".join(str(result).split())


@pytest.mark.slow
def test_games_that_never_end_give_no_figure():
    with pytest.warns(UserWarning, match="max_rolls"):
        result = ludosim.skill(Rules(players=2), games=4, max_rolls=5, seed=1, jobs=1)
    assert math.isnan(result.edge)
    assert "nothing can be said" in str(result)
