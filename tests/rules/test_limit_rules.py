"""A limit on turns, and points. tests/positions.py explains the numbers."""

import pytest

from ludosim import Rules, State
from ludosim.game.state import scores
from positions import play, position, throw_and_move, with_details


def last_turn(*pieces, **changes):
    return with_details(position(*pieces, turn_limit=9, **changes), turns_left=1)


def test_turn_limit_gives_each_seat_so_many_turns_and_then_decides_the_game():
    state, seen = State.start(Rules(players=3, turn_limit=2), first=1), []
    while not state.over:
        seen.append((state.turn, state.turns_left))
        state = state.roll(1)
    assert seen == [(1, 6), (2, 5), (0, 4), (1, 3), (2, 2), (0, 1)]
    assert (state.turns_left, state.places) == (0, (1, 1, 1))


def test_without_turn_limit_no_turns_are_counted():
    assert State.start(Rules()).roll(1).turns_left is None


def test_an_extra_throw_uses_up_no_turn():
    state = throw_and_move(last_turn([0], [0], entry_tries=3).roll(1), 6)
    assert (state.turns_left, state.over) == (1, False)


@pytest.mark.parametrize(("partner_moves", "turn", "left"), [(False, 2, 6), (True, 1, 7)])
def test_a_finished_seat_uses_up_its_turn_even_if_it_is_skipped(partner_moves, turn, left):
    state = position([0], [57], [0], [0], turn_limit=2, teams=True, partner_moves=partner_moves).roll(1)
    assert (state.turn, state.turns_left) == (turn, left)


def test_a_game_with_turn_limit_may_end_earlier_in_the_usual_way():
    assert throw_and_move(position([56], [50], turn_limit=9), 1).places == (1, 2)


def test_at_the_limit_finishers_keep_their_places_and_equals_share_the_better_one():
    state = last_turn([0, 0], [0, 57], [40, 40], [30, 50], pieces_to_win=1).roll(1)
    assert state.places == (4, 1, 2, 2)


def test_at_the_limit_several_seats_can_share_first_place():
    assert last_turn([0], [20], [5], [20]).roll(1).places == (4, 1, 3, 1)


@pytest.mark.parametrize(("last", "places"), [(9, (1, 2, 1, 2)), (10, (1, 1, 1, 1)), (11, (2, 1, 2, 1))])
def test_at_the_limit_teams_are_placed_by_their_sums(last, places):
    assert last_turn([0], [20], [30], [last], teams=True).roll(1).places == places


def test_a_seat_that_finishes_on_the_last_turn_returns_its_other_pieces_before_the_sums():
    start = last_turn([40, 56], [0, 30], [0, 0], [0, 30], teams=True, partner_moves=False, pieces_to_win=1)
    state = play(start.roll(1), 56, 57)
    assert (state.pieces[0], state.places) == ((0, 57), (2, 1, 2, 1))


def test_a_finish_that_itself_ends_the_game_leaves_the_other_pieces():
    state = play(last_turn([40, 56], [0, 30], pieces_to_win=1).roll(1), 56, 57)
    assert (state.pieces[0], state.places) == ((40, 57), (1, 2))


@pytest.mark.parametrize(("home_points", "total"), [(0, 65), (56, 121), (100, 165)])
def test_points_are_a_pieces_progress_less_one_with_home_points_on_top(home_points, total):
    assert scores(position([0, 1, 10, 57], [0, 0, 0, 0], home_points=home_points), "points") == [total, 0]


def test_points_count_a_gap_square_as_the_turn_off():
    assert scores(position([58], [51], capture_to_unlock=True), "points") == [50, 50]


def test_a_captured_piece_loses_its_points():
    assert scores(throw_and_move(position([28], [4], captured_to="start"), 2), "points") == [29, 0]


@pytest.mark.parametrize(("ranking", "places"), [("distance", (3, 2, 1)), ("points", (3, 1, 2))])
def test_ranking_decides_a_game_at_its_limit(ranking, places):
    assert last_turn([0, 0], [0, 57], [40, 40], ranking=ranking).roll(1).places == places
