"""Geometry's tables, against what the engine does."""

import random
import warnings
from itertools import pairwise

import pytest

import ludosim
from ludosim import Move, Rules, State
from ludosim.game.state import scores
from ludosim.rules.board import BOARDS
from ludosim.rules.geometry import Geometry
from rule_strategies import random_rarer_rules


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("safe_starts", [True, False])
@pytest.mark.parametrize("safe_stars", [True, False])
def test_a_landing_captures_on_the_same_square_unless_it_is_safe(board, safe_starts, safe_stars):
    safety = {"safe_starts": safe_starts, "safe_stars": safe_stars}
    rules = Rules(board=board, players=2, pieces=1, capture_to_unlock=True, **safety)
    geometry = Geometry.of(rules)
    lap = geometry.path(2, 1)
    assert len(lap) == geometry.board.loop
    for source, target in pairwise([1, *lap]):
        victim = geometry.square[2].tolist().index(geometry.square[0, target])
        (move,) = State.of(rules, [[source], [victim]]).roll(1).moves
        assert move.target == target
        assert bool(move.captured) != geometry.is_safe[target]


@pytest.mark.parametrize("board", BOARDS)
def test_a_piece_is_safe_on_the_places_that_the_table_says_if_starts_protect_their_owners(board):
    rules = Rules(board=board, players=2, pieces=1, starts_protect="owner", capture_to_unlock=True)
    geometry = Geometry.of(rules)
    for source, target in pairwise([1, *geometry.path(2, 1)]):
        victim = geometry.square[2].tolist().index(geometry.square[0, target])
        (move,) = State.of(rules, [[source], [victim]]).roll(1).moves
        assert bool(move.captured) != geometry.is_safe[victim]


@pytest.mark.parametrize("board", BOARDS)
def test_jumps_lead_where_the_table_says(board):
    last = BOARDS[board].quarter - 1
    for jumps in ((1,), (last,), (4, last - 1), (1, last)):
        rules = Rules(board=board, players=2, pieces=1, jumps=jumps)
        moves = [State.of(rules, [[at], [0]]).roll(1).moves[0] for at in range(1, BOARDS[board].home)]
        assert {move.target: move.end for move in moves if move.end != move.target} == Geometry.of(
            rules
        ).jumps


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_places_paths_and_distances_are_those_of_played_games(seed):
    rules = random_rarer_rules(random.Random(seed))
    geometry = Geometry.of(rules)
    with warnings.catch_warnings(action="ignore"):  # of games that are cut short
        record = ludosim.match(["fast"], rules, games=1, seed=seed, max_rolls=150).replay(0)
    for state, step in zip(record.states(), record.steps, strict=False):
        assert {place for own in state.pieces for place in own} <= set(geometry.places)
        if isinstance(step, Move):
            assert scores(state, "distance") == [geometry.distance[list(own)].sum() for own in state.pieces]
            may_differ = step.source == 0 or step.target == geometry.home or rules.six_counts_seven
            may_differ |= rules.finish == "bounce" and step.target in geometry.lane
            steps = len(geometry.path(step.source, step.target)) - 1
            assert may_differ or steps == (sum(step.dice) or state.bonus)


def test_with_lane_end_the_last_lane_square_is_home():
    geometry = Geometry.of(Rules(home_square="lane_end"))
    assert geometry.path(53, 57) == [53, 54, 55, 57]
    assert (list(geometry.lane), geometry.home_cell) == ([52, 53, 54, 55], 56)


def test_with_a_goal_the_lane_is_home_and_the_centre_is_no_place():
    geometry = Geometry.of(Rules.preset("german"))
    assert (list(geometry.homes), geometry.places) == ([41, 42, 43, 44], tuple(range(45)))


def test_the_picture_has_stars_only_where_they_are_safe():
    def stars(rules):
        return State.start(rules).picture().partition("\n\n")[0].count("*")

    assert [stars(Rules()), stars(Rules(board="parchis")), stars(Rules(safe_stars=False))] == [4, 8, 0]
