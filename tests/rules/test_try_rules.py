"""Several tries to enter. tests/positions.py explains the numbers."""

import pytest

from positions import play, position, throw_and_move, with_details

GOAL = {"board": "german", "home_square": "goal", "stacking": "never"}


def throws_in_the_turn(state, *faces):
    """If every throw shows these faces, which allow no move."""
    seat, throws = state.turn, 0
    while state.turn == seat:
        state, throws = state.roll(*faces), throws + 1
    assert state.tries == 0
    return throws


@pytest.mark.parametrize("tries", [1, 2, 3, 4])
def test_entry_tries_gives_an_idle_colour_so_many_throws(tries):
    assert throws_in_the_turn(position([0, 57], [0, 0], entry_tries=tries), 5) == tries


def test_a_throw_of_several_dice_is_one_try():
    assert throws_in_the_turn(position([0], [0], entry_tries=3, dice=2), 4, 5) == 3


@pytest.mark.parametrize("own", [[0, 55], [55, 57]])
def test_a_colour_with_a_piece_on_its_way_is_not_idle(own):
    assert throws_in_the_turn(position(own, [0, 0], entry_tries=3), 5) == 1


@pytest.mark.parametrize(
    ("own", "throws"), [([0, 43, 44], 3), ([0, 0, 44], 3), ([0, 42, 44], 1), ([0, 0, 43], 1)]
)
def test_with_a_goal_a_colour_is_idle_only_if_no_square_ahead_is_free(own, throws):
    assert throws_in_the_turn(position(own, [0, 0, 0], entry_tries=3, **GOAL), 5) == throws


def test_a_void_third_six_is_no_try_and_ends_the_turn():
    assert position([0], [0], entry_tries=4, entry=[5], sixes=2).roll(6).turn == 1


def test_reading_tries_count_for_the_whole_turn_whatever_moves_come_between():
    repelled = throw_and_move(position([0], [27], entry_tries=3, repel=True).roll(1), 6)
    assert (repelled.pieces[0], repelled.tries, throws_in_the_turn(repelled, 1)) == ((0,), 1, 2)


def test_reading_tries_carry_over_to_a_partners_pieces():
    start = with_details(position([56], [0], [0], [0], teams=True, entry_tries=3), tries=1)
    state = play(start.roll(1), 56, 57)
    assert (state.mover, state.tries, throws_in_the_turn(state, 1)) == (2, 1, 2)


def test_reading_a_throw_earned_by_a_failed_try_and_by_a_six_is_one_throw():
    state = position([0], [0], entry_tries=2, entry=[5]).roll(6)
    assert (state.turn, state.tries, throws_in_the_turn(state, 1)) == (0, 1, 1)


def test_a_six_on_the_last_try_still_earns_its_throw():
    assert position([0], [0], entry_tries=2, entry=[5]).roll(1).roll(6).turn == 0
