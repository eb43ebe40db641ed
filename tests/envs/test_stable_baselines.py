"""The real sb3-contrib, where it is installed. It needs torch, so .ci/run installs it and no extra does."""

import re
from pathlib import Path

import pytest

import ludosim.envs  # noqa: F401

sb3_contrib = pytest.importorskip("sb3_contrib", reason="pip install sb3-contrib to run these")
pytestmark = pytest.mark.slow
PAGE = Path(__file__).parents[2] / "docs/tasks/use-an-environment.md"


def test_maskable_ppo_makes_the_environment_from_its_id():
    model = sb3_contrib.MaskablePPO("MlpPolicy", "ludosim/Ludo-v2", n_steps=64, seed=1).learn(64)
    assert model.get_env().render().shape == (480, 480, 3)


def test_the_manuals_script_runs(capsys):
    script = re.search(r'title="train_ppo.py"\n(.*?)```', PAGE.read_text("utf-8"), re.DOTALL)[1]
    exec(script.replace("50_000", "1"), {})
    assert "Trained against 3 x random" in capsys.readouterr().out
