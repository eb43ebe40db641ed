"""Sides and winners, against the places that the engine gives."""

import numpy as np
import pytest

import ludosim
from ludosim import Rules
from ludosim.rules.sides import Sides, has_winner, winners


@pytest.mark.parametrize("rules", [Rules(players=2), Rules(players=3), Rules(), Rules(teams=True)], ids=str)
def test_the_winners_of_a_game_are_one_side(rules):
    sides = Sides.of(rules)
    games = ludosim.match(["random"], rules, games=200, seed=1, keep_games=True).games
    won = winners(games.filter(like="place_").to_numpy())
    assert {tuple(np.flatnonzero(row)) for row in won} == {
        tuple(sides.seats_of(side)) for side in range(sides.count)
    }
    assert won.mean() == pytest.approx(sides.even_rate)


def test_partners_sit_opposite():
    teams, alone, colours = Sides.of(Rules(teams=True)), Sides.of(Rules()), np.arange(4)
    assert [teams.partner(seat) for seat in range(4)] == [2, 3, 0, 1]
    assert alone.partner(0) is None
    assert teams.are_allied(colours, 3).tolist() == [False, True, False, True]
    assert alone.are_allied(colours, 3).tolist() == [False, False, False, True]


def test_an_unfinished_game_may_have_a_winner():
    assert has_winner([[0, 0, 0], [0, 1, 0], [2, 1, 3]]).tolist() == [False, True, True]
