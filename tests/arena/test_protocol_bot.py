"""`ludosim bot`: any agent on the program's side of the protocol."""

import json
import random
import shlex
import sys
from io import BytesIO
from pathlib import Path

import pytest

import ludosim
from lively_games import lively_game
from ludosim import InputError, Rules
from ludosim.agents.loading.entries import load_entry
from ludosim.agents.plugins.protocol import move_fields, read_move, read_state, state_fields
from ludosim.arena.protocol_bot import answers
from ludosim.rules.rules import as_rules
from rule_strategies import random_rarer_rules, random_rules

HELLO = {"type": "hello", "protocol": 1, "rules": {"players": 2}}
STATE = {"pieces": [[0, 0, 10, 30], [0, 0, 0, 42]], "turn": 0, "dice": [6]}
MOVES = [{"source": 30, "target": 36}, {"source": 0, "target": 1}, {"source": 10, "target": 16}]
DECIDE = {"type": "decide", "id": "a", "state": STATE, "moves": MOVES}
NUMBERED = """
import ludosim

class First(ludosim.PieceNumbers):
    def choose(self, state, rng):
        print("thinking")
        moves = {move.source: move for move in state.moves}
        return next(moves[at] for at in self.pieces(state)[state.mover] if at in moves)
"""


def talk(*messages, agent="heuristic"):
    lines = (each if isinstance(each, bytes) else json.dumps(each).encode() for each in messages)
    return list(answers(load_entry(agent), BytesIO(b"\r\n".join(lines))))


@pytest.mark.parametrize("seed", range(12))
def test_a_decision_is_read_back_as_the_state_that_was_sent(seed):
    rng = random.Random(seed)
    rules = (random_rarer_rules if seed % 2 else random_rules)(rng)
    for state in (state for state in lively_game(rules, rng) if state.moves):
        sent, read = state._layout(), read_state(rules, state_fields(state))._layout()
        assert read == sent._replace(last=0, finished=tuple(sorted(sent.finished)))


def test_an_app_may_send_little_and_in_its_own_order():
    first_line = b"\xef\xbb\xbf" + json.dumps(HELLO | {"rules": "classic players=2"}).encode()
    said = talk(first_line, b"", {"type": "new_game"}, {"type": "news"}, DECIDE, {"type": "end"}, b"more")
    assert said == [{"protocol": 1}, {"id": "a", "move": 2}]


def test_a_field_that_is_null_counts_as_left_out():
    """An app with one struct for all messages sends every field each time."""
    of_message = dict.fromkeys(["protocol", "rules", "id", "seed", "state", "moves", "throw", "move"])
    of_move = dict.fromkeys(["dice", "captured", "end"])
    state = dict.fromkeys(state_fields(ludosim.State.start(Rules()))) | STATE
    moves = [of_move | move for move in MOVES]
    messages = [
        {"type": "hello", "rules": dict.fromkeys(Rules.model_fields) | HELLO["rules"]},
        {"type": "observe", "state": state | {"dice": None}, "throw": [6]},
        DECIDE | {"state": state, "moves": moves},
        {"type": "observe", "state": state, "move": moves[2]},
    ]
    assert talk(*(of_message | each for each in messages)) == [
        {"protocol": 1},
        {},
        {"id": "a", "move": 2},
        {},
    ]


def test_what_is_left_of_a_throw_may_have_null_for_again():
    rules = as_rules(TWO_DICE["rules"])
    state = ALIKE["state"] | {"dice": [5]}
    assert read_state(rules, state | {"again": None}) == read_state(rules, state)


TWO_DICE = HELLO | {"rules": "classic players=2 pieces=2 dice=2 entry=5,6 combine_dice=false"}
ALIKE = {"type": "decide", "id": 1, "state": {"pieces": [[0, 9], [0, 14]], "turn": 0, "dice": [5, 6]}}


def test_moves_with_one_source_and_target_are_told_apart_by_their_dice():
    state = read_state(as_rules(TWO_DICE["rules"]), ALIKE["state"])
    chosen = set()
    for seed in range(20):
        moves = random.Random(seed).sample(state.moves, len(state.moves))
        message = ALIKE | {"moves": list(map(move_fields, moves)), "seed": seed}
        move = moves[talk(TWO_DICE, message, agent="random")[1]["move"]]
        assert move == ludosim.agent("random").choose(state, seed)
        chosen.add(str(move))
    assert {"0>1(5)", "0>1(6)"} <= chosen


@pytest.mark.parametrize(
    "message",
    [
        ALIKE | {"moves": [{"source": a, "target": b} for a, b in [(0, 1), (0, 1), (9, 14), (9, 15)]]},
        ALIKE | {"type": "observe", "move": {"source": 0, "target": 1}},
    ],
)
def test_such_moves_are_refused_without_their_dice(message):
    with pytest.raises(InputError, match=r'0>1\(5\) and 0>1\(6\) have the same .* "dice": \[5\]'):
        talk(TWO_DICE, message)


@pytest.mark.parametrize("seed", range(12))
def test_a_move_is_read_back_as_the_one_that_was_sent(seed):
    rng = random.Random(seed)
    for state in lively_game(random_rarer_rules(rng), rng):
        assert (
            tuple(read_move(state, json.loads(json.dumps(move_fields(each)))) for each in state.moves)
            == state.moves
        )


def test_a_game_under_way_needs_its_turns_left():
    hello, state = HELLO | {"rules": "classic players=2 turn_limit=30"}, STATE | {"turns_left": 40}
    with pytest.raises(InputError, match=r"state: .* the field 'turns_left' is needed; .* 1 to 60"):
        talk(hello, DECIDE, agent="fast")
    assert talk(hello, DECIDE | {"state": state}, agent="fast")[1] == {"id": "a", "move": 0}


def test_the_luck_comes_from_the_seed():
    _, *said = talk(HELLO, *(DECIDE | {"seed": number % 20} for number in range(40)), agent="random")
    assert said[:20] == said[20:]
    assert {answer["move"] for answer in said} == {0, 1, 2}


@pytest.mark.parametrize(
    ("messages", "words"),
    [
        ([DECIDE], 'line 1: the rules are not known yet; begin with a message of the type "hello"'),
        ([HELLO, b"{oops"], "line 2: it is not JSON"),
        ([b"[1]"], "must be a JSON object"),
        ([b"1" * 70_000], "longer than the limit"),
        ([HELLO | {"protocol": 2}], "speaks protocol 1, not 2"),
        ([HELLO | {"rules": {"playres": 2}}], "rules: unknown field 'playres'"),
        ([HELLO, {"type": "decide", "id": 1}], "the field 'state' is missing"),
        ([HELLO, DECIDE | {"state": STATE | {"pieces": [[0]]}}], "state: pieces: the rules have players=2"),
        ([HELLO, DECIDE | {"state": STATE | {"dice": []}}], "the rules allow no move"),
        ([HELLO, DECIDE | {"moves": MOVES[:2]}], r"moves: 10>16\(6\)x is missing"),
        (
            [
                HELLO | {"rules": "classic players=2 capture_to_unlock=true"},
                DECIDE | {"state": STATE | {"unlocked": None}},
            ],
            "'unlocked' is missing or null",
        ),
        ([HELLO, DECIDE | {"moves": 3}], "moves: must be a list"),
        ([HELLO, DECIDE | {"seed": -1}], "seed: must be a whole number"),
    ],
)
def test_a_bad_message_is_refused_by_name(messages, words):
    with pytest.raises(InputError, match=words):
        talk(*messages)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*may play badly")
@pytest.mark.parametrize(
    ("agent", "rules"),
    [
        ("expectimax", Rules(players=2)),
        (
            "expectimax:depth=1,learning=0",
            Rules(dice=2, capture_bonus=10, doubles_roll_again=True, players=2),
        ),
        ("numbered.py", Rules.preset("ludopy")),
    ],
)
def test_the_command_plays_the_games_that_its_agent_plays(agent, rules, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LUDOSIM_HANG_SECONDS", "600")  # it may have to compile
    Path("numbered.py").write_text(NUMBERED)
    served = "cmd:" + shlex.join([sys.executable, "-m", "ludosim", "bot", agent])
    options = {"games": 6, "seed": 1, "keep_games": True}
    through, direct = (
        ludosim.match({"a": each, "b": "random"}, rules, **options) for each in (served, agent)
    )
    assert through.games.equals(direct.games)


def test_a_state_must_say_which_lanes_are_open_where_they_can_be_locked():
    fields = {"pieces": [[0, 0, 9, 50], [0, 0, 0, 5]], "turn": 0, "dice": [3]}
    assert read_state(Rules(players=2), fields).moves
    with pytest.raises(ludosim.InputError, match="'unlocked' is missing"):
        read_state(Rules(players=2, capture_to_unlock=True), fields)
