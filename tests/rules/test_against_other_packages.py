"""Two other engines, move by move. For a larger sample, run this file with a number of throws."""

import random
import sys
from collections import Counter

import pytest

from ludosim import PieceNumbers, Rules, State

pytestmark = pytest.mark.slow

MAEDN = Rules.preset("german", start_out=0, entry_tries=1, first_player="host")
MAEDN_TABLES = [(2, "opposite"), (2, "adjacent"), (3, "opposite"), (4, "opposite")]
LOOP, GOAL_SQUARES, COLOURS = 40, 4, 4


def maedn_pieces(theirs, seat):
    """The seat's tensor begins with a mark by player on each square from its start to its goal."""
    marks = theirs.observation_tensor(seat)[seat : COLOURS * (LOOP + GOAL_SQUARES) : COLOURS]
    out = [progress for progress, mark in enumerate(marks, 1) if mark]
    return (*[0] * (4 - len(out)), *out)


def compare_with_maedn(players, seating, throws):
    """Whole games, until there have been so many throws."""
    import pyspiel

    game = pyspiel.load_game("maedn", {"players": players, "twoPlayersOpposite": seating == "opposite"})
    rules, rng, seen = MAEDN.replace(players=players, seating=seating), random.Random(players), Counter()
    while seen["throws"] < throws:
        ours, theirs = State.start(rules), game.new_initial_state()
        while not ours.over:
            turn, face = ours.turn, rng.randint(1, 6)
            ours = ours.roll(face)
            theirs.apply_action(face - 1)
            moves = {move.source + 1: move for move in ours.moves}  # by action; 0 passes
            assert (theirs.current_player(), theirs.legal_actions()) == (turn, list(moves) or [0]), ours
            theirs.apply_action(action := rng.choice(theirs.legal_actions()))
            if moves:
                ours = ours.play(moves[action])
                seen["captures"] += len(moves[action].captured)
            assert tuple(maedn_pieces(theirs, seat) for seat in range(players)) == ours.pieces
            assert theirs.is_terminal() == ours.over
            seen["throws"] += 1
        assert [each > 0 for each in theirs.returns()] == [place == 1 for place in ours.places]
        seen["games"] += 1
    return seen


@pytest.mark.parametrize(("players", "seating"), MAEDN_TABLES)
def test_open_spiels_maedn_never_departs(players, seating):
    assert compare_with_maedn(players, seating, 2000)["captures"] > 0


LUDOPY = Rules.preset("ludopy")
YARD, START, LANE, HOME = 0, 1, 52, 57
QUIRKS = {"round 1", "overshoot", "square 52"}


def throw_in_ludopy(game, face):
    game._dice_generator = lambda: setattr(game, "current_dice", face)
    return game.get_observation()


def met_by_square_52(pieces, seat, move):
    """The rivals, as (seat, number), that ludopy has a move meet because a square 52 lies on its loop.

    It takes that square for the one behind the colour's start, and to a rival also for the start itself.
    """
    landed_on = {LUDOPY.square(seat, move.target)}
    if move.target == LANE:
        landed_on = {(LUDOPY.square(seat, START) - 1) % 52}
    met = set()
    for rival in set(range(4)) - {seat}:
        start = LUDOPY.square(rival, START)
        for number, progress in enumerate(pieces[rival]):
            if progress == LANE:
                squares = {start, (start - 1) % 52}
            else:
                squares = {LUDOPY.square(rival, progress)} - {None} if move.target == LANE else set()
            if squares & landed_on:
                met.add((rival, number))
    return met


def quirk_of_move(before, ours, theirs, seat, piece, move):
    """The quirk that explains why the pieces differ after a move. Any other difference fails."""
    differing = {(at, n) for at in range(4) for n in range(4) if ours[at][n] != theirs[at][n]}
    if move.source + move.dice[0] > HOME:
        assert (differing, theirs[seat][piece]) == ({(seat, piece)}, HOME - move.dice[0])
        return "overshoot"
    met = met_by_square_52(before, seat, move)
    # It captures a lone piece that it meets, or is repelled. A real capture on that square is then lost.
    sent_back = {(at, n) for at, n in differing if theirs[at][n] == YARD}
    assert met
    assert sent_back == {(seat, piece)} or (sent_back == met and len(met) == 1)
    for at, number in differing - sent_back:
        if (at, number) == (seat, piece):
            assert (move.end, theirs[at][number]) == (YARD, move.target)
        else:
            assert (at, theirs[at][number]) in move.captured
    return "square 52"


def compare_with_ludopy(throws):
    """Whole games, with the pieces' numbers. After a quirk, ludopy is put back on ludosim's course."""
    import ludopy

    rng, seen = random.Random(1), Counter()
    while seen["throws"] < throws:
        state, game, numbers = State.start(LUDOPY), ludopy.Game(), PieceNumbers()
        is_round_one = True
        while not state.over:
            seat, face, before = state.turn, rng.randint(1, 6), numbers.pieces(state)
            game.round, game.current_start_attempts = 1 if is_round_one else 2, 0
            (_, movable, *_), player = throw_in_ludopy(game, face)
            numbers.observe(state, (face,))
            state = state.roll(face)
            moves = {move.source: move for move in state.moves}
            assert (player, list(movable)) == (seat, [n for n in range(4) if before[seat][n] in moves])
            piece = rng.choice(movable.tolist()) if moves else -1
            *_, there_is_a_winner = game.answer_observation(piece)
            if moves:
                move = moves[before[seat][piece]]
                numbers.prefer(piece)
                numbers.observe(state, move)
                state = state.play(move)
                seen["jumps"] += move.end > move.target
                seen["repulses"] += move.end == YARD
                seen["captures"] += len(move.captured)
            ours = numbers.pieces(state)
            theirs = tuple(tuple(own.tolist()) for own in game.get_pieces()[0])
            if theirs != ours:
                seen[quirk_of_move(before, ours, theirs, seat, piece, move)] += 1
                for their_player, own in zip(game.players, ours, strict=True):
                    their_player.set_pieces(own)
            assert there_is_a_winner == state.over
            if not state.over and game.current_player != state.turn:
                assert is_round_one
                assert game.current_player == ((seat + 1) % 4 if any(theirs[seat]) else seat)
                seen["round 1"] += 1
                game.current_player = state.turn
            is_round_one &= state.turn >= seat
            seen["throws"] += 1
        assert game.get_winner_of_game() == state.places.index(1)
        seen["games"] += 1
    return seen


def test_ludopy_departs_only_by_its_three_quirks():
    assert set(+compare_with_ludopy(6000)) >= {*QUIRKS, "jumps", "repulses", "captures"}


def test_ludopy_gives_four_tries_in_round_one_alone():
    import ludopy

    game, throwers = ludopy.Game(), []
    for _ in range(20):
        throwers.append(throw_in_ludopy(game, 1)[1])
        game.answer_observation(-1)
    assert throwers == [*sorted([0, 1, 2, 3] * 4), 0, 1, 2, 3]


if __name__ == "__main__":
    for table in MAEDN_TABLES:
        print("maedn", table, dict(compare_with_maedn(*table, int(sys.argv[1]) // len(MAEDN_TABLES))))
    print("ludopy", dict(compare_with_ludopy(int(sys.argv[1]))))
