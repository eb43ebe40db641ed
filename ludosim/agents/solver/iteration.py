"""Value iteration: sweeps until nothing changes, on the CPU's threads or another device, with checkpoints."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.backups import WIN, Memory, back_up_tasks, store_tasks, take_steps
from ludosim.agents.solver.files import CheckpointFile
from ludosim.agents.solver.layout import Layout
from ludosim.plumbing.notices import log
from ludosim.plumbing.progress import OnProgress

# Changes are counted in bits. The sweeps end once none has more than these, which is 3e-9.
_SETTLED_BITS, _MOST_ROUNDING_BITS = 2, 6
_SECONDS_BETWEEN_CHECKPOINTS = 120
_POSITIONS_FOR_A_THREAD = 50_000  # in one step; with fewer, handing them over would cost more than it gains
_STEPS_AT_ONCE = 256  # so that Ctrl-C is answered soon


class Sweeper(Protocol):
    def sweep(self) -> int:
        """Update every value once, and return the number of bits of the largest change."""

    def values(self) -> NDArray[np.int32]: ...


NewSweeper = Callable[[Layout, Memory], Sweeper]


def iterate(
    layout: Layout,
    new_sweeper: NewSweeper,
    on_progress: OnProgress,
    checkpoints: CheckpointFile | None = None,
) -> NDArray[np.int32]:
    """Return the table. It is the same on any device, with any number of threads, and after any restart."""
    memory = layout.new_memory()
    if checkpoints and (changes := checkpoints.restore(memory.values)):
        log.info("Going on from the checkpoint after sweep %s.", len(changes) - 1)
    else:
        layout.reset(memory.values)
        changes = [WIN.bit_length()]
    sweeper, saved_at = new_sweeper(layout, memory), time.monotonic()
    while not _has_settled(changes):
        words = f"values still change by {min(2 ** changes[-1] / WIN, 1):.0e}"
        if checkpoints and time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            checkpoints.save(sweeper.values(), changes)
            saved_at = time.monotonic()
            log.info("Saved a checkpoint after sweep %s; %s.", len(changes) - 1, words)
        on_progress(changes[0] - changes[-1], changes[0] - _SETTLED_BITS, f"Sweep {len(changes)}: {words}")
        changes.append(sweeper.sweep())
    return layout.table_in(sweeper.values())


def _has_settled(changes: Sequence[int]) -> bool:
    """Rounding can keep the last bits swinging, so sweeps also end once a small change stops falling."""
    stalled = changes[-1] <= _MOST_ROUNDING_BITS and min(changes) == min(changes[: len(changes) * 3 // 4 + 1])
    return changes[-1] <= _SETTLED_BITS or stalled


def largest_change(changes: NDArray[np.uint8]) -> int:
    return int(np.flatnonzero(changes)[-1])


class CpuSweeper:
    def __init__(self, jobs: int, layout: Layout, memory: Memory) -> None:
        self._memory, self._jobs = memory, jobs
        self._game = layout.plan, memory, layout.phases, layout.widest
        # The positions of a step's tasks, summed in order, tell where to cut it into equal shares.
        self._cuts = [self._cuts_of(layout, *step) for step in layout.steps.tolist()]
        self._steps = layout.steps

    def _cuts_of(self, layout: Layout, wave: int, first: int, stop: int) -> list[int]:
        rivals = np.diff(layout.plan.first_sides)[wave - layout.plan.tasks["level"][first:stop]]
        positions = np.concatenate([[0], rivals.cumsum()]) * layout.phases
        shares = max(min(self._jobs, positions[-1] // _POSITIONS_FOR_A_THREAD), 1)
        inner = np.searchsorted(positions, np.arange(1, shares) * positions[-1] // shares)
        return [first, *(first + inner).tolist(), stop]

    def sweep(self) -> int:
        self._memory.changes[:] = 0
        with ThreadPoolExecutor(self._jobs) as threads:
            for is_shared, group in groupby(range(len(self._steps)), lambda step: len(self._cuts[step]) > 2):
                if is_shared:
                    for step in group:
                        self._share(threads, int(self._steps[step, 0]), self._cuts[step])
                else:
                    self._take_alone(self._steps[list(group)])
        return largest_change(self._memory.changes)

    def _take_alone(self, steps: NDArray[np.int64]) -> None:
        for first in range(0, len(steps), _STEPS_AT_ONCE):
            take_steps(*self._game, steps[first : first + _STEPS_AT_ONCE])

    def _share(self, threads: ThreadPoolExecutor, wave: int, cuts: list[int]) -> None:
        for work in (back_up_tasks, store_tasks):
            for share in [
                threads.submit(work, *self._game, wave, cuts[0], *tasks) for tasks in pairwise(cuts)
            ]:
                share.result()

    def values(self) -> NDArray[np.int32]:
        return self._memory.values  # type: ignore[no-any-return]
