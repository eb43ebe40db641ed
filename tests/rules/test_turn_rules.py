"""Throws, runs of sixes and the passing of the turn. tests/positions.py explains the numbers."""

import pytest

from positions import options, play, position, throw_and_move


def after_two_sixes(state):
    return throw_and_move(throw_and_move(state, 6), 6)


def test_the_turn_passes_to_the_next_seat_and_wraps_round():
    state = throw_and_move(position([2], [2], [2], turn=1), 1)
    assert state.turn == 2
    assert throw_and_move(state, 1).turn == 0


def test_a_throw_with_no_legal_move_is_settled_at_once():
    state = position([0], [0]).roll(3)
    assert (state.turn, state.dice, state.moves) == (1, (), ())


def test_a_seat_keeps_the_turn_while_it_has_a_legal_move():
    state = play(position([2], [0], dice=2).roll(3, 1), 2, 3)
    assert (state.turn, state.dice, options(state)) == (0, (3,), [(3, 6)])


def test_dice_that_cannot_be_spent_are_lost():
    state = throw_and_move(position([54], [0], dice=2), 2, 5)
    assert (state.pieces[0], state.turn, state.dice) == ((56,), 1, ())


@pytest.mark.parametrize(("enabled", "turn"), [(True, 0), (False, 1)])
def test_a_six_rolls_again(enabled, turn):
    assert throw_and_move(position([2], [0], six_rolls_again=enabled), 6).turn == turn


@pytest.mark.parametrize(("enabled", "turn"), [(True, 0), (False, 1)])
def test_a_capture_rolls_again(enabled, turn):
    assert throw_and_move(position([28], [4], capture_rolls_again=enabled), 2).turn == turn


@pytest.mark.parametrize(("enabled", "turn"), [(True, 0), (False, 1)])
def test_a_piece_home_rolls_again(enabled, turn):
    assert throw_and_move(position([0, 55], [0, 0], home_rolls_again=enabled), 2).turn == turn


@pytest.mark.parametrize(("enabled", "turn"), [(True, 0), (False, 1)])
def test_a_double_rolls_again(enabled, turn):
    state = position([2], [0], dice=2, doubles_roll_again=enabled).roll(2, 2)
    assert play(state, 2, 6).turn == turn


@pytest.mark.parametrize(("faces", "turn"), [((2, 2, 1), 0), ((2, 1, 2), 0), ((1, 2, 2), 0), ((1, 2, 3), 1)])
def test_any_two_equal_dice_of_three_are_a_double(faces, turn):
    assert position([0], [0], dice=3, doubles_roll_again=True).roll(*faces).turn == turn


def test_a_six_earns_its_throw_even_if_no_move_was_possible():
    state = position([55], [0]).roll(6)
    assert (state.turn, state.moves, state.sixes) == (0, (), 1)


def test_a_double_earns_its_throw_even_if_no_move_was_possible():
    state = position([0], [0], dice=2, doubles_roll_again=True).roll(3, 3)
    assert (state.turn, state.moves) == (0, ())


def test_several_reasons_earn_one_throw():
    state = throw_and_move(position([24], [4]), 6)
    assert (state.pieces, state.turn) == (((30,), (0,)), 0)
    assert throw_and_move(state, 1).turn == 1


def test_an_earned_throw_waits_until_the_dice_are_spent():
    state = play(position([28], [4], dice=2).roll(2, 3), 28, 30)
    assert state.dice == (3,)
    state = play(state, 30, 33)
    assert (state.turn, state.moves) == (0, ())


@pytest.mark.parametrize("faces", [(6, 1), (1, 6), (6, 6)])
def test_a_six_on_any_die_adds_one_to_the_run(faces):
    assert position([2], [0], dice=2, sixes=1).roll(*faces).sixes == 2


def test_a_sum_of_six_is_not_a_six():
    state = position([2], [0], dice=2).roll(2, 4)
    assert state.sixes == 0
    assert play(state, 2, 8).turn == 1


def test_any_other_throw_ends_the_run_of_sixes():
    state = throw_and_move(position([28], [4], sixes=2), 2)
    assert (state.turn, state.sixes) == (0, 0)
    assert options(state.roll(6)) == [(30, 36)]


def test_the_end_of_the_turn_ends_the_run_of_sixes():
    state = position([2], [0], six_rolls_again=False).roll(6)
    assert state.sixes == 1
    assert play(state, 2, 8).sixes == 0


def test_the_third_six_is_void_and_ends_the_turn():
    state = position([2], [0], sixes=2).roll(6)
    assert (state.pieces[0], state.turn, state.moves, state.sixes) == ((2,), 1, (), 0)


def test_the_third_six_voids_the_other_dice_too():
    state = position([2], [0], dice=2, sixes=2).roll(3, 6)
    assert (state.turn, state.dice, state.moves) == (1, (), ())


def test_the_moves_of_the_first_two_sixes_stand():
    assert after_two_sixes(position([3], [0])).roll(6).pieces[0] == (15,)


def test_with_three_sixes_off_the_run_goes_on():
    state = throw_and_move(after_two_sixes(position([3], [0], three_sixes="off")), 6)
    assert (state.pieces[0], state.turn, state.sixes) == ((21,), 0, 3)


def test_send_back_returns_the_piece_last_moved_to_the_yard():
    state = position([2, 30], [0, 0], three_sixes="send_back")
    state = play(state.roll(6), 30, 36)
    state = play(state.roll(6), 2, 8).roll(6)
    assert (state.pieces[0], state.turn) == ((0, 36), 1)


def test_send_back_goes_to_the_yard_from_a_safe_square_whatever_captured_to_says():
    state = after_two_sixes(position([10], [0], three_sixes="send_back", captured_to="start"))
    assert state.pieces[0] == (22,)
    assert state.roll(6).pieces[0] == (0,)


def test_send_back_takes_a_piece_from_the_gap():
    state = after_two_sixes(position([40], [0], three_sixes="send_back", capture_to_unlock=True))
    assert state.pieces[0] == (58,)
    assert state.roll(6).pieces[0] == (0,)


@pytest.mark.parametrize(("source", "target"), [(40, 52), (45, 57)])
def test_send_back_spares_a_piece_in_its_lane_or_home(source, target):
    state = after_two_sixes(position([source, 55], [0, 0], three_sixes="send_back")).roll(6)
    assert (set(state.pieces[0]), state.turn) == ({target, 55}, 1)


def test_send_back_remembers_the_piece_through_a_throw_with_no_move():
    state = position([22, 57], [4, 4], three_sixes="send_back", pairs="walls")
    state = throw_and_move(state, 6).roll(6)
    assert (state.pieces[0], state.moves) == ((28, 57), ())
    assert state.roll(6).pieces[0] == (0, 57)


def test_send_back_spares_a_piece_last_moved_in_an_earlier_turn():
    state = position([27, 57, 57], [4, 4, 10], three_sixes="send_back", pairs="walls")
    state = throw_and_move(state, 1)
    state = play(state.roll(1), 10, 11)
    state = state.roll(6).roll(6).roll(6)  # the wall stops the first two
    assert (state.pieces, state.turn) == (((28, 57, 57), (4, 4, 11)), 1)
