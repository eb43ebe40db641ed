"""The real process: its output and exit status are the command's, and nothing outlives it."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from compiling_notices import without_compiling_notices

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals")]

NOISY_BOT = """
import atexit, ctypes, os, threading, time

def chatter():
    while True:
        print("from a thread")
        time.sleep(0.001)

threading.Thread(target=chatter, daemon=True).start()
atexit.register(os._exit, 0)
atexit.register(ctypes.CDLL(None).fflush, None)
atexit.register(print, "at exit", flush=True)

def choose(state, rng):
    ctypes.CDLL(None).puts(b"from C")
    return state.moves[0]
"""
STUCK_PROGRAM = """#!/bin/sh
read hello
echo '{"protocol": 1}'
touch thinking
exec sleep 600
"""
STUCK_IN_C = """
import ctypes
def choose(state, rng):
    ctypes.PyDLL(None).system(b"touch thinking; sleep 600")
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ludosim(line):
    return [sys.executable, "-m", "ludosim", *line.split()]


def test_a_bot_spoils_neither_the_json_nor_the_verdict():
    Path("bot.py").write_text(NOISY_BOT)
    line = "compare bot.py heuristic --set players=2 --margin 0.1 --seed 1 --jobs 1 --json"
    done = subprocess.run(ludosim(line), capture_output=True, text=True)
    assert (json.loads(done.stdout)["verdict"], done.returncode) == ("worse", 3)
    assert all(words in done.stderr for words in ("from a thread", "at exit", "from C"))


@pytest.mark.parametrize("ending", ["os._exit(0)", "ctypes.CDLL(None).exit(0)"])
def test_a_bot_that_ends_the_process_fails_the_command(ending):
    Path("bot.py").write_text(f"import ctypes, os\n{ending}")
    done = subprocess.run(ludosim("compare bot.py random --seed 1"), capture_output=True, text=True)
    assert (done.returncode, "bot.py was loading when the worker process died" in done.stderr) == (1, True)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("bot", "stop", "jobs", "send"),
    [
        ("./stuck", "SIGHUP", 1, "kill"),
        ("./stuck", "SIGTERM", 2, "killpg"),
        ("./stuck", "SIGKILL", 2, "kill"),
        ("stuck.py", "SIGINT", 1, "killpg"),
        ("stuck.py", "SIGKILL", 1, "kill"),
    ],
)
def test_nothing_outlives_a_command_that_is_stopped(monkeypatch, bot, stop, jobs, send):
    monkeypatch.setenv("LUDOSIM_HANG_SECONDS", "600")
    Path("stuck").write_text(STUCK_PROGRAM)
    Path("stuck").chmod(0o700)
    Path("stuck.py").write_text(STUCK_IN_C)
    number = getattr(signal, stop)
    with subprocess.Popen(
        ludosim(f"match {bot} random --seed 1 --jobs {jobs}"),
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # the tests may run under nohup
    ) as process:
        wait_until(Path("thinking").exists)
        started = psutil.Process(process.pid).children(recursive=True)
        getattr(os, send)(process.pid, number)
        _, words = process.communicate(timeout=120)
    assert started
    wait_until(lambda: all(map(is_gone, started)))
    if stop != "SIGKILL":
        assert (process.returncode, without_compiling_notices(words.decode())) == (128 + number, "")
