"""Starts that protect their owner, shielded pairs and repulses. tests/positions.py explains the numbers."""

import pytest

from positions import options, play, position, throw_and_move

OWNER = {"starts_protect": "owner"}


def test_starts_protect_owner_keeps_a_piece_safe_on_its_own_start():
    assert throw_and_move(position([25], [1], **OWNER), 2).pieces == ((27,), (1,))


def test_starts_protect_owner_lets_entering_capture():
    assert throw_and_move(position([0], [27], **OWNER), 6).pieces == ((1,), (0,))


def test_starts_protect_owner_leaves_an_empty_corners_start_safe_for_nobody():
    assert throw_and_move(position([12], [40], **OWNER), 2).pieces == ((14,), (0,))


def test_starts_protect_owner_does_not_protect_the_partner():
    state = throw_and_move(position([12], [1], [0], [27], teams=True, **OWNER), 2)
    assert state.pieces == ((14,), (1,), (0,), (0,))


def test_starts_protect_owner_protects_nobody_without_safe_starts():
    assert throw_and_move(position([25], [1], safe_starts=False, **OWNER), 2).pieces == ((27,), (0,))


@pytest.mark.parametrize(("source", "pair", "legal"), [(25, 1, [(25, 27)]), (12, 40, [])])
def test_a_protected_pair_shares_only_a_start_that_is_safe_for_its_own_colour(source, pair, legal):
    assert options(position([source, 57], [pair, pair], pairs="protected", **OWNER).roll(2)) == legal


def test_a_shielded_pair_can_be_passed():
    assert options(position([28, 57], [4, 4], pairs="shielded").roll(3)) == [(28, 31)]


def test_a_shielded_pair_shares_its_square_and_is_not_captured():
    assert throw_and_move(position([28, 57], [4, 4], pairs="shielded"), 2).pieces == ((30, 57), (4, 4))


@pytest.mark.parametrize("captures", ["all", "one"])
def test_a_single_piece_beside_a_shielded_pair_is_captured_though_the_pair_is_further(captures):
    start = position([28, 57], [0, 17], [0, 0], [43, 43], pairs="shielded", captures_per_landing=captures)
    assert start.roll(2).moves[0].captured == ((1, 17),)


def test_two_partners_are_no_shielded_pair():
    start = position([28], [17], [0], [43], pairs="shielded", teams=True)
    assert start.roll(2).moves[0].captured == ((1, 17), (3, 43))


@pytest.mark.parametrize(("captured_to", "end"), [("yard", 0), ("start", 1)])
def test_repel_sends_back_a_piece_that_lands_on_a_safe_rival(captured_to, end):
    state = position([33], [9], repel=True, captured_to=captured_to).roll(2)
    assert [(move.target, move.end) for move in state.moves] == [(35, end)]
    assert play(state, 33, 35).pieces == ((end,), (9,))


def test_repel_by_a_shielded_pair_spares_a_single_piece_beside_it():
    state = throw_and_move(position([28, 57], [0, 17], [4, 4], pairs="shielded", repel=True), 2)
    assert state.pieces == ((0, 57), (0, 17), (4, 4))


def test_repel_binds_entering_too():
    assert throw_and_move(position([0], [27], repel=True), 6).pieces == ((0,), (27,))


def test_repel_leaves_an_unsheltered_rival_to_be_captured():
    assert throw_and_move(position([28], [4], repel=True), 2).pieces == ((30,), (0,))


def test_a_partner_does_not_repel():
    assert throw_and_move(position([33], [0], [9], [0], teams=True, repel=True), 2).pieces[0] == (35,)


def test_reading_a_repulse_is_nobodys_capture_and_earns_nothing():
    start = position([20, 33], [0, 9], repel=True, capture_bonus=5, capture_to_unlock=True).roll(2)
    assert start.moves[1].captured == ()
    state = play(start, 33, 35)
    assert (state.turn, state.bonus, state.unlocked) == (1, 0, (False, False))


def test_repel_does_not_make_legal_a_landing_that_pairs_forbid():
    assert options(position([33, 57], [9, 9], repel=True, pairs="blockades").roll(2)) == []
