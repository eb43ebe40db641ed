"""The warm worker processes in which users' files run."""

import os
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import ludosim
from ludosim import AgentError, Positions, Rules, State
from ludosim.agents.loading.entries import load_entry
from ludosim.agents.plugins.worker_pool import in_a_worker, taken_worker

pytestmark = pytest.mark.slow

SHORT = Rules(players=2, pieces=2, start_out=2)
CHOICE = "classic players=2: 0,0,10,30/0,0,0,42 dice=6"
TELLS_ITS_PROCESS = "import os\nwith open('loads', 'a') as loads: print(os.getpid(), file=loads)\n"
FIRST = "def choose(state, rng): return state.moves[0]\n"
EVEN = "def evaluate_batch(observations): return observations[:, 26:30] / 2\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def play(entry="bot.py", **options):
    return ludosim.match([entry, "random"], SHORT, games=3, seed=1, **options)


def loads():
    return list(map(int, Path("loads").read_text().split()))


@pytest.mark.parametrize(
    ("text", "use"),
    [
        (FIRST, lambda: play().replay(1)),
        (
            FIRST,
            lambda: Positions.of([State.parse(CHOICE)]).playouts(2, agent="bot.py", seed=1),
        ),
        ("def score(features, position): return features[3]", lambda: play(jobs=2)),
        ("def choose_batch(observations, mask): return mask.argmax(axis=1)", play),
        (EVEN, lambda: ludosim.analyse(CHOICE, evaluator="bot.py")),
        ("def taking(moves): return moves.capture", lambda: play("habits:file=bot.py,follow=taking")),
    ],
    ids=["replay", "playouts", "scorer", "batch policy", "evaluator", "habits"],
)
def test_a_file_is_run_once_and_never_by_the_caller(text, use):
    Path("bot.py").write_text(TELLS_ITS_PROCESS + text)
    use()
    (process,) = loads()
    assert process != os.getpid()


def test_a_warm_worker_sees_what_has_changed(monkeypatch):
    Path("bot.py").write_text(
        f"{TELLS_ITS_PROCESS}import beside\n"
        "def choose(state, rng): return state.moves[beside.PICK * int(os.environ.get('FACTOR', 1))]"
    )
    signatures = []
    for pick in ("0", "-1"):
        Path("beside.py").write_text(f"PICK = {pick}")
        signatures.append(play().stats["signature"])
    monkeypatch.setenv("FACTOR", "0")
    assert play().stats["signature"] == signatures[0] != signatures[1]
    assert len(set(loads())) == 1
    assert "beside" not in sys.modules


def test_an_edit_to_a_module_that_is_not_beside_the_bot_counts(monkeypatch):
    Path("project").mkdir()
    monkeypatch.syspath_prepend(Path("project").absolute())
    Path("bot.py").write_text("import far_model\ndef choose(state, rng): return state.moves[far_model.PICK]")
    signatures = set()
    for pick in ("0", "-1"):
        Path("project/far_model.py").write_text(f"PICK = {pick}")
        signatures.add(play().stats["signature"])
    assert len(signatures) == 2


def test_a_file_that_raises_its_own_base_exception_is_named():
    Path("bot.py").write_text("class Halt(BaseException): pass\nraise Halt")
    with pytest.raises(ludosim.InputError, match=r"bot\.py: loading it raised .*Halt"):
        play()


def test_a_worker_lets_a_bot_go_once_the_caller_has():
    Path("bot.py").write_text(
        "class Bot:\n    def __del__(self): open('gone', 'w').close()\n    choose = max"
    )
    agent = load_entry("bot.py")
    in_a_worker(int)
    assert not Path("gone").exists()
    del agent
    in_a_worker(int)
    assert Path("gone").exists()


def test_a_bot_that_asks_another_is_the_one_named():
    Path("inner.py").write_text(FIRST)
    Path("bot.py").write_text(
        "import os, ludosim\n_inner = ludosim.agent('inner.py')\n"
        "def choose(state, rng):\n    _inner.choose(state, rng)\n    os._exit(4)"
    )
    with pytest.raises(AgentError, match=r"^bot was deciding when .* exit status 4\nGame 0"):
        play()
    assert play("inner.py").stats["games"] == 3


def test_an_evaluator_that_crashes_outside_a_match_is_named():
    Path("bot.py").write_text("import os\ndef evaluate_batch(observations): os._exit(0)")
    with pytest.raises(AgentError, match="the evaluator bot was deciding when the worker process died"):
        ludosim.analyse(CHOICE, evaluator="bot.py")


def test_an_evaluator_that_hangs_outside_a_match_is_named(monkeypatch):
    monkeypatch.setenv("LUDOSIM_HANG_SECONDS", "0.2")
    Path("bot.py").write_text("import time\ndef evaluate_batch(observations): time.sleep(60)")
    with pytest.raises(AgentError, match=r"^the evaluator bot hung"):
        ludosim.analyse(CHOICE, evaluator="bot.py")


def test_a_script_needs_no_main_guard_and_its_bot_can_save_at_exit(new_python, tmp_path):
    Path("bot.py").write_text(f"import atexit\natexit.register(open('saved', 'w').write, 'all')\n{FIRST}")
    code = "import ludosim; print(ludosim.match(['bot.py', 'random'], games=2, seed=1).stats['games'])"
    assert (new_python(code, tmp_path), Path("saved").read_text()) == ("2", "all")


def test_an_idle_worker_ends_and_its_bot_is_loaded_again(monkeypatch):
    Path("bot.py").write_text(TELLS_ITS_PROCESS + FIRST)
    result = play()
    worker = psutil.Process(*loads())
    with monkeypatch.context() as patch:
        patch.setattr("ludosim.agents.plugins.worker_pool._IDLE_SECONDS", 0)
        while worker.is_running():
            time.sleep(0.01)
    assert result.replay(0).places
    assert len(set(loads())) == 2


@pytest.mark.slow
def test_a_worker_that_was_cancelled_as_it_answered_is_not_used_again():
    cancel = threading.Event()
    with taken_worker(cancel=cancel) as worker:
        cancelled = worker.call(os.getpid)
        cancel.set()
    assert worker.process is None
    assert in_a_worker(os.getpid) != cancelled
