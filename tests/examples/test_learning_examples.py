"""The examples of docs/tasks/use-an-environment.md and of the gallery."""

import json
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/tasks/use-an-environment.md").read_text("utf-8"), re.DOTALL
)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_examples_on_the_page_run(example):
    exec(example, {"__name__": "example"})


def least_win_rate(command, path):
    done = command("match", path, "random", "--games", 2000, "--seed", 77, "--json")
    return json.loads(done.out)["standings"][0]["win_rate_low"]


def test_the_gallerys_batch_policy_beats_random(command):
    assert least_win_rate(command, ROOT / "agents/batch_bot.py") > 0.45


@pytest.mark.slow
def test_a_short_training_gives_a_file_that_beats_random(command, tmp_path, capsys):
    trainer, out = ROOT / "agents/train_policy.py", tmp_path / "learned.py"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.argv", ["train_policy.py", "--steps", "1200", "--out", str(out)])
        runpy.run_path(str(trainer), run_name="__main__")
        learned = out.read_bytes()
        with pytest.raises(SystemExit):
            runpy.run_path(str(trainer), run_name="__main__")
    assert "must be a new .py file" in capsys.readouterr().err
    assert out.read_bytes() == learned
    assert least_win_rate(command, out) > 0.6
