"""Real faulty bots of each kind. None may become a silent loss."""

import json
import os
import re
import shlex
import subprocess
import sys
import time

import pytest

import ludosim
from ludosim import AgentError, Rules, State

# Each goes wrong only now and then, so that the report has to find the game.
PYTHON = """
import ctypes, os, sys, time
def choose(state, rng):
    if state.pieces[state.mover][-1] == 50 and state.dice == (3,):
        {}
    return state.moves[0]
"""
OBSERVER = """
def choose(state, rng):
    return state.moves[0]
def observe(state, step):
    if state.pieces[state.mover][-1] == 50 and step == (3,):
        {}
"""
ENDER = """
def choose(state, rng):
    return state.moves[0]
def game_over(state):
    if 50 in state.pieces[0] + state.pieces[1]:
        {}
"""
OBSERVING_PROGRAM = """
import json, sys
for line in sys.stdin:
    told = json.loads(line)
    if told["type"] == "observe" and told.get("move", {{}}).get("source") == 50:
        {}
    answers = {{"hello": {{"protocol": 1, "observe": True}}, "decide": {{"id": told.get("id"), "move": 0}}}}
    if told["type"] not in ("new_game", "end"):
        print(json.dumps(answers.get(told["type"], {{}})), flush=True)
"""
SCORER = """
import numba, numpy as np
@numba.njit
def score(features, position, move):
    if move[0] == 50 and move[1] == 53:
        {}
    return -move[0]
"""
BATCH = """
import sys, time
def choose_batch(observations, mask):
    if (observations[:, 3] == 50).any():
        {}
    return mask.argmax(axis=1)
"""
PROGRAM = """
import json, os, subprocess, sys, time
open(sys.argv[0] + ".pids", "a").write(f"{{os.getpid()}} ")
def say(**answer):
    print(json.dumps(answer), flush=True)
for line in sys.stdin:
    asked = json.loads(line)
    if asked["type"] == "hello":
        say(protocol=1)
    if asked["type"] == "decide":
        if asked["moves"][-1]["source"] == 50 and asked["state"]["dice"] == [3]:
            {}
        say(id=asked["id"], move=0)
"""
KINDS = {
    PYTHON: "python",
    OBSERVER: "observer",
    ENDER: "ender",
    OBSERVING_PROGRAM: "observing program",
    SCORER: "scorer",
    BATCH: "batch",
    PROGRAM: "program",
}
SETTING = ["--set", "players=2", "--set", "entry=1,6", "--seed", "5", "--max-rolls", "900", "--games", "60"]
HANG_SECONDS = "2"  # a sound call, or a program's start, must fit in this on a busy machine


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(template, fault):
        path = tmp_path / "it's a bot.py"
        path.write_text(template.format(fault))
        return (
            f"culprit=cmd:{shlex.join([sys.executable, '-S', str(path)])}"
            if template in (PROGRAM, OBSERVING_PROGRAM)
            else f"culprit={path}"
        )

    return write


def position_in(report):
    return State.parse(re.search(r" at '(.*)'$", report, re.MULTILINE)[1])


def replay_in(report):
    program, *arguments = shlex.split(re.search(r"^  (ludosim .*)", report, re.MULTILINE)[1])
    assert program == "ludosim"
    return arguments


def assert_programs_ended(folder):
    for pid in "".join(path.read_text() for path in folder.glob("*.pids")).split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "fault", "words"),
    [
        (PYTHON, "{}['key']", "line 5, in choose\n    {}['key']"),
        (PYTHON, "sys.exit(0)", "raised SystemExit: 0"),
        (PYTHON, "return None", "chose None, an illegal move"),
        (PYTHON, "return type(state.moves[0])(50, 57, (3,))", "an illegal move"),
        (PYTHON, "while True: pass", "hung"),
        (PYTHON, "time.sleep(1000)", "time.sleep(1000)"),
        (PYTHON, "ctypes.PyDLL(None).system(b'sleep 1000')", "hung"),  # with the GIL held
        (PYTHON, "os._exit(0)", "was deciding when the worker process died with the exit status 0"),
        (PYTHON, "ctypes.string_at(0)", "was deciding when the worker process died from signal 11"),
        (OBSERVER, "__import__('os')._exit(3)", "died with the exit status 3"),
        (OBSERVER, "{}['key']", "line 6, in observe\n    {}['key']"),
        (OBSERVER, "while True: pass", "hung"),
        (ENDER, "raise SystemExit", "line 6, in game_over"),
        (OBSERVING_PROGRAM, "sys.exit(7)", "died with the exit status 7"),
        (OBSERVING_PROGRAM, "print('{\"move\": 0}')", 'answered observe with {"move": 0}, not {}'),
        (SCORER, "raise ValueError('odd')", "line 6, in score\n    raise ValueError('odd')"),
        (SCORER, "return features[move[0]]", "IndexError"),
        (SCORER, "return np.nan", "50>53 a score that is not a number"),
        (BATCH, "sys.exit(3)", "line 5, in choose_batch\n    sys.exit(3)"),
        (PROGRAM, "sys.exit(7)", "died with the exit status 7"),
        (PROGRAM, "os.close(1); time.sleep(1000)", "closed its standard output"),
        (PROGRAM, "time.sleep(1000)", "hung"),
        (PROGRAM, "say(id=asked['id'], move=-1)", "an illegal move"),
        (PROGRAM, "say(id=asked['id'] - 1, move=0)", "an illegal move"),
        (PROGRAM, "print('thinking')", "wrote 'thinking'"),
        (PROGRAM, "while True: os.write(1, b'x' * 4096)", "at most 65,536 bytes"),
    ],
    ids=lambda value: KINDS.get(value),
)
def test_a_fault_is_reported_and_replays(faulty, command, monkeypatch, tmp_path, template, fault, words):
    if words in ("hung", "time.sleep(1000)"):
        monkeypatch.setenv("LUDOSIM_HANG_SECONDS", HANG_SECONDS)
    code, out, report = command("match", "random", faulty(template, fault), *SETTING, "--jobs", 1)
    assert (code, out) == (1, "")
    assert report.startswith("Error: culprit ")
    assert words in report
    state = position_in(report)
    assert state.rules == Rules(players=2, entry=[1, 6])
    assert state.over if template is ENDER else 50 in state.pieces[state.mover]
    again = command(*replay_in(report))
    assert (again.code, again.err) == (1, report)
    assert "throws" in again.out
    assert_programs_ended(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "fault"), [(BATCH, "time.sleep(1000)"), (SCORER, "while move[0]: pass")], ids=KINDS.get
)
def test_a_batch_that_hangs_names_its_games(faulty, command, monkeypatch, template, fault):
    monkeypatch.setenv("LUDOSIM_HANG_SECONDS", HANG_SECONDS)
    report = command("match", faulty(template, fault), "random", *SETTING, "--jobs", 2).err
    assert "culprit hung" in report
    assert "One of the games" in report
    assert command(*replay_in(report), "--jobs", 1).err == report


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it needs alarms")
@pytest.mark.parametrize("hang", ["time.sleep(1000)", "while True: pass"])
def test_an_object_that_hangs_in_the_callers_process_is_named(new_python, hang):
    code = f"""
import time, ludosim
class Stuck:
    def choose(self, state, rng):
        {hang}
for _ in range(2):
    try:
        ludosim.match([Stuck(), "random"], games=2, seed=1)
    except ludosim.AgentError as error:
        print(error)
"""
    report = new_python(code, LUDOSIM_HANG_SECONDS=0.3)
    assert report.count("Stuck hung: it gave no answer in 0.3 s") == report.count("--game 0") == 2


def test_a_program_must_speak_this_version(faulty, command, tmp_path):
    entry = faulty(PROGRAM, "pass")
    (path,) = tmp_path.glob("*.py")
    path.write_text(path.read_text().replace("protocol=1", "protocol=2"))
    assert 'answered hello with {"protocol": 2}' in command("match", entry, "random", *SETTING).err


def test_an_object_that_fails_in_reset_is_named():
    class Forgetful:
        choose = print

        def reset(self):
            raise OSError("no memory")

    with pytest.raises(AgentError, match=r"(?s)Forgetful raised OSError: no memory.*--seed 3 --game 0"):
        ludosim.match([Forgetful(), "random"], games=2, seed=3)


def test_the_replay_of_pinned_seats_is_the_same_game(faulty, command):
    entry = faulty(PYTHON, "return None")
    report = command("match", "fast", entry, "random", "mixed", "--no-rotate", "--seed", 2).err
    assert position_in(report).turn == 1
    assert command(*replay_in(report)).err == report


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["sys.exit(0)", "os._exit(9)"])
def test_a_fault_in_one_of_several_workers_arrives_whole(faulty, command, fault):
    code, _, report = command("match", faulty(PYTHON, fault), "random", *SETTING, "--games", 200, "--jobs", 2)
    assert code == 1
    assert command(*replay_in(report)).err == report


def run_apart(*arguments):
    return subprocess.run([sys.executable, "-m", "ludosim", *arguments], capture_output=True, text=True)


@pytest.mark.slow
def test_what_a_bot_prints_goes_to_standard_error(faulty):
    entry = faulty("print('loading')" + PYTHON, "print('python'); os.write(1, b'native')")
    done = run_apart("match", entry, "random", *SETTING, "--json")
    assert json.loads(done.stdout)["stats"]["games"] == 60
    assert all(word in done.stderr for word in ("loading", "python", "native"))
    assert "Error" not in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "fault"),
    [(PYTHON, "while True: pass"), (PYTHON, "time.sleep(1000)"), (PROGRAM, "time.sleep(1000)")],
    ids=["spins", "sleeps", "program"],
)
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # an alarm may hit a finalizer
def test_one_who_is_late_is_counted_and_plays_on(faulty, command, tmp_path, template, fault):
    limit = "--set", "turn_seconds=0.3", "--games", 12
    code, out, err = command("match", faulty(template, fault), "random", *SETTING, *limit, "--json")
    late, rival = (row["timeouts"] for row in json.loads(out)["standings"])
    assert (code, rival) == (0, 0)
    assert late > 0
    assert f"culprit was late {late} times" in err
    assert_programs_ended(tmp_path)


def test_one_who_is_always_late_has_random_moves_played():
    class Slow:
        def __init__(self, index):
            self.index = index

        def choose(self, state, rng):
            time.sleep(5)
            return state.moves[self.index]

    rules = Rules(players=2, pieces=2, turn_seconds=0.001)
    with pytest.warns(UserWarning, match="late"):
        first, last = [ludosim.match([Slow(index), "random"], rules, games=2, seed=1) for index in (0, -1)]
    assert first.stats["signature"] == last.stats["signature"]
    assert first.standings.timeouts[0] > 0
