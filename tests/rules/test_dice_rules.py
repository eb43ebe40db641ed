"""Loaded dice, and sixes that are sure, impossible or unplayable. tests/positions.py explains the numbers."""

import pytest

from ludosim import InputError, Positions, Rules, State
from positions import position, throw_and_move, with_details

FAIR, ONLY_A_SIX = (1 / 6,) * 6, (0, 0, 0, 0, 0, 1)


def after(state, *faces):
    """Throw each face in turn, and play any move with the rearmost piece."""
    for face in faces:
        state = state.roll(face)
        state = state.play(state.moves[0]) if state.moves else state
    return state


def test_the_chances_follow_the_weights_and_are_none_while_no_throw_is_due():
    state = position([5], [0], die_weights=[1, 2, 3, 4, 5, 5], dice=2)
    assert state.face_chances == (0.05, 0.1, 0.15, 0.2, 0.25, 0.25)
    assert state.roll(1, 2).face_chances is None
    assert throw_and_move(position([56], [0]), 1).face_chances is None


def test_each_seat_counts_its_own_misses_towards_a_sure_six():
    state = after(position([5], [5], sure_six_after=2), 1, 6, 2, 3)
    assert (state.misses, state.turn, state.face_chances) == ((2, 1), 1, FAIR)
    state = after(state, 4)
    assert (state.misses, state.face_chances) == ((2, 2), ONLY_A_SIX)
    state = after(state, 6)
    assert (state.misses, state.turn, state.sixes, state.face_chances) == ((0, 2), 0, 1, FAIR)


def test_for_the_idle_only_a_piece_that_is_out_sets_the_count_to_0():
    state = after(position([0, 57], [0, 5], sure_six_after=2, sure_six_when="idle"), 1, 1, 2, 2)
    assert (state.misses, state.face_chances) == ((2, 0), ONLY_A_SIX)
    out = with_details(position([0, 9], [0, 5], sure_six_after=2, sure_six_when="idle"), misses=(2, 0))
    assert (out.face_chances, after(out, 1).misses) == (FAIR, (0, 0))


def test_the_count_stays_with_a_seat_that_moves_for_its_partner():
    state = with_details(position([57], [0], [5], [0], teams=True, sure_six_after=4), misses=(3, 0, 1, 0))
    assert after(state, 2).misses == (4, 0, 1, 0)


def test_after_two_sixes_an_impossible_third_leaves_the_other_faces_their_weights():
    state = after(position([5], [0], three_sixes="impossible", die_weights=[1, 1, 1, 1, 4, 9]), 6, 6)
    assert state.face_chances == (0.125, 0.125, 0.125, 0.125, 0.5, 0)


@pytest.mark.parametrize(
    ("text", "face", "why"),
    [
        ("classic sure_six_after=3: 0,0,0,5/0,0,0,0/0,0,0,0/0,0,0,0 misses=3,0,0,0", 5, "a sure 6 is due"),
        ("classic players=2 three_sixes=impossible: 0,0,0,5/0,0,0,0 sixes=2", 6, "a third 6 is impossible"),
    ],
)
def test_a_face_that_cannot_come_is_refused(text, face, why):
    state = State.parse(text)
    with pytest.raises(InputError, match=why):
        state.roll(face)
    with pytest.raises(InputError, match=why):
        Positions.of([state]).roll([face])


@pytest.mark.parametrize(
    ("changes", "misses", "why"),
    [
        ({}, [1, 0], "no sure_six_after"),
        ({"sure_six_after": 3}, [4, 0], "0 to 3"),
        ({}, [0], "each of the 2"),
    ],
)
def test_misses_that_the_rules_do_not_allow_are_refused(changes, misses, why):
    with pytest.raises(InputError, match=why):
        State.of(Rules(players=2, pieces=1, **changes), [[0], [0]], misses=misses)


def test_an_unplayable_six_or_double_can_earn_no_throw():
    strict = {"unplayable_six_rolls_again": False}
    assert position([55], [0], **strict).roll(6).turn == 1
    assert position([0], [0], dice=2, doubles_roll_again=True, **strict).roll(3, 3).turn == 1
    assert throw_and_move(position([55], [0], dice=2, **strict), 1, 6).turn == 0


def test_an_unplayable_six_can_still_be_a_failed_try():
    state = position([0], [0], entry=5, entry_tries=2, unplayable_six_rolls_again=False).roll(6)
    assert (state.turn, state.tries, state.sixes) == (0, 1, 1)
