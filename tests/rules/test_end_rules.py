"""Finishing, places and teams. tests/positions.py explains the numbers."""

import pytest

from positions import options, play, position, throw_and_move


def places_behind_a_winner(*others, **changes):
    """The places when seat 0 brings its last piece home and so ends the game."""
    winner = [55, *[57] * (len(others[0]) - 1)]
    return throw_and_move(position(winner, *others, play_on=False, finish="any", **changes), 2).places


def teams(*pieces, **changes):
    return position(*pieces, teams=True, **changes)


def test_a_seat_finishes_when_all_its_pieces_are_home():
    state = play(position([55, 56], [0, 0]).roll(2), 55, 57)
    assert (state.over, state.places) == (False, None)
    state = throw_and_move(state, 1)
    assert (state.over, state.places) == (True, (1, 2))


def test_pieces_to_win_lets_a_seat_finish_with_fewer():
    assert throw_and_move(position([0, 55, 57], [0, 0, 0], pieces_to_win=2), 2).places == (1, 2)


def test_the_end_of_the_game_leaves_nothing_to_play():
    start = position([0, 0], [10, 51], turn=1, pieces_to_win=1, dice=2, home_bonus=10)
    state = play(start.roll(6, 1), 51, 57)
    assert (state.over, state.turn) == (True, 1)
    assert (state.moves, state.dice, state.bonus, state.sixes) == ((), (), 0, 0)


def test_the_move_that_ends_the_game_leaves_the_other_pieces_where_they_stand():
    state = play(position([10, 55], [0, 5], pieces_to_win=1).roll(2), 55, 57)
    assert state.pieces == ((10, 57), (0, 5))


def test_without_play_on_the_first_finisher_ends_the_game():
    assert throw_and_move(position([55], [3], [7], play_on=False), 2).places == (1, 3, 2)


def test_with_play_on_finishers_take_places_in_order_until_one_seat_is_left():
    state = throw_and_move(position([55], [56], [55], turn=2), 2)
    assert (state.over, state.places) == (False, None)
    assert throw_and_move(state, 2).places == (2, 3, 1)


def test_equals_share_the_better_place():
    assert places_behind_a_winner([7], [7], [3]) == (1, 2, 2, 4)


def test_distance_is_the_sum_of_progress():
    assert places_behind_a_winner([0, 57], [28, 30], [25, 32]) == (1, 3, 2, 3)


def test_score_puts_a_piece_home_ahead_of_any_distance():
    assert places_behind_a_winner([0, 57], [56, 56], [50, 50], ranking="score") == (1, 2, 3, 4)


def test_score_averages_over_the_pieces_not_home_those_in_the_yard_included():
    assert places_behind_a_winner([0, 30], [15, 16], [10, 20], ranking="score") == (1, 3, 2, 3)


@pytest.mark.parametrize("home_square", ["centre", "lane_end"])
def test_score_rounds_down_and_is_the_same_for_either_home_square(home_square):
    # 99 * sum // (2 * 56) is 7 for sums of 8 and 9, and 8 for a sum of 10.
    places = places_behind_a_winner([0, 8], [0, 9], [0, 10], ranking="score", home_square=home_square)
    assert places == (1, 3, 3, 2)


@pytest.mark.parametrize("ranking", ["distance", "score"])
def test_a_gap_square_ranks_as_the_turn_off(ranking):
    unlocked = [True, False, False, True]
    places = places_behind_a_winner(
        [58], [51], [52], ranking=ranking, capture_to_unlock=True, unlocked=unlocked
    )
    assert places == (1, 3, 3, 2)


def test_the_other_pieces_of_a_finisher_return_to_the_yard_when_the_game_goes_on():
    state = play(position([10, 53, 55], [0, 0, 0], [0, 0, 0], pieces_to_win=1).roll(2), 55, 57)
    assert state.pieces[0] == (0, 0, 57)


def test_finishing_ends_the_turn_whatever_was_earned():
    start = position([10, 51], [0, 5], [0, 0], pieces_to_win=1, dice=2, home_bonus=10)
    state = play(start.roll(6, 1), 51, 57)
    assert (state.turn, state.moves, state.dice, state.bonus, state.sixes) == (1, (), (), 0, 0)


def test_a_finished_seat_is_skipped():
    assert position([0], [57], [0], finished=[1]).roll(1).turn == 2


@pytest.mark.parametrize("play_on", [True, False])
def test_a_team_game_goes_on_when_one_partner_finishes(play_on):
    state = throw_and_move(teams([55], [0], [0], [0], play_on=play_on), 2)
    assert (state.over, state.places) == (False, None)


def test_a_team_wins_when_both_partners_have_finished():
    state = throw_and_move(teams([57], [57], [0], [55], turn=3, finished=[0, 1]), 2)
    assert state.places == (2, 1, 2, 1)


def test_without_partner_moves_a_finished_seat_is_skipped():
    state = throw_and_move(teams([55], [0], [5], [0], partner_moves=False), 2)
    assert state.turn == 1
    assert throw_and_move(state.roll(1), 1).roll(1).turn == 1


def test_with_partner_moves_a_finished_seat_moves_its_partner_in_every_later_turn():
    state = teams([57], [0], [5], [0], turn=3, finished=[0]).roll(1)
    assert (state.turn, state.mover) == (0, 2)
    state = throw_and_move(state, 2)
    assert (state.pieces, state.turn) == (((57,), (0,), (7,), (0,)), 1)


def test_with_partner_moves_the_other_pieces_of_a_finisher_still_go():
    state = play(teams([10, 55], [0, 0], [5, 7], [0, 0], pieces_to_win=1).roll(2), 55, 57)
    assert state.pieces[0] == (0, 57)
    assert options(state.roll(6)) == [(5, 11), (7, 13)]


def test_the_bonus_dice_throw_and_sixes_of_a_finisher_carry_over_to_its_partner():
    start = teams([51], [0], [5], [0], dice=2, home_bonus=10, home_rolls_again=False)
    state = play(start.roll(6, 1), 51, 57)
    assert (state.turn, state.mover, state.bonus, state.dice, state.sixes) == (0, 2, 10, (1,), 1)
    state = play(play(state, 5, 15), 15, 16)
    assert (state.turn, state.mover, state.moves, state.sixes) == (0, 2, (), 1)


def test_the_colour_being_moved_gets_the_credit_for_a_capture():
    unlocked = [True, False, False, False]
    start = teams([57], [17], [2], [0], finished=[0], capture_to_unlock=True, unlocked=unlocked)
    assert throw_and_move(start, 2).unlocked == (True, False, True, False)


def test_send_back_takes_the_piece_of_a_partner_that_was_last_moved():
    start = teams([57], [0], [5], [0], finished=[0], three_sixes="send_back")
    state = throw_and_move(throw_and_move(start, 6), 6).roll(6)
    assert state.pieces == ((57,), (0,), (0,), (0,))


def test_a_finished_seat_can_win_the_game_with_the_last_piece_of_its_partner():
    state = throw_and_move(teams([57], [0], [55], [0], finished=[0]), 2)
    assert (state.places, state.turn) == ((1, 2, 1, 2), 0)
