"""A match with an empty cache."""

import json
import os
import subprocess
import sys

import pytest

import ludosim
from ludosim.loop.first_run import helper_command


@pytest.mark.slow
def test_it_says_once_that_it_compiles_and_the_next_run_says_nothing(tmp_path):
    command = [
        sys.executable,
        "-m",
        "ludosim",
        "match",
        "heuristic",
        "random",
        "--games=99",
        "--seed=1",
        "--json",
    ]
    environment = os.environ | {"LUDOSIM_CACHE_DIR": str(tmp_path)}
    runs = [subprocess.run(command, env=environment, capture_output=True, text=True) for _ in range(2)]
    assert [run.stderr.count("Compiling") for run in runs] == [1, 0]
    expected = ludosim.match(["heuristic", "random"], games=99, seed=1).stats["signature"]
    assert [json.loads(run.stdout)["stats"]["signature"] for run in runs] == [expected] * 2


@pytest.mark.slow
def test_the_helper_leaves_its_part_in_the_cache(tmp_path):
    environment = os.environ | {"LUDOSIM_CACHE_DIR": str(tmp_path)}
    subprocess.run(helper_command(scores=True), env=environment, check=True)
    assert {path.name.split("-")[0] for path in tmp_path.glob("*/*")} == {"_score_moves", "_summarise"}
