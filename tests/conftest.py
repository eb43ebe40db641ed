"""Fixtures for any test."""

import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path
from typing import NamedTuple

import pytest

from compiling_notices import without_compiling_notices
from ludosim.cli.main import main
from small_games import own_tables


def pytest_configure():
    # A shell's background job ignores SIGINT, and so would the programs that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ["COLUMNS"] = "120"  # Output is wrapped to this width, whatever terminal runs the tests.


@pytest.fixture(autouse=True, scope="session")
def none_of_the_users_tables(tmp_path_factory):
    with own_tables(tmp_path_factory.mktemp("tables")):
        yield


@pytest.fixture(autouse=True)
def no_solved_games(tmp_path_factory):
    """A table in the cache changes analyses, so each test starts with none."""
    with own_tables(tmp_path_factory.getbasetemp() / uuid.uuid4().hex):
        yield


class Finished(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Run `ludosim` with these arguments, in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return Finished(stop.value.code, out, without_compiling_notices(err))

    return run


@pytest.fixture
def new_python():
    """What some code prints in a new process, with these environment variables."""

    def run(code, folder=Path(__file__).parent, **variables):
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        done = subprocess.run(
            [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
