"""One step of value iteration, for one side against a run of the rival's sides.

A CPU takes the run in vectors, and a GPU's thread takes a run of one. Either gets the same integers.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.vector.compiling import WIDTH, inlined, kernel
from ludosim.engine.vector.records import local_record
from ludosim.engine.vector.units import converted, larger, row_of, units_at, where_equal, write_row
from ludosim.rules.values import FACES

WIN = 1 << 30  # a chance of 1
NOT_STORED = -1  # in place of a place among the values
BLOCK = 1 if WIDTH == 1 else 16  # rival sides in a vector. Loads may go so far past the end of a run
_RUN = 1 if WIDTH == 1 else 512
_FACES = len(FACES)
_NOTHING = np.zeros(BLOCK, np.int32)


def _record(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype([*fields], align=True)))


EDGE = _record(
    ("row", np.int64),  # where the values that it leads to begin
    ("marks", np.int64),  # it is played against the rival sides that have `mark` in this row of marks
    ("victims", np.int32),  # if it changes the rival's side, its row of `first_victims`
    ("mark", np.uint8),
    ("passes", np.uint8),
)
STANCE = _record(
    ("row", np.int64),  # where its values go, by the rival's side
    ("short_row", np.int64),  # and where they go by the rival's place among the `remnants`
    ("edges", np.int32, 2 * _FACES + 1),  # for each face, its first edge and its first that takes
    ("die", np.uint8),
    ("shares_low_faces", np.bool_),  # with the stance before it
)
VICTIM = _record(("side", np.uint16), ("columns", np.uint16, 2))  # in a short row; in a whole one
TASK = _record(("first_stance", np.int64), ("column", np.int64), ("level", np.int64))
_SCRATCH = _record(("best", np.int32, _RUN), ("low_faces", np.float64, _RUN))


def _array_of(dtype: Any, *row_shape: int) -> Any:
    return Annotated[NDArray[Any], np.empty((0, *row_shape), dtype)]


class Plan(NamedTuple):
    """A game as the sweeps read it. layout.py says where the values lie.

    `first_victims`, `first_remnants` and `first_sides` say where a rival side's victims, its remnants and a
    level's sides begin. `ways` has each face's weight and their sum, by kind of die.
    """

    tasks: _array_of(TASK)  # type: ignore[valid-type]
    stances: _array_of(STANCE)  # type: ignore[valid-type]
    edges: _array_of(EDGE)  # type: ignore[valid-type]
    marks: _array_of(np.uint8)  # type: ignore[valid-type]
    victims: _array_of(VICTIM)  # type: ignore[valid-type]
    first_victims: _array_of(np.int32)  # type: ignore[valid-type]
    remnants: _array_of(np.uint16)  # type: ignore[valid-type]
    first_remnants: _array_of(np.int32)  # type: ignore[valid-type]
    first_sides: _array_of(np.int64)  # type: ignore[valid-type]
    ways: _array_of(np.float64, _FACES + 1)  # type: ignore[valid-type]


class Memory(NamedTuple):
    """All that the sweeps write. Values are `fresh` until stored, and `changes` marks their changes' bits."""

    values: _array_of(np.int32)  # type: ignore[valid-type]
    fresh: _array_of(np.int32)  # type: ignore[valid-type]
    changes: _array_of(np.uint8)  # type: ignore[valid-type]


@kernel
def take_steps(plan: Plan, memory: Memory, phases: int, widest: int, steps: NDArray[np.int64]) -> None:
    """A step is some tasks, each against the rival sides whose level and its own add up to `wave`."""
    for wave, first, stop in steps:
        back_up_tasks(plan, memory, phases, widest, wave, first, first, stop)
        store_tasks(plan, memory, phases, widest, wave, first, first, stop)


@kernel
def back_up_tasks(
    plan: Plan, memory: Memory, phases: int, widest: int, wave: int, origin: int, first: int, stop: int
) -> None:
    for index in range(first, stop):
        task, fresh = plan.tasks[index], (index - origin) * phases * widest
        start, end = rivals_of(plan, task, wave)
        for run in range(start, end, _RUN):
            back_up(plan, memory, phases, widest, task, run, min(run + _RUN, end), fresh + run - start)


@kernel
def store_tasks(
    plan: Plan, memory: Memory, phases: int, widest: int, wave: int, origin: int, first: int, stop: int
) -> None:
    for index in range(first, stop):
        start, end = rivals_of(plan, plan.tasks[index], wave)
        store(plan, memory, phases, widest, plan.tasks[index], start, end, (index - origin) * phases * widest)


@inlined
def rivals_of(plan: Plan, task: Any, wave: int) -> tuple[int, int]:
    return plan.first_sides[wave - task.level], plan.first_sides[wave - task.level + 1]


@inlined
def back_up(
    plan: Plan, memory: Memory, phases: int, widest: int, task: Any, first: int, stop: int, fresh: int
) -> None:
    """Write each phase's new values to `memory.fresh`, from `fresh` on and `widest` apart."""
    scratch, blocks = local_record(_SCRATCH), (stop - first + BLOCK - 1) // BLOCK
    for phase in range(phases):
        stance = plan.stances[task.first_stance + phase]
        if not stance.shares_low_faces:
            _sum_low_faces(plan, memory, stance, first, stop, scratch)
        _write_best(plan, memory, stance, _FACES - 1, first, stop, scratch.best)
        ways, share = plan.ways[stance.die, _FACES - 1], 1 / plan.ways[stance.die, _FACES]
        for block in range(blocks):
            six = converted(row_of(scratch.best, block, BLOCK), np.float64) * ways
            mean = converted((row_of(scratch.low_faces, block, BLOCK) + six) * share, np.int32)
            write_row(memory.fresh, (fresh + phase * widest) // BLOCK + block, mean)


@inlined
def _sum_low_faces(plan: Plan, memory: Memory, stance: Any, first: int, stop: int, scratch: Any) -> None:
    """The sums are whole numbers, and so exact. They start where cutting off the mean will round it."""
    blocks = (stop - first + BLOCK - 1) // BLOCK
    for rival in range(blocks * BLOCK):
        scratch.low_faces[rival] = plan.ways[stance.die, _FACES] / 2 + 0.25
    for face in range(_FACES - 1):
        _write_best(plan, memory, stance, face, first, stop, scratch.best)
        for block in range(blocks):
            best = converted(row_of(scratch.best, block, BLOCK), np.float64) * plan.ways[stance.die, face]
            write_row(scratch.low_faces, block, row_of(scratch.low_faces, block, BLOCK) + best)


@inlined
def _write_best(plan: Plan, memory: Memory, stance: Any, face: int, first: int, stop: int, best: Any) -> None:
    """Write the value of the face's best edge against each rival side."""
    sparing, taking, end = stance.edges[2 * face], stance.edges[2 * face + 1], stance.edges[2 * face + 2]
    for rival in range(first, stop, BLOCK):
        values = units_at(_NOTHING, 0, BLOCK)
        for index in range(sparing, taking):
            edge = plan.edges[np.uint64(index)]
            marks = units_at(plan.marks, edge.marks + rival, BLOCK)
            values = larger(
                values, where_equal(marks, edge.mark, units_at(memory.values, edge.row + rival, BLOCK))
            )
        write_row(best, (rival - first) // BLOCK, values)
    for index in range(taking, end):
        edge = plan.edges[np.uint64(index)]
        victims = (
            plan.first_victims[np.uint64(edge.victims + first)],
            plan.first_victims[np.uint64(edge.victims + stop)],
        )
        for each in range(victims[0], victims[1]):
            victim = plan.victims[np.uint64(each)]
            is_played = plan.marks[np.uint64(edge.marks + victim.side)] == edge.mark
            value = memory.values[np.uint64(edge.row + victim.columns[edge.passes])] * is_played
            best[np.uint64(victim.side - first)] = max(best[np.uint64(victim.side - first)], value)


@inlined
def store(
    plan: Plan, memory: Memory, phases: int, widest: int, task: Any, first: int, stop: int, fresh: int
) -> None:
    """Move a task's fresh values to where edges read them, and note how many bits the largest change had."""
    values, sides, change = memory.values, len(plan.first_remnants) - 1, 0
    for rival in range(first, stop):
        place, value = (
            np.uint64(task.column + rival * sides),
            WIN - memory.fresh[np.uint64(fresh + rival - first)],
        )
        change, values[place] = max(change, abs(value - values[place])), value
    for phase in range(phases):
        stance, source = plan.stances[task.first_stance + phase], fresh + phase * widest - first
        if stance.row != NOT_STORED:
            for rival in range(first, stop):
                values[np.uint64(stance.row + rival)] = memory.fresh[np.uint64(source + rival)]
        if stance.short_row != NOT_STORED:
            for column in range(plan.first_remnants[first], plan.first_remnants[stop]):
                values[np.uint64(stance.short_row + column)] = memory.fresh[source + plan.remnants[column]]
    bits = 0
    while change >> bits:
        bits += 1
    if not memory.changes[bits]:  # threads that only read it do not hold each other up
        memory.changes[bits] = 1
