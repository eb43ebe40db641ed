"""Duties, and their order. tests/positions.py explains the numbers."""

import pytest

from positions import options, play, position


@pytest.mark.parametrize(("third", "legal"), [(0, [(1, 3)]), (57, [(1, 3), (10, 12)])])
def test_clear_start_binds_only_while_the_yard_holds_a_piece(third, legal):
    assert options(position([1, 10, third], [0, 0, 0], clear_start=True).roll(2)) == legal


def test_clear_start_gives_way_if_that_piece_cannot_move():
    assert options(position([0, 1, 3], [0, 0, 0], clear_start=True, stacking="never").roll(2)) == [(3, 5)]


def test_clear_start_is_met_by_a_piece_that_is_repelled_to_the_start():
    rules = {"clear_start": True, "repel": True, "pairs": "shielded", "captured_to": "start"}
    (move,) = position([0, 1, 10], [0, 29, 29], **rules).roll(2).moves
    assert (move.source, move.target, move.end) == (1, 3, 1)


@pytest.mark.parametrize(("face", "legal"), [(2, [(28, 30)]), (3, [(10, 13), (28, 31)])])
def test_must_capture_binds_only_if_a_move_captures(face, legal):
    assert options(position([10, 28], [0, 4], must_capture=True).roll(face)) == legal


def test_must_capture_leaves_the_choice_between_captures():
    state = position([10, 20, 28], [0, 4, 38], must_capture=True).roll(2)
    assert options(state) == [(10, 12), (28, 30)]


def test_must_capture_counts_a_capture_by_a_sum_of_dice():
    assert options(position([10, 25], [0, 4], must_capture=True, dice=2).roll(2, 3)) == [(25, 30)]


def test_must_capture_is_met_by_a_capture_that_is_also_repelled():
    rules = {"must_capture": True, "repel": True, "pairs": "shielded", "jumps": (4, 11)}
    (move,) = position([0, 3, 20], [31, 31, 38], **rules).roll(2).moves
    assert (move.captured, move.end) == (((1, 38),), 0)


def test_clear_start_comes_before_must_enter():
    assert options(position([0, 1], [0, 0], clear_start=True, must_enter=True).roll(6)) == [(1, 7)]


@pytest.mark.parametrize(
    ("own", "earlier_duty", "legal"),
    [
        ([0, 1, 24], {"clear_start": True}, (1, 7)),
        ([0, 10, 24], {"must_enter": True}, (0, 1)),
        ([10, 10, 24], {"pairs": "barriers"}, (10, 16)),
    ],
)
def test_must_capture_comes_after_every_other_duty(own, earlier_duty, legal):
    assert options(position(own, [0, 0, 4], must_capture=True).roll(6)) == [(24, 30)]
    assert options(position(own, [0, 0, 4], must_capture=True, **earlier_duty).roll(6)) == [legal]


@pytest.mark.parametrize(("duty", "legal"), [("clear_start", (1, 11)), ("must_capture", (20, 30))])
def test_duties_bind_a_bonus_move(duty, legal):
    start = position([0, 1, 20, 55], [0, 4, 29, 29], home_bonus=10, pairs="protected", **{duty: True})
    assert options(play(start.roll(2), 55, 57)) == [legal]
