"""What one thread does for the solver: one side against one rival side. Neighbours read along a row."""

from ludosim.agents.solver.backups import Memory, Plan, back_up, rivals_of, store
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.vector.compiling import inlined


def back_up_one(
    thread: int,
    rulebook: CompiledRules,
    plan: Plan,
    memory: Memory,
    phases: int,
    widest: int,
    wave: int,
    first: int,
) -> None:
    task, rival, stop, fresh = _share_of(thread, plan, phases, widest, wave, first)
    if rival < stop:
        back_up(plan, memory, phases, widest, plan.tasks[task], rival, rival + 1, fresh)


def store_one(
    thread: int,
    rulebook: CompiledRules,
    plan: Plan,
    memory: Memory,
    phases: int,
    widest: int,
    wave: int,
    first: int,
) -> None:
    task, rival, stop, fresh = _share_of(thread, plan, phases, widest, wave, first)
    if rival < stop:
        store(plan, memory, phases, widest, plan.tasks[task], rival, rival + 1, fresh)


@inlined
def _share_of(
    thread: int, plan: Plan, phases: int, widest: int, wave: int, first: int
) -> tuple[int, int, int, int]:
    """Return a thread's task, its rival, the end of the task's rivals, and the place of its fresh value."""
    index, offset = divmod(thread, widest)
    start, stop = rivals_of(plan, plan.tasks[first + index], wave)
    return first + index, start + offset, stop, index * phases * widest + offset
