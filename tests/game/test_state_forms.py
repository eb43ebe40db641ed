"""Rules and State as values: making, writing, reading, comparing and drawing them."""

import pickle
import random

import numpy as np
import pytest

from lively_games import lively_states, visible
from ludosim import InputError, Move, Rules, State
from ludosim.rules.board import BOARDS
from reference import Reference
from rule_strategies import random_rarer_rules, random_rules

TWO = Rules(players=2, pieces=2)


@pytest.mark.slow
@pytest.mark.parametrize("draw_rules", [random_rules, random_rarer_rules])
@pytest.mark.parametrize("seed", range(10))
def test_the_notation_round_trips_at_every_step(seed, draw_rules):
    rng = random.Random(seed)
    for _, _, state in lively_states(draw_rules(rng), rng):
        again = State.parse(str(state))
        assert (again, hash(again), visible(again)) == (state, hash(state), visible(state))
    assert pickle.loads(pickle.dumps(state)) == state == eval(repr(state))


def test_the_notation_is_as_documented():
    state = State.of(Rules(players=2), [[17, 0, 5, 0], [0, 0, 0, 9]], turn=1).roll(6)
    assert str(state) == "classic players=2: 0,0,5,17/0,0,0,9 turn=1 dice=6 again=yes sixes=1"
    assert list(map(str, state.moves)) == ["0>1(6)", "9>15(6)"]
    assert str(Move(11, 31, (), ((1, 5),))) == "11>31(bonus)x"


@pytest.mark.parametrize(
    "text",
    [
        "5,0/0,9 turn=1",
        " 0, 5 / 0, 9  TURN=1\r\n",
        "[0,5]/[0,9] turn=1",
        "CLASSIC Pieces=2 players=2:0,5/0,9 turn=1",
    ],
)
def test_the_notation_is_read_as_people_type_it(text):
    assert State.parse(text, TWO) == State.of(TWO, [[0, 5], [0, 9]], turn=1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "players=2 and pieces=2"),
        ("0,5/0,x", r"Yellow \(seat 1\): must be a whole number"),
        ("0,5/0,9 trun=1", "did you mean 'turn'"),
        ("0,5/0,9 dice=7", "from 1 to 6"),
        ("0,5/0,9 dice=1,2", "the rules have dice=1"),
        ("0,5/0,9 bonus=20", "bonus"),
        ("0,5/0,9 last=5", "send_back"),
        ("57,57/0,9 dice=3", "the game is over"),
        ("parchis: 0,5/0,9", "names the rules"),
        ("0,5/0,9 tries=1", "entry_tries=1, so none are counted"),
        ("0,5/0,9 turns_left=3", "no turn_limit"),
        (None, "must be text"),
    ],
)
def test_bad_notation_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        State.parse(text, TWO)


@pytest.mark.parametrize(
    ("rules", "pieces", "details", "cause"),
    [
        (TWO, [[0, 0]], {}, "players=2"),
        (TWO, [[0], [0]], {}, "pieces=2"),
        (TWO, [0, 0], {}, "must be a list"),
        (TWO, [[0, -1], [0, 0]], {}, "from 0 to 57"),
        (TWO, [[0, 58], [0, 0]], {}, "from 0 to 57"),
        (TWO, [[0, 1.5], [0, 0]], {}, "whole number"),
        (TWO, [[0, 0], [0, 0]], {"turn": 2}, "turn"),
        (TWO, [[0, 0], [0, 0]], {"sixes": 3}, "sixes"),
        (TWO, [[0, 0], [0, 0]], {"unlocked": [True]}, "each of the 2 seats"),
        (TWO, [[0, 0], [0, 0]], {"finished": [0]}, "enough pieces home"),
        (TWO, [[57, 57], [57, 57]], {"finished": [0, 1]}, "would have ended"),
        (TWO.replace(home_square="lane_end"), [[0, 56], [0, 0]], {}, "write it as 57"),
        (TWO.replace(stacking="never"), [[9, 9], [0, 0]], {}, "cannot have 2 pieces on 9"),
        (TWO.replace(stacking="safe"), [[0, 0], [8, 8]], {}, r"Yellow \(seat 1\) cannot have 2 pieces on 8"),
        (TWO.replace(stacking="never", home_square="goal"), [[0, 57], [0, 0]], {}, "one of 52 to 56"),
        (TWO.replace(pairs="barriers"), [[1, 1], [0, 27]], {}, "more than two"),
        (Rules(pieces=1), [[57], [57], [0], [0]], {"turn": 2}, "order of finishing"),
        (Rules(pieces=1), [[57], [0], [0], [0]], {"turn": 0}, r"Red \(seat 0\) has finished"),
        (Rules(players=3, pieces=2, pieces_to_win=1), [[5, 57], [0, 0], [0, 0]], {"turn": 1}, "in its yard"),
        ("classic", [[0] * 4] * 4, {}, "must be ludosim.Rules"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(rules, pieces, details, cause):
    with pytest.raises(InputError, match=cause):
        State.of(rules, pieces, **details)


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ("tries=4", "from 0 to 3"),
        ("turns_left=11", "from 0 to 10"),
        ("turns_left=0 dice=3", "the game is over"),
    ],
)
def test_counts_that_the_rules_cannot_reach_are_refused(details, cause):
    with pytest.raises(InputError, match=cause):
        State.parse(f"0,5/0,9 {details}", TWO.replace(entry_tries=3, turn_limit=5))


def test_the_notation_has_the_tries_and_the_turns_left():
    state = State.start(Rules.preset("danish", players=2, turn_limit=5)).roll(1)
    assert str(state) == "danish players=2 turn_limit=5: 0,0,0,0/0,0,0,0 turn=0 tries=1 turns_left=10"
    assert state != State.start(state.rules)


def test_a_last_throw_that_allows_no_move_ends_the_game():
    rules = "classic players=2 turn_limit=5"
    assert State.parse(f"{rules}: 0,0,0,9/0,0,0,0 turn=1 dice=3 turns_left=1").places == (1, 2)
    with pytest.raises(ValueError, match="the game is over, so it has no dice"):
        State.parse(f"{rules}: 0,0,0,9/0,0,0,0 turn=1 dice=3 turns_left=0")


def test_a_position_keeps_what_it_was_given():
    rules = Rules(pieces=2, capture_to_unlock=True)
    pieces = np.array([[57, 57], [58, 3], [57, 57], [0, 53]])
    state = State.of(rules, pieces, turn=3, sixes=2, unlocked=[True, False, True, True], finished=[2, 0])
    assert state.pieces == ((57, 57), (3, 58), (57, 57), (0, 53))
    assert (state.turn, state.sixes, state.unlocked, state.places) == (3, 2, (True, False, True, True), None)
    assert str(state).endswith("finished=2,0")


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda state: state.roll(7), "from 1 to 6"),
        (lambda state: state.roll(1, 2), "dice=1"),
        (lambda state: state.roll(6).roll(6), "a move is due"),
        (lambda state: state.play(Move(0, 1, (6,))), "legal moves are: none"),
        (lambda state: state.roll(6).play(Move(0, 2, (6,))), r"legal moves are: 0>1\(6\)"),
        (lambda state: state.roll(6).play(0), "not a legal move"),
        (lambda state: State.of(TWO, [[57, 57], [0, 0]]).roll(1), "the game is over"),
        (lambda state: State.start(TWO, first=2), "first"),
    ],
)
def test_an_illegal_step_raises_value_error(act, cause):
    with pytest.raises(ValueError, match=cause):
        act(State.start(TWO))


def test_states_are_immutable_values():
    start = State.start(TWO)
    round_the_table = start.roll(1).roll(2)
    others = start.roll(1), start.roll(6), State.start(TWO.replace(pairs="walls"))
    assert len({start, round_the_table, *others}) == 4
    assert start == State.start(TWO) == round_the_table
    with pytest.raises(AttributeError):
        start.turn = 1


@pytest.mark.parametrize(("board", "side"), [("ludo", 15), ("parchis", 19), ("mini", 11), ("german", 11)])
def test_the_picture_gives_each_step_of_a_path_its_own_cell(board, side):
    rules = Rules(board=board, players=2, pieces=1, capture_to_unlock=True)
    path = Reference.start(rules).board
    cells = {}
    for progress in range(BOARDS[board].highest_progress + 1):
        rows = State.of(rules, [[progress], [0]], unlocked=[True, True]).picture().splitlines()[:side]
        (cells[progress],) = [(y, row.index("A") // 4) for y, row in enumerate(rows) if "A" in row]
    assert len(set(cells.values())) == len(cells)
    for route in (list(range(1, path.home + 1)), [*path.lap, 1]):
        assert np.abs(np.diff([cells[progress] for progress in route], axis=0)).max() == 1


def test_the_picture_shows_shared_squares_and_what_is_due():
    picture = State.of(Rules(players=2), [[0, 0, 0, 9], [35, 57, 57, 57]]).roll(4).picture()
    assert {"3A", "AB", "3B"} <= set(picture.split())
    assert "B = seat 1: 35,57,57,57\nA to play 4" in picture
    assert "Places: A 2, B 1" in State.of(TWO, [[0, 0], [57, 57]]).picture()


def test_the_picture_has_the_danish_symbols_and_says_what_they_mean():
    *rows, key = State.start(Rules.preset("danish")).picture().splitlines()
    assert ("".join(rows).count("@"), "".join(rows).count("*")) == (4, 8)
    assert key.startswith("s start (safe for its owner), @ globe (safe), * star (jump)")


def test_the_picture_gives_the_points_the_tries_and_the_turns_left():
    picture = State.parse("points players=2 pieces=2 start_out=0 entry_tries=3: 0,57/1,9 tries=1").picture()
    assert "A = seat 0: 0,57 (points 112)\nB = seat 1: 1,9 (points 8)\n" in picture
    assert "; 1 of 3 tries used; 48 turns left in all\n" in picture


@pytest.mark.parametrize("seed", range(10))
def test_rules_are_frozen_values(seed):
    rules = random_rarer_rules(random.Random(seed))
    assert len({rules, pickle.loads(pickle.dumps(rules)), eval(repr(rules)), Rules(**dict(rules))}) == 1
    with pytest.raises(ValueError, match="frozen"):
        rules.players = 2


def test_square_names_the_shared_loop_only():
    rules = Rules(players=2)
    assert [rules.square(0, progress) for progress in (0, 1, 51, 52, 57, 58)] == [None, 0, 50, None, None, 51]
    assert rules.square(1, 27) == rules.square(0, 1)
    for seat, progress in ((2, 1), (0, 59)):
        with pytest.raises(InputError, match="there is no"):
            rules.square(seat, progress)


def test_what_was_read_before_does_not_change_what_is_refused():
    rules = Rules(players=2, pieces=1, three_sixes="send_back")
    assert State.of(rules, [[1], [0]]) == State.parse("1/0", rules)
    for not_a_number in (True, [1]):
        with pytest.raises(InputError, match=r"pieces: Red \(seat 0\): must be a whole number"):
            State.of(rules, [[not_a_number], [0]])
    assert str(State.parse("7/0 sixes=1 last=7", rules)).endswith("7/0 turn=0 sixes=1 last=7")
    with pytest.raises(InputError, match="last: needs"):
        State.parse("8/0 sixes=1 last=7", rules)
    assert State.parse("57/0 finished=0", rules).over
    with pytest.raises(InputError, match="finished: must list"):
        State.parse("56/0 finished=0", rules)
