"""Who is captured, and where it goes. tests/positions.py explains the numbers."""

import pytest

from positions import play, position, throw_and_move


def test_landing_on_a_rival_sends_it_to_its_yard():
    state = position([28], [4]).roll(2)
    assert state.moves[0].captured == ((1, 4),)
    assert play(state, 28, 30).pieces == ((30,), (0,))


def test_passing_a_rival_captures_nothing():
    assert throw_and_move(position([28], [4]), 3).pieces == ((31,), (4,))


def test_a_safe_square_is_shared():
    state = throw_and_move(position([33], [9]), 2)
    assert (state.pieces, state.turn) == (((35,), (9,)), 1)


def test_a_partner_is_never_captured():
    state = throw_and_move(position([28], [0], [4], [0], teams=True), 2)
    assert state.pieces == ((30,), (0,), (4,), (0,))


@pytest.mark.parametrize(("safe_starts", "rival"), [(True, 27), (False, 0)])
def test_entering_captures_on_an_unsafe_start(safe_starts, rival):
    assert throw_and_move(position([0], [27], safe_starts=safe_starts), 6).pieces == ((1,), (rival,))


def test_a_piece_in_the_gap_can_be_captured():
    assert throw_and_move(position([24], [58], capture_to_unlock=True), 2).pieces == ((26,), (0,))


def test_a_piece_that_lands_in_the_gap_captures():
    assert throw_and_move(position([50], [26], capture_to_unlock=True), 2).pieces == ((58,), (0,))


def test_all_captures_every_rival_piece_on_the_square():
    state = position([28, 57], [17, 17], [0, 0], [0, 43], teams=True).roll(2)
    assert state.moves[0].captured == ((1, 17), (1, 17), (3, 43))
    assert play(state, 28, 30).pieces == ((30, 57), (0, 0), (0, 0), (0, 0))


@pytest.mark.parametrize(
    ("source", "rivals", "after"), [(28, (17, 43), (17, 0)), (2, (43, 17), (0, 17))], ids=["seat 3", "seat 1"]
)
def test_one_captures_the_piece_furthest_from_its_own_start(source, rivals, after):
    start = position([source], [rivals[0]], [0], [rivals[1]], teams=True, captures_per_landing="one")
    assert throw_and_move(start, 2).pieces == ((source + 2,), (after[0],), (0,), (after[1],))


def test_a_piece_in_the_gap_is_the_furthest_from_its_start():
    start = position([11], [58], [0], [26], teams=True, captures_per_landing="one", capture_to_unlock=True)
    assert start.roll(2).moves[0].captured == ((1, 58),)


def test_one_leaves_the_rest_of_a_pair_sharing_the_square():
    state = throw_and_move(position([28, 57], [4, 4], captures_per_landing="one"), 2)
    assert state.pieces == ((30, 57), (0, 4))


def test_captured_to_start_sends_a_piece_to_its_start_square():
    assert throw_and_move(position([28], [4], captured_to="start"), 2).pieces == ((30,), (1,))


def test_a_piece_sent_to_its_start_captures_nothing_there():
    state = position([27, 28], [0, 4], captured_to="start", safe_starts=False).roll(2)
    assert play(state, 28, 30).pieces == ((27, 30), (0, 1))


def test_a_piece_sent_to_its_start_is_blocked_by_nothing():
    state = position([27, 27, 28], [0, 0, 4], captured_to="start", pairs="blockades").roll(2)
    assert play(state, 28, 30).pieces == ((27, 27, 30), (0, 0, 1))


def test_a_piece_hit_on_its_own_start_stays_there_and_counts_as_captured():
    start = position(
        [25], [1], captured_to="start", safe_starts=False, capture_to_unlock=True, capture_bonus=5
    )
    assert start.roll(2).moves[0].captured == ((1, 1),)
    state = throw_and_move(start, 2)
    assert (state.pieces, state.unlocked, state.bonus) == (((27,), (1,)), (True, False), 5)
