"""Every command that writes is safe from a full disk, from a kill and from another command."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest

from ludosim.plumbing.storage import drafted, locked_file, locked_folder, reserved

RULES = "--set players=2 --set pieces=1"
COMMANDS = {
    "tune": f"tune {RULES} --games 20 --generations 1 --final-games 20 --out out/a.toml --force",
    "ladder": f"ladder {RULES} --against random --targets 0.5 --games 500 --out out --force",
    "train": f"train {RULES} --games 10 --out out",
    "match": f"match random {RULES} --game 0 --save out/a.ludo --overwrite",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fill_the_disk(monkeypatch):
    def refuse(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    return lambda: monkeypatch.setattr("ludosim.plumbing.storage.os.fsync", refuse)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_is_named_and_spares_the_earlier_files(command, fill_the_disk, name):
    assert command(*COMMANDS[name].split(), "--seed", 1).code == 0
    before = files()
    assert before
    fill_the_disk()
    done = command(*COMMANDS[name].split(), "--seed", 1 if name == "train" else 2)
    assert (done.code, "the disk is full" in done.err, files()) == (2, True, before)


def test_init_leaves_no_stump_that_it_would_then_refuse(command, fill_the_disk):
    fill_the_disk()
    done = command("init")
    assert (done.code, "the disk is full" in done.err, files()) == (2, True, {})


@pytest.mark.parametrize(
    ("name", "lock", "path"),
    [
        ("tune", locked_file, "out/a.toml"),
        ("ladder", locked_file, "out/level-50.toml"),
        ("train", locked_folder, "out"),
    ],
)
def test_a_second_command_is_kept_from_the_same_output(command, name, lock, path):
    with lock(Path(path)):
        done = command(*COMMANDS[name].split())
    assert (done.code, "in use by another run" in done.err, files()) == (2, True, {})


WRITER = """
import sys
from pathlib import Path
from ludosim.plumbing.storage import drafted, reserved

path = Path(sys.argv[1])
with reserved([path], force=False), drafted(path) as file:
    file.write(b"rows")
    print(flush=True)
    input()
"""


def start_writing(name):
    words = [sys.executable, "-c", WRITER, name]
    writer = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    writer.stdout.readline()
    return writer


@pytest.mark.slow
def test_the_next_writer_in_a_folder_removes_a_killed_draft_and_spares_all_others():
    (download := Path(".film.0a1b2c3d.part")).write_bytes(b"of another program")
    (its_lock := Path(".film.lock")).touch()
    with start_writing("games.parquet") as living:
        spared = set(files())
        for next_writer in (drafted(Path("other")), reserved([Path("other")], force=True)):
            with start_writing("killed.v2.parquet") as killed:
                killed.kill()
            assert set(files()) > spared
            with next_writer:
                pass
            Path("other").unlink(missing_ok=True)
            assert set(files()) == spared
        living.communicate(b"\n")
    assert files() == {download: b"of another program", its_lock: b"", Path("games.parquet"): b"rows"}


def test_a_file_stays_reserved_while_its_killed_draft_is_removed():
    for name in ("part", "part.lock"):
        Path(f".games.0a1b2c3d.{name}").touch()
    with reserved([Path("games")], force=False):
        assert set(files()) == {Path(".games.lock")}


@pytest.mark.slow
def test_training_takes_up_a_folder_where_it_was_killed_in_its_first_checkpoint(command):
    Path("out").mkdir()
    for name in ("npz.part", "npz.0a1b2c3d.part", "npz.0a1b2c3d.part.lock"):
        Path("out", f".checkpoint.{name}").touch()
    Path("out/.lock").touch()
    assert command(*COMMANDS["train"].split()).code == 0
    assert sorted(path.name for path in files()) == [
        "checkpoint.npz",
        "curve.csv",
        "curve.png",
        "evaluator.npz",
    ]
