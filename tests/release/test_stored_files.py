"""Pickles, weights and an evaluator that ludosim 0.1.0 wrote still open, and play as they did.

The state and the move are from the record, which is the golden game of playgridia-quick. An evaluator of
format 2 is like the shipped ones, whose play is pinned with that of the built-in agents.
"""

import pickle
from pathlib import Path

import ludosim
from ludosim import Record, Rules, State

STORED = Path(__file__).with_name("stored")
GOLDEN_GAME = Path(__file__).with_name("games") / "playgridia-quick.ludo"
BEFORE_CAPTURE = "playgridia-quick: 1,1,1,20/0,0,0,11/0,0,0,9/0,0,5,11 turn=0 dice=4"
AFTER_CAPTURE = "playgridia-quick: 1,1,1,24/0,0,0,0/0,0,0,9/0,0,5,11 turn=0"


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


def signature(entry, rules, games):
    return ludosim.match([entry, "random@1"], rules, games=games, seed=1, jobs=1).stats["signature"]


def test_pickled_rules_are_the_same_as_new_ones():
    rules, new = unpickled("rules"), Rules.preset("parchis", players=3, pieces=3)
    assert rules == new
    assert hash(rules) == hash(new)
    assert str(rules) == "parchis players=3 pieces=3"
    assert rules.replace(players=4, pieces=4) == Rules.preset("parchis")


def test_pickled_rules_play_as_they_did():
    assert State.start(unpickled("rules")).pieces == ((0, 0, 0),) * 3
    assert signature("heuristic@1", unpickled("rules"), games=500) == "s4db78e5c5a67e1fc"


def test_a_pickled_state_has_its_position_and_its_moves():
    state = unpickled("state")
    assert state == State.parse(BEFORE_CAPTURE)
    assert str(state) == BEFORE_CAPTURE
    assert [str(move) for move in state.moves] == ["1>5(4)", "20>24(4)x"]


def test_a_pickled_move_can_be_played():
    move, state = unpickled("move"), State.parse(BEFORE_CAPTURE)
    assert (move.source, move.target, move.dice, move.captured) == (20, 24, (4,), ((1, 11),))
    assert move in state.moves
    assert str(state.play(move)) == AFTER_CAPTURE


def test_a_pickled_record_is_the_whole_game():
    record = unpickled("record")
    *_, end = record.states()
    assert record == Record.load(GOLDEN_GAME)
    assert record.to_text() == GOLDEN_GAME.read_text()
    assert end.places == record.places


def test_tuned_weights_play_as_they_did():
    assert signature(str(STORED / "tuned.toml"), "classic", games=2000) == "s00d0e8768f21fbf8"


def test_an_evaluator_of_format_1_knows_its_rules_and_plays_as_it_did():
    path, rules = STORED / "evaluator-1.npz", Rules(players=2)
    assert ludosim.analyse(State.start(rules), evaluator=path).warnings == ()
    assert signature(f"{path}:depth=1", rules, games=60) == "s77a721486314825e"
