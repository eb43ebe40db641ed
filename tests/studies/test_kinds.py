"""A new kind of study takes one folder and one line, and then has all that runs offer."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ludosim
from ludosim.runs.config.files import config_from, config_table

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests" / "release" / "folders"
PAGE = ROOT / "docs" / "contributing" / "add-a-kind-of-study.md"


@pytest.fixture
def extended(tmp_path):
    """Run Python in a copy of the package, to which the manual's kind has been added."""
    shutil.copytree(Path(ludosim.__file__).parent, tmp_path / "ludosim")
    blocks = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
    (tmp_path / "ludosim/studies/length").mkdir()
    for name, code in (blocks | {"ludosim/studies/length/__init__.py": ""}).items():
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(code)
    outside = [code for name, code in blocks.items() if not name.startswith("ludosim/studies/length/")]
    assert "".join(outside).count("\n") == 1

    def python(*words, code=0):
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run(
            [sys.executable, *words], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout

    return python


@pytest.mark.slow
def test_the_manuals_kind_has_a_command_a_function_keys_and_a_folder(extended, tmp_path):
    def command(line, code=0):
        return extended("-m", "ludosim", *line.split(), code=code)

    assert re.search(r"length +Find the variants", command("--help"))
    assert "Error: --long-from: must be a whole number" in command("length --long-from 0", code=2)
    printed = command("length --sweep pieces=1,4 --games 20 --seed 1 --out out")
    variants, _, long = printed.partition("Throws (95%)")
    assert "pieces=1: classic Ludo (one piece each)." in variants
    assert ("pieces=4" in long, "pieces=1" in long) == (True, False)
    assert "Variants with long games" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    (tmp_path / "long.toml").write_text('kind = "length"\nseed = 1\nLong-From = 300\nsweep.pieces = [1, 4]')
    assert json.loads(command("run long.toml --games 30 --out out --json"))["new_games"] == 20
    code = "import ludosim; print(ludosim.reproduce(ludosim.length(games=5, long_from=9)).identical)"
    assert extended("-c", code) == "True\n"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"trials": 5}, "trials is not for the kind 'match', but only for design"),
        ({"kind": "guide", "pace": 3}, "pace is not for the kind 'guide', but only for balance and design"),
        ({"kind": "design", "Screen-Games": 0}, "^Screen-Games: must be a whole number from 30"),
        ({"kind": "design", "screen_gmes": 5}, "did you mean 'screen_games'"),
        ({"kind": "desing"}, "kind: unknown value 'desing'; did you mean 'design'"),
        ({"kind": "compare", "new": "fast"}, "old is missing"),
        ({"out": "elsewhere"}, "unknown field 'out'"),
        ({"scheduler": "tcp://127.0.0.1:1"}, "unknown field 'scheduler'"),
    ],
)
def test_a_kinds_keys_are_checked(keys, cause):
    with pytest.raises(ludosim.InputError, match=cause):
        config_from(keys)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/manifest.json")), ids=lambda path: path.parent.name)
def test_a_stored_config_comes_back_with_all_that_it_set(path):
    stored = json.loads(path.read_text(encoding="utf-8"))["config"]
    table = config_table(config_from(stored))
    given = {key: value for key, value in stored.items() if value and key not in ("rotate", "matches")}
    assert {key: table[key] for key in given} == given
    assert config_table(config_from(table)) == table


@pytest.mark.slow
def test_the_kinds_load_without_matplotlib(new_python):
    code = """
import sys, ludosim
ludosim.balance, ludosim.design, ludosim.guide, ludosim.skill, ludosim.handicap, ludosim.tournament
print("matplotlib" in sys.modules)
"""
    assert new_python(code) == "False"
