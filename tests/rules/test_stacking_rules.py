"""Pieces of one colour on one square, and goal squares. tests/positions.py explains the numbers."""

import pytest

from ludosim import Rules, State
from ludosim.game.state import scores
from positions import options, play, position, throw_and_move

GOAL = {"board": "german", "home_square": "goal", "stacking": "never"}


@pytest.mark.parametrize(
    ("target", "changes", "allowed_by"),
    [
        (8, {}, ["anywhere"]),
        (9, {}, ["anywhere", "safe"]),
        (9, {"safe_stars": False}, ["anywhere"]),
        (14, {}, ["anywhere", "safe"]),
        (14, {"starts_protect": "owner"}, ["anywhere"]),
        (54, {}, ["anywhere", "safe"]),
        (57, {}, ["anywhere", "safe", "never"]),
    ],
)
def test_stacking_says_where_a_piece_may_join_its_own_colour(target, changes, allowed_by):
    def may_join(stacking):
        state = position([target - 2, target], [0, 0], stacking=stacking, **changes).roll(2)
        return (target - 2, target) in options(state)

    assert list(filter(may_join, ["anywhere", "safe", "never"])) == allowed_by


@pytest.mark.parametrize(("stacking", "legal"), [("never", [(1, 7)]), ("safe", [(0, 1), (1, 7)])])
def test_stacking_binds_entering(stacking, legal):
    assert options(position([0, 1], [0, 0], stacking=stacking, starts_protect="owner").roll(6)) == legal


def test_stacking_binds_a_piece_that_would_not_stay_on_its_target():
    state = position([28, 30], [0, 4], stacking="never", captor_goes_home=True).roll(2)
    assert options(state) == [(30, 32)]


def test_stacking_lets_a_piece_pass_its_own_colour():
    assert options(position([5, 6], [0, 0], stacking="never").roll(2)) == [(5, 7), (6, 8)]


def test_stacking_lets_a_piece_join_its_partner():
    assert options(position([28], [0], [4], [0], stacking="never", teams=True).roll(2)) == [(28, 30)]


def test_stacking_binds_neither_the_set_up_nor_a_piece_sent_back():
    assert State.start(Rules(stacking="never", start_out=4)).pieces[0] == (1, 1, 1, 1)
    state = throw_and_move(position([28, 57], [1, 4], stacking="never", captured_to="start"), 2)
    assert state.pieces[1] == (1, 1)


def test_a_goal_has_no_centre():
    start = position([0, 42], [0, 0], **GOAL)
    assert [options(start.roll(face)) for face in (2, 3)] == [[(42, 44)], []]


def test_a_seat_finishes_when_its_pieces_stand_anywhere_in_the_goal():
    state = play(position([40, 42], [0, 0], **GOAL).roll(1), 40, 41)
    assert (state.pieces[0], state.places) == ((41, 42), (1, 2))


def test_going_into_the_goal_earns_the_rewards_of_coming_home_but_moving_up_does_not():
    start = position([10, 40, 42], [0, 0, 0], home_bonus=10, **GOAL).roll(1)
    arrived, moved_up = play(start, 40, 41), play(start, 42, 43)
    assert (arrived.bonus, play(arrived, 10, 20).turn) == (10, 0)
    assert (moved_up.bonus, moved_up.turn) == (0, 1)


def test_a_piece_in_the_goal_ranks_as_home_and_keeps_its_progress():
    state = position([0, 42], [0, 40], **GOAL)
    totals = [scores(state, ranking) for ranking in ("distance", "points", "score")]
    assert totals == [[42, 40], [41 + 56, 39], [100, 99 * 40 // (2 * 44)]]


def test_a_finisher_keeps_its_pieces_in_the_goal():
    state = play(position([10, 40], [0, 0], [0, 0], pieces_to_win=1, **GOAL).roll(2), 40, 42)
    assert (state.pieces[0], state.over) == ((0, 42), False)
