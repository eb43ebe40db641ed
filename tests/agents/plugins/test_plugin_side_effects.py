"""What a bot does to its own process and to itself."""

import os
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import ludosim
from diarist import Plain
from ludosim import Rules
from ludosim.agents.loading.entries import load_entries
from ludosim.agents.plugins.child_process import ChildProcess

SHORT = Rules(players=2, pieces=2)
MOVES_ON_LOADING = """
import os, pathlib
os.chdir(pathlib.Path(__file__).parent)
def choose(state, rng):
    return state.moves[int(pathlib.Path("model").read_text())]
"""
MOVES_IN_PLAY = """
import os, pathlib
def choose(state, rng):
    os.chdir(pathlib.Path(__file__).parent)
    return state.moves[0]
"""


def test_a_bot_that_changes_folder_finds_its_files_and_moves_none_of_the_users(
    tmp_path, monkeypatch, command
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("bots").mkdir()
    for name, text in {"early.py": MOVES_ON_LOADING, "late.py": MOVES_IN_PLAY, "model": "0"}.items():
        Path("bots", name).write_text(text)
    done = command("match", "bots/early.py", "bots/late.py", "--seed", 1, "--game", 0, "--save", "g.ludo")
    assert (done.code, Path.cwd(), (tmp_path / "g.ludo").exists()) == (0, tmp_path, True)


@pytest.mark.slow
def test_a_scorer_that_changes_folder_never_moves_the_thread_that_saves(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "scorer.py").write_text(
        f"import os\nos.chdir({str(tmp_path)!r})\ndef score(features, position):\n    return features[3]"
    )
    (entry,) = load_entries(tmp_path / "scorer.py")
    monkeypatch.setattr(os, "chdir", pytest.fail)
    assert ludosim.match([entry.agent, "random"], SHORT, games=10, seed=1).stats["games"] == 10


@pytest.mark.parametrize("rival", ["other/bot.py", Plain()], ids=["in a worker", "beside an object"])
def test_bots_at_one_table_each_play_in_the_folder_that_they_changed_to(tmp_path, monkeypatch, rival):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in ("own", "other"):
        Path(name).mkdir()
        Path(name, name).write_text("0")
        Path(name, "bot.py").write_text(MOVES_ON_LOADING.replace("model", name))
    assert ludosim.match(["own/bot.py", rival], SHORT, games=2, seed=1).stats["games"] == 2
    assert Path.cwd() == tmp_path


class Counting:
    def __init__(self, size=1):
        self.visits = np.zeros(size)

    def choose(self, state, rng):
        self.visits[0] += 1
        return state.moves[0]


@pytest.mark.slow
def test_a_bot_can_write_to_a_large_array_in_a_worker_process():
    class Local(Counting):  # it travels by value, as one in a script does
        __init__, choose = Counting.__init__, Counting.choose

    results = [ludosim.match([Local(200_000), "random"], SHORT, 130, seed=1, jobs=jobs) for jobs in (1, 2)]
    assert results[0].standings.equals(results[1].standings)


@pytest.mark.slow
def test_a_tournament_plays_the_callers_own_object(monkeypatch):
    monkeypatch.setattr("ludosim.arena.workers._WORTH_PROCESSES_SECONDS", 0)
    by_default, on_one_core = Counting(), Counting()
    ludosim.tournament([by_default, "random"], SHORT, games=400, seed=1)
    ludosim.tournament([on_one_core, "random"], SHORT, games=400, seed=1, jobs=1)
    assert by_default.visits[0] == on_one_core.visits[0] > 0


def test_a_programs_child_is_killed_though_it_leaves_the_process_group():
    sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
    code = f"import subprocess; print(subprocess.Popen({sleeper!r}, start_new_session=True).pid); input()"
    program = ChildProcess([sys.executable, "-S", "-u", "-c", code], lambda _: None)
    child = psutil.Process(int(program.output.readline()))
    assert child.is_running()
    reader = os.dup(program.output.fileno())
    program.send_last_words(b"leave\n")
    program.end(seconds=60)
    with open(reader, "rb") as output:
        assert output.read() == b""  # the child held this pipe open
