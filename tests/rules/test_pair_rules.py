"""Pairs and barriers. tests/positions.py explains the numbers."""

import pytest

from positions import options, play, position, throw_and_move


def reach(state):
    """Where seat 0's first movable piece can go with a 1, a 2 or a 3."""
    return [move.target for face in (1, 2, 3) for move in state.roll(face).moves[:1]]


def barriers(*pieces, **changes):
    return position(*pieces, pairs="barriers", **changes)


@pytest.mark.parametrize(
    ("pairs", "targets"),
    [
        ("exposed", [29, 30, 31]),
        ("protected", [29, 31]),
        ("walls", [29]),
        ("blockades", [29]),
        ("barriers", [29]),
    ],
)
def test_a_rival_pair_on_an_unsafe_square(pairs, targets):
    assert reach(position([28, 57], [4, 4], pairs=pairs)) == targets


@pytest.mark.parametrize(
    ("pairs", "targets"),
    [
        ("exposed", [34, 35, 36]),
        ("protected", [34, 35, 36]),
        ("walls", [34, 35, 36]),
        ("blockades", [34]),
        ("barriers", [34]),
    ],
)
def test_a_rival_pair_on_a_safe_square(pairs, targets):
    assert reach(position([33, 57], [9, 9], pairs=pairs)) == targets


def test_an_exposed_pair_is_captured():
    assert throw_and_move(position([28, 57], [4, 4]), 2).pieces[1] == (0, 0)


@pytest.mark.parametrize("pairs", ["exposed", "protected", "walls"])
def test_a_safe_square_is_shared_with_a_pair(pairs):
    assert throw_and_move(position([33, 57], [9, 9], pairs=pairs), 2).pieces == ((35, 57), (9, 9))


def test_three_pieces_are_a_pair_too():
    assert reach(position([28, 57, 57], [4, 4, 4], pairs="walls")) == [29]


@pytest.mark.parametrize(
    ("pairs", "moves"), [("protected", [(0, 1)]), ("walls", [(0, 1)]), ("blockades", [])]
)
def test_a_blockade_on_a_safe_start_stops_an_entry(pairs, moves):
    assert options(position([0, 0], [27, 27], pairs=pairs).roll(6)) == moves


@pytest.mark.parametrize("pairs", ["protected", "walls", "blockades"])
def test_a_pair_that_cannot_be_landed_on_stops_an_entry_to_an_unsafe_start(pairs):
    assert options(position([0, 0], [27, 27], pairs=pairs, safe_starts=False).roll(6)) == []


@pytest.mark.parametrize("pairs", ["protected", "walls", "blockades"])
def test_a_seat_is_never_stopped_by_its_own_pair(pairs):
    assert reach(position([28, 30, 30], [0, 0, 0], pairs=pairs)) == [29, 30, 31]


@pytest.mark.parametrize("pairs", ["protected", "walls", "blockades"])
def test_a_seat_is_never_stopped_by_a_pair_of_its_partner(pairs):
    assert reach(position([28, 57], [0, 0], [4, 4], [0, 0], pairs=pairs, teams=True)) == [29, 30, 31]


@pytest.mark.parametrize("pairs", ["protected", "walls", "blockades"])
def test_single_pieces_of_two_partners_are_no_pair(pairs):
    assert reach(position([28], [17], [0], [43], pairs=pairs, teams=True)) == [29, 30, 31]


def test_a_piece_can_leave_a_square_that_a_blockade_shares():
    assert reach(position([35, 57], [9, 9], pairs="blockades")) == [36, 37, 38]


def test_a_wall_past_the_turn_off_stops_only_a_locked_piece():
    pieces = [0, 50], [26, 26]
    assert reach(position(*pieces, pairs="walls")) == [51, 52, 53]
    assert reach(position(*pieces, pairs="walls", capture_to_unlock=True)) == [51]


def test_a_full_square_cannot_be_landed_on_but_two_colours_can_be_passed():
    assert reach(barriers([33], [22], [9])) == [34, 36]


def test_a_full_square_cannot_be_landed_on_even_to_capture():
    assert reach(barriers([28], [17], [0], [43], teams=True)) == [29, 31]


@pytest.mark.parametrize("own", [[28, 30, 30], [52, 54, 54]], ids=["loop", "lane"])
def test_a_barrier_stops_its_owner(own):
    start = barriers(own, [0, 0, 0])
    assert [face for face in (1, 2, 3) if start.roll(face).moves[0].source == own[0]] == [1]


def test_a_barrier_stops_a_partner():
    assert reach(barriers([28, 57], [0, 0], [4, 4], [0, 0], teams=True)) == [29]


def test_home_is_never_full():
    assert options(barriers([55, 57, 57], [0, 0, 0]).roll(2)) == [(55, 57)]


def test_a_six_must_open_a_barrier():
    start = barriers([0, 10, 10, 20], [0, 0, 0, 0])
    assert options(start.roll(6)) == [(10, 16)]
    assert options(start.roll(5)) == [(10, 15), (20, 25)]


def test_a_six_must_open_a_barrier_in_the_lane_too():
    assert options(barriers([10, 52, 52], [0, 0, 0], finish="any").roll(6)) == [(52, 57)]


def test_a_six_is_free_when_no_barrier_can_open():
    assert options(barriers([10, 28, 28], [0, 4, 4]).roll(6)) == [(10, 16)]


def test_pieces_in_the_yard_are_no_barrier():
    assert options(barriers([0, 0, 10], [0, 0, 0]).roll(6)) == [(0, 1), (10, 16)]


def test_must_enter_comes_before_opening_a_barrier():
    assert options(barriers([0, 10, 10], [0, 0, 0], must_enter=True).roll(6)) == [(0, 1)]


def test_a_bonus_move_need_not_open_a_barrier():
    state = play(barriers([10, 10, 24, 24], [0, 0, 0, 4], capture_bonus=3).roll(6), 24, 30)
    assert options(state) == [(10, 13), (24, 27), (30, 33)]


def test_entering_onto_a_full_start_captures_the_rival_there_although_it_is_safe():
    assert play(barriers([0, 1], [0, 27]).roll(6), 0, 1).pieces == ((1, 1), (0, 0))


def test_entering_beside_one_rival_on_a_safe_start_captures_nothing():
    assert throw_and_move(barriers([0], [27]), 6).pieces == ((1,), (27,))


def test_entering_onto_a_rival_barrier_captures_one_of_its_pieces():
    assert throw_and_move(barriers([0, 0], [27, 27]), 6).pieces == ((0, 1), (0, 27))


@pytest.mark.parametrize("safe_starts", [True, False])
def test_entering_onto_two_rivals_captures_only_the_one_further_from_its_start(safe_starts):
    start = barriers([0], [40], [0], [14], teams=True, safe_starts=safe_starts, captures_per_landing="all")
    assert throw_and_move(start, 6).pieces == ((1,), (0,), (0,), (14,))


def test_a_full_start_with_no_rival_on_it_cannot_be_entered():
    assert options(barriers([0, 1, 1], [0, 0, 0], entry=[5]).roll(5)) == [(1, 6)]
    assert options(barriers([0, 1], [0, 0], [0, 27], [0, 0], entry=[5], teams=True).roll(5)) == [(1, 6)]
