"""The tests that need a GPU, on a simulated one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from simulated_gpu import build_driver

from ludosim.gpu.driver import is_installed


@pytest.mark.slow
@pytest.mark.skipif(
    not (sys.platform == "linux" and shutil.which("cc") and is_installed()),
    reason="needs Linux, cc and [gpu]",
)
def test_a_simulated_gpu_passes_the_tests_of_a_real_one(tmp_path):
    tests = Path(__file__).with_name("test_on_a_gpu.py")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        f"--basetemp={tmp_path}/files",
        tests,
    ]
    environment = os.environ | {"LD_LIBRARY_PATH": str(build_driver(tmp_path))}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:]
    assert "skipped" not in done.stdout
