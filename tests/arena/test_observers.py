"""`observe` and `game_over` in matches, in Python and over the protocol."""

import json
import random
import shlex
import sys
import time
from types import SimpleNamespace

import pytest

import ludosim
from diarist import Diarist, Plain, diary_of
from ludosim import Rules, State
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.replay import replay
from ludosim.arena.runner import GameRunner
from rule_strategies import build_rarer_rules

SHORT = Rules(players=2, pieces=2, start_out=2)


@pytest.fixture(autouse=True)
def _own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def fixture_of(agents, rules, **options):
    return Fixture(rules, Lineup.of(load_entries(agents), rules), 1, **options)


def diaries_of(fixture, games):
    return [diary_of(replay(fixture, game)) for game in range(games)]


def signature(bot, games=2, **options):
    return ludosim.match([bot, "random"], SHORT, games, seed=1, **options).stats["signature"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_bot_in_several_seats_sees_each_step_once_and_changes_no_game(seed):
    rules, bot = build_rarer_rules(random.Random(seed).choice), Diarist()
    seeing, plain = (fixture_of(["fast", each], rules, max_rolls=150) for each in (bot, Plain()))
    assert GameRunner(seeing, 0, 2).play().tobytes() == GameRunner(plain, 0, 2).play().tobytes()
    assert bot.games == diaries_of(plain, 2)


def test_more_steps_than_the_log_holds_are_seen_with_their_legal_moves(monkeypatch):
    monkeypatch.setattr("ludosim.loop.steps._MOST_LOGGED", 3)
    bot = Diarist()
    record = replay(fixture_of([bot, "random"], SHORT), 0)
    assert bot.games == [diary_of(record)]
    assert [state.moves for state, _ in bot.games[0][:-1]] == [state.moves for state in record.states()][:-1]


def test_a_replay_is_seen_too():
    bot = Diarist()
    record = replay(fixture_of([bot, "random"], SHORT), 3)
    assert bot.games == [diary_of(record)]
    assert bot.games[0][-1].over


def test_an_object_that_is_entered_twice_is_told_once_and_two_objects_both_are():
    twice, once = Diarist(), Diarist()
    record = replay(fixture_of([twice, once, twice], SHORT.replace(players=3)), 0)
    assert twice.games == once.games == [diary_of(record)]


def test_a_game_that_begins_with_dice_thrown_begins_with_a_move():
    start, bot = (
        State.parse("classic players=2: 0,0,5,17/0,0,0,37 turn=1 dice=6 again=yes sixes=1"),
        Diarist(),
    )
    seeing, plain = (fixture_of([each], start.rules, start=start, max_rolls=20) for each in (bot, Plain()))
    GameRunner(seeing, 0, 2).play()
    assert bot.games == diaries_of(plain, 2)
    assert bot.games[0][0] in [(start, move) for move in start.moves]


def test_game_over_alone_is_called_also_for_a_game_that_is_cut_off():
    ends = []
    bot = SimpleNamespace(choose=Plain().choose, game_over=lambda final_state: ends.append(final_state))
    GameRunner(fixture_of([bot, "random"], SHORT, max_rolls=70), 0, 6).play()
    assert ends == [each[-1] for each in diaries_of(fixture_of([Plain(), "random"], SHORT, max_rolls=70), 6)]
    assert {state.over for state in ends} == {False, True}


@pytest.mark.slow
def test_luck_and_counters_are_the_same_and_nothing_is_seen_twice():
    bot = Diarist()
    seeing, plain = (
        ludosim.match({"bot": each, "random": "random"}, SHORT, 4, seed=1, luck_adjusted=True)
        for each in (bot, Plain())
    )
    assert seeing.standings.equals(plain.standings)
    assert bot.games == [diary_of(plain.replay(game)) for game in range(4)]
    runners = [GameRunner(fixture_of([each], SHORT, counted=True), 0, 2) for each in (bot, Plain())]
    first, second = (runner.tally(runner.play()).counter_sums for runner in runners)
    assert first == second != {}


def test_a_late_bot_sees_the_move_that_was_played_for_it():
    class Slow(Diarist):
        def choose(self, state, rng):
            time.sleep(0.002)

    bot = Slow()
    record = replay(fixture_of([bot], SHORT.replace(turn_seconds=0.001), max_rolls=10), 0)
    assert record.timeouts
    assert bot.games == [diary_of(record)]


def fail(*_):
    raise AssertionError("it was called")


def test_flags_with_the_same_names_are_left_alone():
    flagged = type("Flagged", (Plain,), {"observe": True, "game_over": False})
    assert signature(flagged()) == signature(Plain())


def test_the_names_of_the_parameters_do_not_matter():
    seen = []
    members = {"observe": lambda self, a, b: seen.append(b), "game_over": lambda self, end: seen.append(end)}
    signature(type("Terse", (Plain,), members)())
    assert isinstance(seen[0], tuple)
    assert seen[-1].over


@pytest.mark.parametrize(
    "members",
    [
        {"observe": lambda self, state: fail()},
        {"game_over": lambda self: fail()},
        {"observe": lambda self, state, step, reward: fail()},
        {"observe": lambda self, state, step, *, seat: fail()},
    ],
)
def test_a_method_that_cannot_take_the_call_is_refused(members):
    with pytest.raises(ludosim.InputError, match="give it those parameters, or another name"):
        signature(type("Other", (Plain,), members)())


COUNTER = """
import os
os.chdir(os.path.dirname(__file__))
steps = 0
def reset():
    global steps
    steps = 0
def observe(state, step):
    global steps
    steps += 1
def game_over(state):
    with open("ends", "a") as file:
        print(steps, file=file)
def choose(state, rng):
    return state.moves[steps % 2]
"""


@pytest.mark.slow
def test_functions_in_a_file_observe_in_their_folder_for_any_jobs_and_pass_the_check(tmp_path, command):
    (path := tmp_path / "counter.py").write_text(COUNTER)
    assert signature(path, 70, jobs=1) == signature(path, 70, jobs=2)
    ends = list(map(int, (tmp_path / "ends").read_text().split()))
    assert (len(ends), sorted(ends[:70])) == (140, sorted(ends[70:]))
    assert min(ends) > 20
    assert command("check", path, "--games", 1, "--rules", "points", "--set", "turn_limit=3").code == 0


PROGRAM = """
import json, sys, time
for line in sys.stdin:
    with open(sys.argv[1], "a") as diary:
        diary.write(line)
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"protocol": 1, "observe": "observe" in sys.argv}), flush=True)
    elif message["type"] == "decide":
        if "late" in sys.argv and message["id"] == 3:
            time.sleep(1000)
        print(json.dumps({"id": message["id"], "move": 0}), flush=True)
    elif message["type"] in ("observe", "game_over"):
        print("{}", flush=True)
"""


def messages_of_a_game(folder, rules, *words):
    (path := folder / "program.py").write_text(PROGRAM)
    entry = "cmd:" + shlex.join([sys.executable, "-S", str(path), str(folder / "diary"), *words])
    record = replay(fixture_of([entry], rules), 0)
    return record, list(map(json.loads, (folder / "diary").read_text().splitlines()))


STATE_FIELDS = [
    "pieces",
    "turn",
    "mover",
    "dice",
    "bonus",
    "sixes",
    "unlocked",
    "tries",
    "turns_left",
    "misses",
]
MOVE_FIELDS = ["source", "target", "dice", "captured", "end"]


def as_json(thing, names):
    return json.loads(json.dumps({name: getattr(thing, name) for name in names}))


def wanted_messages(record):
    def of_state(state):
        return as_json(state, STATE_FIELDS) | {"again": state._layout().again}

    *states, last = record.states()
    steps = [
        {"throw": list(each)} if isinstance(each, tuple) else {"move": as_json(each, MOVE_FIELDS)}
        for each in record.steps
    ]
    return [
        *(
            {"type": "observe", "state": of_state(state), **step}
            for state, step in zip(states, steps, strict=True)
        ),
        {"type": "game_over", "state": of_state(last), "places": list(last.places)},
    ]


def test_a_program_that_does_not_ask_gets_only_its_decisions(tmp_path):
    _, (hello, *messages) = messages_of_a_game(tmp_path, SHORT)
    assert (list(hello), len(hello["rules"])) == (["type", "protocol", "rules"], len(Rules.model_fields))
    assert {each["type"] for each in messages} == {"new_game", "decide", "end"}
    assert (list(messages[1]["state"]), list(messages[1]["moves"][0])) == (
        [*STATE_FIELDS, "again"],
        MOVE_FIELDS,
    )


def test_a_program_that_asks_sees_every_step(tmp_path):
    rules = Rules.preset("danish", players=2, turn_limit=30, sure_six_after=4)
    record, messages = messages_of_a_game(tmp_path, rules, "observe")
    told = [each for each in messages if each["type"] in ("observe", "game_over")]
    assert told == wanted_messages(record)
    assert any(each["state"]["tries"] for each in told)
    decide = next(each for each in messages if each["type"] == "decide")
    assert (list(decide["state"]), list(decide["moves"][0])) == ([*STATE_FIELDS, "again"], MOVE_FIELDS)
    assert Rules(**messages[0]["rules"]) == rules


@pytest.mark.slow
def test_a_program_that_is_restarted_sees_the_game_from_its_beginning(tmp_path):
    record, messages = messages_of_a_game(tmp_path, SHORT.replace(turn_seconds=0.5), "observe", "late")
    restarts = [at for at, each in enumerate(messages) if each["type"] == "hello"][1:]
    told = [each for each in messages[restarts[-1] :] if each["type"] in ("observe", "game_over")]
    assert told == wanted_messages(record)
