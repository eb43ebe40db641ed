"""What the tests of experiments share."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

FIRST_MOVE_BOT = "def choose(state, rng):\n    return state.moves[0]\n"
QUICK_RULES = "[rules]\nplayers = 2\npieces = 2\n"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def config(top="", tables=QUICK_RULES, agents=("mixed", "random"), seed=1, name="study.toml"):
    seeded = "" if seed is None else f"seed = {seed}\n"
    return write(name, f"{seeded}agents = {json.dumps(list(agents))}\n{top}\n{tables}")


def contents(folder, pattern="*"):
    files = (path for path in Path(folder).rglob(pattern) if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def chunk_files(folder):
    return sorted(Path(folder).glob("chunks/*/*.json"))


@contextmanager
def started(*arguments, module="ludosim", **options):
    with subprocess.Popen(
        [sys.executable, "-m", module, *map(str, arguments)],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, process=None):
    deadline = time.monotonic() + 120
    while not condition():
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
