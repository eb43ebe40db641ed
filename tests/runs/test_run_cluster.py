"""`--scheduler`, against real Dask processes on loopback."""

import json
import os
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from run_folders import FIRST_MOVE_BOT, QUICK_RULES, config, contents, started, wait_until, write

distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SILENT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

# On a worker, it says which process started its own, and waits for leave to play.
GATED_BOT = """
import os, pathlib, time

def choose(state, rng):
    if folder := os.environ.get("GATE"):
        pathlib.Path(folder, f"{os.getppid()}.playing").touch()
        while not pathlib.Path(folder, "open").exists():
            time.sleep(0.01)
    return state.moves[0]
"""


class Dask:
    def __init__(self, folder, processes):
        self.folder, self._processes, file = folder, processes, folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text())["address"]

    def _start(self, *arguments):
        environment = os.environ | {"GATE": str(self.folder), "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        process = started(*arguments, *LOOPBACK, module="dask", cwd=self.folder, env=environment, **SILENT)
        return self._processes.enter_context(process)

    def add_worker(self, preload=""):
        extra = ("--preload", preload) if preload else ()
        return self._start("worker", self.address, "--nthreads", 1, "--no-nanny", *extra)

    def wait_for_workers(self, count):
        with distributed.Client(self.address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == count)

    def is_playing(self, worker):
        return (self.folder / f"{worker.pid}.playing").exists()


@pytest.fixture
def dask(tmp_path_factory):
    with ExitStack() as processes:
        yield Dask(tmp_path_factory.mktemp("dask"), processes)


@contextmanager
def once(condition, action):
    """Act as soon as the condition holds, which it must before the block ends."""
    ended = threading.Event()

    def watch():
        wait_until(lambda: ended.is_set() or condition())
        assert not ended.is_set(), "the run ended too soon"
        action()

    with ThreadPoolExecutor(1) as pool:
        watcher = pool.submit(watch)
        try:
            yield
        finally:
            ended.set()
        watcher.result()


@pytest.mark.slow
def test_a_cluster_gives_a_local_runs_bytes_though_a_worker_dies_and_the_files_are_gone(dask, run, command):
    workers = dask.add_worker(), dask.add_worker()
    write("bot.py", "import beside_the_bot\n" + GATED_BOT)
    write("beside_the_bot.py", "")
    write("greedy.toml", "[weights]\ncapture = 20")
    further = '[[matches]]\nagents = ["bot.py", "greedy.toml"]\ngames = 400'
    study = config("precision = 0.01\nkeep_games = true", QUICK_RULES + further)
    run(study, "local", "--jobs", 1)
    dask.wait_for_workers(2)

    def kill_one():
        for name in ("bot.py", "beside_the_bot.py", "greedy.toml"):
            Path(name).unlink()
        next(filter(dask.is_playing, workers)).kill()
        (dask.folder / "open").touch()

    with once(lambda: any(map(dask.is_playing, workers)), kill_one):
        run(study, "out", "--scheduler", dask.address)
    assert all(map(dask.is_playing, workers))
    assert contents("out") == contents("local")
    assert command("reproduce", "out", "--sample", 2, "--scheduler", dask.address).code == 0


@pytest.mark.slow
def test_what_a_worker_lacks_or_loses_ends_the_run_with_a_message(dask, command, monkeypatch):
    worker = dask.add_worker()
    dask.wait_for_workers(1)

    def refusal(bot, out):
        study = config("games = 200", agents=[write("bot.py", bot), "random"])
        done = command("run", study, "--out", out, "--scheduler", dask.address)
        assert done.code
        return done.err

    monkeypatch.syspath_prepend(Path(write("libraries/only_here.py", "")).parent.absolute())
    assert "No module named 'only_here'" in refusal("import only_here\n" + FIRST_MOVE_BOT, "a")
    assert "ZeroDivisionError" in refusal("def choose(state, rng):\n    return 1 / 0", "b")
    assert "bot was deciding when" in refusal("import os\ndef choose(state, rng):\n    os._exit(0)", "e")
    with monkeypatch.context() as patch:
        patch.setattr("ludosim.runs.cluster.behaviour", lambda: {"hash of weights/classic.toml": "0"})
        assert "is refused: its hash of weights/classic.toml" in refusal(FIRST_MOVE_BOT, "c")
        assert not Path("c").exists()

    with once(lambda: dask.is_playing(worker), dask.scheduler.kill):
        assert "lost the scheduler" in refusal(GATED_BOT, "d")


@pytest.mark.slow
def test_a_worker_with_other_game_behaviour_is_refused_though_it_joins_late(dask, command, monkeypatch):
    said = []
    monkeypatch.setattr("ludosim.runs.cluster.log.warning", said.append)
    monkeypatch.setattr("ludosim.runs.cluster._PATIENCE_SECONDS", 0.1)
    first = dask.add_worker()
    dask.wait_for_workers(1)

    def swap_workers():
        first.kill()
        wait_until(lambda: said)
        dask.add_worker("import ludosim.plumbing.version\nludosim.plumbing.version.BEHAVIOUR_VERSION = 99")

    study = config("games = 200", agents=[write("bot.py", GATED_BOT), "random"])
    with once(lambda: dask.is_playing(first), swap_workers):
        done = command("run", study, "--scheduler", dask.address)
    assert (done.code, "is refused: its game behaviour is 99" in done.err) == (2, True)
    assert [message.partition(";")[0] for message in said] == ["the cluster has no workers left"]


@pytest.mark.slow
def test_a_worker_without_ludosim_or_with_another_python_is_refused(dask, command):
    def refusal(preload):
        worker = dask.add_worker(preload)
        dask.wait_for_workers(1)
        done = command("run", config(), "--scheduler", dask.address)
        assert (done.code, worker.poll(), Path("runs").exists()) == (2, None, False)
        worker.kill()
        dask.wait_for_workers(0)
        return done.err

    assert "install ludosim" in refusal("import sys\nsys.modules['ludosim'] = None")
    assert "it runs Python 3.9, not" in refusal(
        "import distributed.versions as versions\nhost = versions.get_system_info()\n"
        "versions.get_system_info = lambda: host | {'python': '3.9.18.final.0'}"
    )


@pytest.fixture
def no_second_chance(monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")


@pytest.mark.slow
def test_a_task_that_dask_gives_up_does_not_leave_the_run_waiting(no_second_chance, dask, command):
    dask.add_worker()
    ends_the_dask_worker = GATED_BOT.replace("time.sleep(0.01)", "os.kill(os.getppid(), 9)")
    write("bot.py", ends_the_dask_worker)
    dask.wait_for_workers(1)
    done = command("run", config(agents=["bot.py", "random"]), "--scheduler", dask.address)
    assert (done.code, "killed worker after worker" in done.err) == (1, True)


def test_an_unreachable_scheduler_is_named(command, monkeypatch):
    monkeypatch.setattr("ludosim.runs.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = command("run", config(), "--scheduler", address)
    assert (done.code, f"cannot reach a Dask scheduler at {address}" in done.err) == (2, True)
    assert not Path("runs").exists()
