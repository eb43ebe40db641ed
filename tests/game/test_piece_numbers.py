import random

import pytest

from ludosim import InputError, Move, PieceNumbers, Rules, State
from rule_strategies import build_rarer_rules


def numbered_after(notation, *steps, prefer=None):
    """A step is a face, or the source of a move."""
    state, numbers = State.parse(notation), PieceNumbers()
    for step in steps:
        if state.moves and prefer is not None:
            numbers.prefer(prefer)
        step = next(move for move in state.moves if move.source == step) if state.moves else (step,)
        numbers.observe(state, step)
        state = state.play(step) if isinstance(step, Move) else state.roll(*step)
    return numbers.pieces(state)


def test_a_piece_that_overtakes_keeps_its_number():
    assert numbered_after("classic players=2: 0,0,3,5/0,0,0,0 dice=4", 3)[0] == (0, 0, 7, 5)


def test_a_jump_captures_on_both_squares():
    assert numbered_after("danish players=2: 0,0,3,7/2,4,31,38 dice=2", 3) == ((0, 0, 12, 7), (2, 4, 0, 0))


def test_a_piece_captures_and_is_then_repelled():
    assert numbered_after("danish players=2: 1,2,3,7/4,31,38,38 dice=2", 3) == ((1, 2, 0, 7), (4, 0, 38, 38))


def test_of_equal_pieces_the_lowest_number_moves_unless_another_is_preferred():
    notation = "classic players=2: 0,0,0,9/0,0,0,0 dice=6"
    firsts = [numbered_after(notation, 0, prefer=each)[0] for each in (None, 2, 3)]
    assert firsts == [(1, 0, 0, 9), (0, 0, 1, 9), (1, 0, 0, 9)]


def test_a_third_six_sends_back_the_piece_of_a_pair_that_moved_last():
    notation = "classic players=2 three_sixes=send_back: 3,9,9,20/0,0,0,0 sixes=1"
    assert numbered_after(notation, 6, 3, 6)[0] == (0, 9, 9, 20)
    assert numbered_after(notation.replace("3,9,9", "2,3,3"), 6, 3, 6, prefer=2)[0] == (2, 3, 0, 20)
    pair = "classic players=2 three_sixes=send_back: 2,3,3,20/0,0,0,0"
    assert numbered_after(pair, 6, 3, 6, 3, 6)[0] == (2, 9, 0, 20)


def test_a_finisher_returns_its_other_pieces_and_then_moves_its_partners():
    notation = "classic teams=true pieces=2 pieces_to_win=1: 9,56/0,0/4,5/0,0 dice=1"
    assert numbered_after(notation, 56, 3, 4) == ((0, 57), (0, 0), (7, 5), (0, 0))


def test_a_missed_step_is_an_error():
    numbers, state = PieceNumbers(), State.start(Rules()).roll(6)
    numbers.pieces(state)
    with pytest.raises(InputError, match="for every step"):
        numbers.pieces(later := state.play(state.moves[0]))
    numbers.reset()
    assert numbers.pieces(later) == later.pieces


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_a_piece_changes_its_place_only_for_a_reason(seed):
    rng = random.Random(seed)
    rules = build_rarer_rules(rng.choice)
    state, numbers, last_moved = State.start(rules), PieceNumbers(), None
    for _ in range(600):
        if state.over:
            break
        before = numbers.pieces(state)
        wanted = {(seat, n): at for seat, own in enumerate(before) for n, at in enumerate(own)}
        if state.moves:
            step = max(state.moves, key=lambda move: len(move.captured) + rng.random())
            moved = rng.choice([n for n, at in enumerate(before[state.mover]) if at == step.source])
            numbers.prefer(moved)
            wanted[last_moved := (state.mover, moved)] = step.end
            for seat, at in step.captured:
                victim = next(n for n in range(rules.pieces) if wanted[seat, n] == before[seat][n] == at)
                wanted[seat, victim] = int(rules.captured_to == "start")
            after = state.play(step)
            if state.mover in after._layout().finished and not after.over:
                kept = set(after.pieces[state.mover])
                wanted |= {key: 0 for key, at in wanted.items() if key[0] == state.mover and at not in kept}
        else:
            faces = [face for face in (1, 2, 3, 4, 5, 6, 6, 6) if state.face_chances[face - 1]]
            step = tuple(rng.choice(faces) for _ in range(rules.dice))
            after = state.roll(*step)
            if after.pieces != state.pieces:
                wanted[last_moved] = 0
        numbers.observe(state, step)
        state = after
        assert [at for own in numbers.pieces(state) for at in own] == list(wanted.values())
