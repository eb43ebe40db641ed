"""Entering, advancing, finishing, the locked lane and bonuses. tests/positions.py explains the numbers."""

import pytest

from positions import options, play, position, throw_and_move


def spelled(state):
    return [(move.source, move.target, move.dice) for move in state.moves]


def test_pieces_with_equal_progress_make_one_move():
    assert options(position([0, 0, 5, 5], [0, 0, 0, 0]).roll(6)) == [(0, 1), (5, 11)]


def test_equal_dice_make_one_move():
    assert spelled(position([5], [0], dice=2).roll(2, 2)) == [(5, 7, (2,)), (5, 9, (2, 2))]


def test_different_dice_make_different_moves_even_to_one_target():
    state = position([0], [0], dice=2, entry=[1, 6]).roll(6, 1)
    assert spelled(state) == [(0, 1, (1,)), (0, 1, (6,))]


@pytest.mark.parametrize(("entry", "faces"), [([6], [6]), ([1, 5], [1, 5]), ("any", [1, 2, 3, 4, 5, 6])])
def test_only_an_entry_face_enters_and_it_lands_on_the_start_square(entry, faces):
    start = position([0], [0], entry=entry)
    assert [face for face in range(1, 7) if options(start.roll(face)) == [(0, 1)]] == faces


def test_entering_spends_one_die_and_the_other_can_move_the_same_piece():
    state = throw_and_move(position([0], [0], dice=2), 6, 3)
    assert spelled(state) == [(1, 4, (3,))]


def test_a_sum_never_enters():
    state = position([0], [0], dice=2).roll(2, 4)
    assert (state.moves, state.turn) == ((), 1)


def test_must_enter_leaves_no_other_move():
    assert options(position([0, 5], [0, 0], must_enter=True).roll(6)) == [(0, 1)]


def test_must_enter_does_not_bind_when_entering_is_illegal():
    state = position([0, 5], [27, 27], must_enter=True, pairs="blockades").roll(6)
    assert options(state) == [(5, 11)]


def test_a_six_counts_seven_once_the_yard_is_empty():
    assert spelled(position([5, 57], [0, 0], six_counts_seven=True).roll(6)) == [(5, 12, (6,))]


def test_a_six_counts_six_while_a_piece_is_in_the_yard():
    assert options(position([0, 5], [3, 4], six_counts_seven=True).roll(6)) == [(0, 1), (5, 11)]


def test_a_six_that_counts_seven_cannot_be_played_as_six():
    assert options(position([51], [0], six_counts_seven=True).roll(6)) == []


def test_six_counts_seven_looks_at_the_yard_of_the_colour_being_moved():
    state = position(
        [0, 57], [0, 0], [5, 7], [0, 0], finished=[0], teams=True, pieces_to_win=1, six_counts_seven=True
    )
    assert options(state.roll(6)) == [(5, 12), (7, 14)]


def test_any_two_or_three_dice_can_be_combined():
    assert spelled(position([10], [0], dice=3).roll(3, 1, 2)) == [
        (10, 11, (1,)),
        (10, 12, (2,)),
        (10, 13, (1, 2)),
        (10, 13, (3,)),
        (10, 14, (1, 3)),
        (10, 15, (2, 3)),
        (10, 16, (1, 2, 3)),
    ]


def test_without_combine_dice_a_move_spends_one_die():
    state = position([10], [0], dice=2, combine_dice=False).roll(1, 2)
    assert spelled(state) == [(10, 11, (1,)), (10, 12, (2,))]


def test_a_sum_lands_only_on_its_last_square():
    state = play(position([28], [4], dice=2).roll(2, 3), 28, 33)
    assert state.pieces == ((33,), (4,))


def test_a_sum_jumps_a_square_that_cannot_be_landed_on():
    assert options(position([28, 57], [4, 4], dice=2, pairs="protected").roll(2, 2)) == [(28, 32)]


def test_the_player_need_not_spend_the_most_dice():
    # Playing the 4 from 52 first would let the 2 be played from 54.
    state = play(position([52, 54], [0, 0], dice=2).roll(2, 4), 52, 54)
    assert (state.pieces[0], state.turn) == ((54, 54), 1)


def test_an_exact_finish_forbids_going_past_home():
    start = position([54], [0])
    assert options(start.roll(3)) == [(54, 57)]
    assert options(start.roll(4)) == []


@pytest.mark.parametrize("home_square", ["centre", "lane_end"])
def test_any_finish_ends_at_home(home_square):
    assert options(position([54], [0], finish="any", home_square=home_square).roll(5)) == [(54, 57)]


def test_a_piece_at_home_never_moves():
    assert options(position([5, 57], [0, 0], finish="any").roll(1)) == [(5, 6)]


@pytest.mark.parametrize(
    ("board", "source", "targets"),
    [("ludo", 50, [51, 58, 1, 2, 3, 4]), ("parchis", 64, [73, 74, 75, 76, 1, 2])],
)
def test_a_locked_piece_goes_through_the_gap_for_another_lap(board, source, targets):
    start = position([source], [0], board=board, capture_to_unlock=True)
    assert [start.roll(face).moves[0].target for face in range(1, 7)] == targets


def test_a_capture_unlocks_the_lane():
    state = play(position([28, 50], [0, 4], capture_to_unlock=True).roll(2), 28, 30)
    assert state.unlocked == (True, False)
    assert options(state.roll(3)) == [(30, 33), (50, 53)]


def test_a_piece_in_the_gap_goes_round_again_even_once_unlocked():
    state = position([58], [0], capture_to_unlock=True, unlocked=[True, False])
    assert options(state.roll(3)) == [(58, 3)]


def test_each_colour_unlocks_for_itself_in_teams_too():
    state = throw_and_move(position([28], [17], [0], [0], teams=True, capture_to_unlock=True), 2)
    assert state.unlocked == (True, False, False, False)


def test_a_capture_bonus_advances_any_piece_that_is_out_and_spends_no_dice():
    state = play(position([0, 5, 28], [0, 0, 4], capture_bonus=20).roll(2), 28, 30)
    assert (state.bonus, spelled(state)) == (20, [(5, 25, ()), (30, 50, ())])


def test_a_piece_home_earns_the_home_bonus():
    state = play(position([5, 55], [0, 0], home_bonus=10).roll(2), 55, 57)
    assert (state.bonus, spelled(state)) == (10, [(5, 15, ())])


def test_a_bonus_comes_ahead_of_unspent_dice():
    state = play(position([28], [4], dice=2, capture_bonus=20).roll(2, 3), 28, 30)
    assert (state.dice, spelled(state)) == ((3,), [(30, 50, ())])
    state = play(state, 30, 50)
    assert (state.bonus, spelled(state)) == (0, [(50, 53, (3,))])


def test_a_bonus_of_six_is_no_six():
    state = throw_and_move(position([0, 28], [0, 4], capture_bonus=6, must_enter=True), 2)
    assert options(state) == [(30, 36)]
    state = throw_and_move(position([28], [4], capture_bonus=6, six_counts_seven=True), 2)
    assert options(state) == [(30, 36)]


def test_a_bonus_obeys_the_other_rules():
    state = play(position([2, 20, 28], [4, 10, 10], capture_bonus=10, pairs="walls").roll(2), 28, 30)
    assert options(state) == [(2, 12), (20, 30)]


def test_a_bonus_can_earn_another():
    state = throw_and_move(position([28, 57], [4, 11], capture_bonus=7), 2)
    state = play(state, 30, 37)
    assert (state.pieces[1], state.bonus, options(state)) == ((0, 0), 7, [(37, 44)])


def test_a_bonus_that_no_piece_can_make_is_lost():
    state = play(position([28], [4], dice=2, capture_bonus=30).roll(2, 3), 28, 30)
    assert (state.bonus, spelled(state)) == (0, [(30, 33, (3,))])


def test_a_move_earns_one_bonus_however_many_pieces_it_captures():
    state = throw_and_move(position([28, 57], [4, 4], capture_bonus=10), 2)
    assert (state.pieces[1], state.bonus) == ((0, 0), 10)
    assert play(state, 30, 40).moves == ()
