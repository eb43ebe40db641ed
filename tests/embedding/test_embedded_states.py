"""A module takes the states that the protocol takes, and says what is wrong with any other."""

import random

import pytest
from modules import NEEDS_NODE, as_json, ask, full_state, plain_move

import ludosim
from ludosim import InputError, Rules, State
from ludosim.agents.plugins.protocol import read_state, state_fields
from ludosim.rules.rules import as_rules, board_of
from rule_strategies import random_rarer_rules

pytestmark = NEEDS_NODE

STATE = {"pieces": [[0, 0, 10, 30], [0, 0, 0, 42]], "turn": 0, "dice": [6]}
PRESETS = ["parchis", "german", "points", "playgridia-quick play_on=true", "classic teams=true pieces=1"]


def spoiled(fields, rules, rng):
    """A state with a change or two, after which it may or may not be one."""
    fields, home = as_json(fields), board_of(rules).home
    for _ in range(rng.choice([1, 1, 2, 3])):
        own, other = rng.choice(fields["pieces"]), rng.choice(fields["pieces"])
        piece = rng.randrange(rules.pieces)
        match rng.randrange(9):
            case 0:
                own[piece] = rng.choice([rng.randrange(-1, home + 7), home - 1, home])
            case 1:
                own[piece] = own[rng.randrange(rules.pieces)] = rng.choice(other)
            case 2:
                own[:] = [
                    home - piece - 1 if rules.home_square == "goal" else home for piece in range(len(own))
                ]
            case 3:
                fields["turn"] = rng.randrange(rules.players + 1)
            case 4:
                fields["dice"] = [rng.randint(1, 6) for _ in range(rng.randint(0, rules.dice))]
            case 5:
                fields[rng.choice(["sixes", "tries"])] = rng.choice([0, 1, 2, 3, 10])
                fields["bonus"] = rng.choice([0, rules.capture_bonus, 31])
            case 6:
                fields[rng.choice(["sixes", "again", "tries", "dice", "unlocked", "misses"])] = None
            case 7:
                fields["misses"] = [rng.randrange(4) for _ in range(rules.players)]
            case 8:
                fields["turns_left"] = rng.randint(rules.turn_limit == "off", 9)
    return fields


def as_python_reads(rules, fields):
    try:
        return read_state(rules, fields)
    except InputError:
        return None


@pytest.mark.usefixtures("no_learning")
@pytest.mark.parametrize("case", [*PRESETS, *range(100, 110)])
def test_it_takes_and_refuses_the_states_that_the_protocol_does(tmp_path, case):
    rng = random.Random(case)
    rules = random_rarer_rules(rng) if isinstance(case, int) else as_rules(case)
    states = list(ludosim.match(["random"], rules, games=1, seed=1, max_rolls=1000).replay(0).states())
    given = [spoiled(state_fields(rng.choice(states)), rules, rng) for _ in range(600)]
    read = [as_python_reads(rules, fields) for fields in given]
    assert 50 < read.count(None) < 550
    calls = [["moves", fields | {"dice": fields["dice"] or []}] for fields in given]
    expected = [state and list(map(plain_move, state.moves)) for state in read]
    for fields, state in zip(given, read, strict=True):
        if state and not state.over:  # a step shows what else it has made of the state
            fields = fields | {"finished": state._layout().finished}
            faces = [6 if state.face_chances and state.face_chances[5] else 1] * rules.dice
            calls.append(
                ["play", fields, plain_move(state.moves[0])] if state.moves else ["roll", fields, faces]
            )
            expected.append(full_state(state.play(state.moves[0]) if state.moves else state.roll(*faces)))
    answers = ask(ludosim.embed("random", rules, out=tmp_path).path, calls)
    for call, answer, wanted in zip(calls, answers, expected, strict=True):
        assert "error" in answer if wanted is None else answer == wanted, call


@pytest.mark.usefixtures("no_learning")
def test_a_six_that_is_left_of_a_throw_has_earned_another(tmp_path):
    rules, fields = Rules(players=2, dice=2), {"pieces": [[0, 0, 8, 9], [0] * 4], "turn": 0, "dice": [6]}
    folder = ludosim.embed("random", rules, out=tmp_path).path
    (after,) = ask(folder, [["play", fields, {"source": 0, "target": 1}]])
    assert (after["turn"], after["sixes"]) == (0, 1)
    assert str(read_state(rules, fields)).endswith("dice=6 again=yes sixes=1")


def test_errors_name_their_cause(two_levels):
    start, ended = STATE | {"dice": []}, {"pieces": [[57] * 4, [0] * 4], "turn": 0}
    cases = {
        "a state must be an object": ["moves", "0,0,0,0/0,0,0,0"],
        "lacks the field pieces": ["moves", {"turn": 0}],
        "lacks the field turn": ["chances", STATE | {"turn": None}],
        "pieces: must be a list of 2 lists": ["moves", STATE | {"pieces": [[0] * 4] * 4}],
        "pieces of seat 1: must be a list of 4": ["moves", STATE | {"pieces": [[0] * 4, [0] * 3]}],
        "seat 1 has a piece on 58, but the places are 0 to 57": [
            "moves",
            STATE | {"pieces": [[0] * 4, [58] * 4]},
        ],
        'seat 0 has a piece on "5"': ["moves", STATE | {"pieces": [["5"] * 4, [0] * 4]}],
        "seat 0 has a piece on 1.5": ["moves", STATE | {"pieces": [[1.5] * 4, [0] * 4]}],
        "turn: must be a whole number from 0 to 1, not 2": ["moves", STATE | {"turn": 2}],
        "dice: must be a whole number from 1 to 6, not 7": ["moves", STATE | {"dice": [7]}],
        "dice: must be a list of up to 1 face, not 6": ["moves", STATE | {"dice": 6}],
        "lacks the field dice": ["moves", {"pieces": STATE["pieces"], "turn": 0, "die": 6}],
        "bonus: these rules have none": ["moves", STATE | {"bonus": 20}],
        "again: must be true or false": ["moves", STATE | {"again": "no"}],
        "is wrong for seat 1": ["moves", STATE | {"finished": [1]}],
        "seat 0 is listed twice": ["moves", ended | {"finished": [0, 0]}],
        "would have ended before": ["moves", {"pieces": [[57] * 4] * 2, "turn": 0}],
        "the game is over, so it has no dice": ["moves", ended | {"dice": [1]}],
        'agent: must be one of "easy", "hard", not "medium"': ["choose", STATE, {"agent": "medium"}],
        'one of "easy", "hard", not undefined': ["choose", STATE],
        "the options of choose are agent, seed, luck": ["choose", STATE, {"level": "easy"}],
        'as in { agent: "easy" }, not "hard"': ["choose", STATE, "hard"],
        "seed: must be a whole number": ["choose", STATE, {"agent": "easy", "seed": 0.5}],
        "luck: must be what matchLuck returned": ["choose", STATE, {"agent": "easy", "luck": 1}],
        "a throw is due": ["choose", start, {"agent": "easy"}],
        "no move is legal here": [
            "choose",
            {"pieces": [[0] * 4] * 2, "turn": 0, "dice": [1]},
            {"agent": "easy"},
        ],
        "the game is over": ["choose", ended, {"agent": "easy"}],
        "a move is due": ["roll", STATE, [1]],
        "the throw: must be a list of 1 face": ["roll", start, [1, 2]],
        "is not among the legal moves": ["play", STATE, {"source": 10, "target": 15}],
        "first: must be a whole number from 0 to 1": ["start", 2],
    }
    *answers, afterwards = ask(two_levels, [*cases.values(), ["choose", STATE, {"agent": "hard"}]])
    for words, answer in zip(cases, answers, strict=True):
        assert words in answer["error"]
    assert afterwards == {"source": 10, "target": 16, "dice": [6]}


@pytest.mark.usefixtures("no_learning")
def test_errors_name_what_the_rules_need(tmp_path):
    rules = Rules(
        players=4, pieces=2, pieces_to_win=1, turn_limit=9, capture_to_unlock=True, sure_six_after=2
    )
    rules = rules.replace(stacking="never", three_sixes="send_back", home_square="lane_end", capture_bonus=20)
    state = full_state(State.start(rules))
    two_finished = state | {"pieces": [[0, 57], [0, 57], [0, 5], [0, 9]], "turn": 2, "finished": None}
    cases = {
        f"lacks the field {name}": ["moves", state | {name: None}]
        for name in ("turns_left", "unlocked", "misses")
    }
    cases |= {
        "lacks the field finished": ["chances", two_finished],
        "the places are 0 to 55 and 57 to 58": ["moves", state | {"pieces": [[0, 56]] * 4}],
        "seat 1 cannot have several pieces on 5": [
            "moves",
            state | {"pieces": [[0, 0], [5, 5], [0, 0], [0, 0]]},
        ],
        "turn: seat 1 has finished": ["moves", two_finished | {"turn": 1}],
        "seat 0 has finished, so those": [
            "moves",
            two_finished | {"pieces": [[3, 57], [0, 0], [0, 0], [0, 0]]},
        ],
        "last: seat 2 has no piece on 9": ["moves", two_finished | {"last": 9}],
        "bonus: must be 0 or 20, not 7": ["moves", state | {"bonus": 7}],
        "cannot show a 1 here": ["roll", state | {"misses": [2, 0, 0, 0]}, [1]],
    }
    calls = [*cases.values(), ["chances", two_finished | {"finished": [1, 0]}]]
    *answers, chances = ask(ludosim.embed("random", rules, out=tmp_path).path, calls)
    for words, answer in zip(cases, answers, strict=True):
        assert words in answer["error"]
    assert chances == [0, 1, 0, 0]
