"""The solver's sweeps on the GPU, which holds all the values. Each step of a sweep is two launches."""

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.backups import Memory, Plan
from ludosim.agents.solver.iteration import largest_change
from ludosim.agents.solver.layout import Layout
from ludosim.gpu import sweeper_kernels
from ludosim.gpu.driver import the_gpu
from ludosim.gpu.kernel import Kernel
from ludosim.gpu.program import Program
from ludosim.plumbing.notices import explain_wait
from ludosim.rules.rules import Rules

SWEEPER_KERNELS = Kernel(sweeper_kernels.back_up_one), Kernel(sweeper_kernels.store_one)


class GpuSweeper:
    def __init__(self, rules: Rules, layout: Layout, memory: Memory) -> None:
        self._gpu, self._layout, self._values = the_gpu(), layout, memory.values
        with self._gpu.in_use():
            self._program = Program(self._gpu, rules)
            self._program.load(SWEEPER_KERNELS)
            self._plan = Plan(*map(self._gpu.upload, layout.plan))
            self._memory = Memory(*map(self._gpu.upload, memory))
        explain_wait(f"Solving on the GPU ({self._gpu.name}).")

    def sweep(self) -> int:
        game = self._plan, self._memory, self._layout.phases, self._layout.widest
        with self._gpu.in_use():
            self._gpu.cleared(self._memory.changes)
            for wave, first, stop in self._layout.steps.tolist():
                for kernel in SWEEPER_KERNELS:
                    self._program.launch(kernel, (stop - first) * self._layout.widest, *game, wave, first)
            return largest_change(self._gpu.download(self._memory.changes))

    def values(self) -> NDArray[np.int32]:
        with self._gpu.in_use():
            return self._gpu.download(self._memory.values, into=self._values)
