"""NVIDIA's own assembler takes every kernel."""

import re
import subprocess
from importlib.metadata import PackageNotFoundError, files

import pytest

from ludosim import Rules
from ludosim.engine.rulebook import compiled_rules
from ludosim.gpu import game_kernels, search_kernels, sweeper_kernels
from ludosim.gpu.games import kernels_for
from ludosim.gpu.program import ptx_for
from ludosim.gpu.sweeper import SWEEPER_KERNELS
from ludosim.loop.policy import Policy, compiled_policies

try:
    PTXAS = next(path for path in files("nvidia-cuda-nvcc") if path.stem == "ptxas").locate()
except PackageNotFoundError:
    pytest.skip("needs the package nvidia-cuda-nvcc", allow_module_level=True)


def every_kernel():
    lineups = [Policy(asks=True)], [Policy({"capture": 1})]
    found = (kernels_for(compiled_policies(each), counted) for each in lineups for counted in (False, True))
    return [*dict.fromkeys(kernel for kernels in found for kernel in kernels), *SWEEPER_KERNELS]


def test_every_kernel_is_among_those_assembled():
    written = {
        function
        for module in (game_kernels, search_kernels, sweeper_kernels)
        for name, function in vars(module).items()
        if not name.startswith("_") and "thread" in getattr(function, "__annotations__", ())
    }
    assert written == {kernel.function for kernel in every_kernel()}


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ["sm_75", "sm_90"])
def test_ptxas_assembles_every_kernel(tmp_path, architecture):
    kernels, stack_bytes = every_kernel(), {}
    for kernel, ptx in zip(kernels, ptx_for(kernels, compiled_rules(Rules()), architecture), strict=True):
        (tmp_path / "kernel.ptx").write_bytes(ptx)
        command = [PTXAS, "-v", "-arch", architecture, "kernel.ptx", "-o", "kernel.cubin"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, f"{kernel.name}: {done.stderr}"
        stack_bytes[kernel.name] = int(re.search(r"(\d+) bytes stack frame", done.stderr)[1])
    assert stack_bytes["play-without-scoring-counters"] == 0, "a game no longer stays in registers"
