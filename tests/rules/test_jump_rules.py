"""Jumps, captors that go home, and the bounce. tests/positions.py explains the numbers."""

import pytest

from positions import options, play, position, throw_and_move

JUMPS = {"jumps": (4, 11)}
DANISH = JUMPS | {"pairs": "shielded", "repel": True}


def ends(state):
    return [(move.target, move.end) for move in state.moves]


@pytest.mark.parametrize(
    ("jumps", "carried"),
    [
        ((4, 11), {5: 12, 12: 18, 18: 25, 25: 31, 31: 38, 38: 44, 44: 51, 51: 57}),
        ((12,), {13: 26, 26: 39, 39: 57}),  # the fourth lies in the gap
    ],
)
def test_a_jump_carries_a_piece_to_the_next_jump_square_and_the_last_one_home(jumps, carried):
    moves = [position([source], [0], jumps=jumps).roll(1).moves[0] for source in range(1, 57)]
    assert {move.target: move.end for move in moves if move.end != move.target} == carried


def test_passing_a_jump_square_or_leaving_it_is_no_jump():
    assert ends(position([3, 12], [0, 0], **JUMPS).roll(3)) == [(6, 6), (15, 15)]


def test_a_jump_home_earns_what_coming_home_earns():
    state = play(position([20, 50], [0, 0], home_bonus=10, **JUMPS).roll(1), 50, 51)
    assert (state.pieces[0], state.bonus) == ((20, 57), 10)


def test_reading_a_jump_flies_over_pairs():
    assert ends(position([3, 57], [34, 34], pairs="blockades", **JUMPS).roll(2)) == [(5, 12)]


@pytest.mark.parametrize("pair", [31, 38], ids=["first", "second"])
def test_reading_pairs_must_allow_both_landings_of_a_jump(pair):
    assert options(position([3, 57], [pair, pair], pairs="protected", **JUMPS).roll(2)) == []


@pytest.mark.parametrize("captures", ["all", "one"])
def test_reading_each_landing_of_a_jump_captures_on_its_own(captures):
    state = throw_and_move(position([3, 57], [31, 38], captures_per_landing=captures, **JUMPS), 2)
    assert state.pieces == ((12, 57), (0, 0))


@pytest.mark.parametrize(("single", "pair"), [(31, 38), (38, 31)], ids=["second", "first"])
def test_reading_a_capture_stands_and_earns_though_the_other_landing_repels(single, pair):
    start = position([3, 20, 57], [single, pair, pair], capture_bonus=7, **DANISH)
    state = play(start.roll(2), 3, 5)
    assert (state.pieces, state.bonus) == (((0, 20, 57), (0, pair, pair)), 7)
    assert play(state, 20, 27).turn == 0


def test_reading_a_piece_repelled_on_the_last_jump_square_does_not_come_home():
    state = throw_and_move(position([50, 57], [25, 25], **DANISH), 1)
    assert (state.pieces[0], state.over, state.turn) == ((0, 57), False, 1)


def test_captor_goes_home_takes_only_a_capturing_piece_home():
    assert ends(position([10, 28], [0, 4], captor_goes_home=True).roll(2)) == [(12, 12), (30, 57)]


def test_captor_goes_home_even_if_its_colour_was_locked():
    state = throw_and_move(position([28], [4], captor_goes_home=True, capture_to_unlock=True), 2)
    assert (state.pieces, state.places) == (((57,), (0,)), (1, 2))


def test_captor_goes_home_after_both_landings_of_a_jump():
    state = throw_and_move(position([0, 3], [31, 38], captor_goes_home=True, **JUMPS), 2)
    assert state.pieces == ((0, 57), (0, 0))


def test_a_captor_that_is_repelled_does_not_go_home():
    state = throw_and_move(position([0, 0, 3], [31, 38, 38], captor_goes_home=True, **DANISH), 2)
    assert state.pieces == ((0, 0, 0), (0, 38, 38))


@pytest.mark.parametrize(("for_capture", "for_home"), [(True, True), (True, False), (False, True)])
def test_capturing_and_coming_home_together_earn_one_throw(for_capture, for_home):
    earning = {"capture_rolls_again": for_capture, "home_rolls_again": for_home}
    state = throw_and_move(position([0, 28], [0, 4], captor_goes_home=True, **earning), 2)
    assert (state.turn, state.roll(1).turn) == (0, 1)


@pytest.mark.parametrize(("for_capture", "for_home"), [(20, 9), (9, 20)])
def test_reading_capturing_and_coming_home_together_earn_the_larger_bonus(for_capture, for_home):
    start = position([1, 28], [0, 4], captor_goes_home=True, capture_bonus=for_capture, home_bonus=for_home)
    state = play(start.roll(2), 28, 30)
    assert (state.bonus, play(state, 1, 21).bonus) == (20, 0)


def test_send_back_looks_for_the_piece_at_the_end_of_its_move():
    state = play(position([5, 6], [0, 0], sixes=1, three_sixes="send_back", **JUMPS).roll(6), 6, 12)
    assert (state.pieces[0], state.roll(6).pieces[0]) == ((5, 18), (0, 5))


@pytest.mark.parametrize(
    ("home_square", "targets"), [("centre", [56, 57, 56, 55, 54, 53]), ("lane_end", [57, 55, 54, 53, 52])]
)
def test_a_bounce_goes_back_from_the_finishing_square_by_the_excess(home_square, targets):
    start = position([55], [0], finish="bounce", home_square=home_square)
    assert [move.target for face in range(1, 7) for move in start.roll(face).moves] == targets


def test_a_bounce_to_its_own_square_is_a_move_even_without_stacking_and_earns_nothing():
    state = position([55], [0], finish="bounce", stacking="never", home_bonus=1).roll(4)
    assert options(state) == [(55, 55)]
    assert play(state, 55, 55).turn == 1


@pytest.mark.parametrize(("face", "legal"), [(4, [(38, 36)]), (5, [])])
def test_reading_a_bounce_may_not_leave_the_lane(face, legal):
    assert options(position([38], [0], board="mini", finish="bounce").roll(face)) == legal


@pytest.mark.parametrize(
    ("source", "changes", "end"),
    [
        (4, {"jump_length": 7}, 12),  # it stops on the next jump square
        (50, {"jump_length": 3}, 54),
        (50, {"jump_length": 6}, 57),
        (50, {"jump_length": 5, "home_square": "lane_end"}, 57),
        (50, {"jump_length": 7, "finish": "any"}, 51),
    ],
)
def test_an_arrow_carries_a_piece_along_its_own_path_but_not_past_the_finish(source, changes, end):
    (move,) = position([source], [0], jumps=(4, 11), **changes).roll(1).moves
    assert (move.target, move.end) == (source + 1, end)


@pytest.mark.parametrize("length", ["next", 7])
@pytest.mark.parametrize(("rival", "turn"), [(0, 0), (38, 1)], ids=["free", "repelled"])
def test_a_jump_earns_another_throw_unless_it_is_repelled(length, rival, turn):
    rules = {"jumps": (4, 11), "jump_length": length, "jump_rolls_again": True, "stars": 11, "repel": True}
    assert throw_and_move(position([4], [rival], **rules), 1).turn == turn
