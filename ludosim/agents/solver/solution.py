"""A solved game: its chances, and finding it in the cache or solving it."""

import threading
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import joblib
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.agents.search.search import Search
from ludosim.agents.solver.backups import WIN
from ludosim.agents.solver.edges import edges_of
from ludosim.agents.solver.files import CheckpointFile, Table, Values, check_room_on_disk, table_path
from ludosim.agents.solver.iteration import CpuSweeper, NewSweeper, iterate
from ludosim.agents.solver.layout import Layout, Mover, phase_stride, table_shape
from ludosim.agents.solver.sizes import bytes_to_solve, check_memory, is_small, solvable_part
from ludosim.agents.solver.space import NO_SIDE, Space, distinct_seats, position_count
from ludosim.engine.packed import MOVER, PackedPositions, flag
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.throws import Numbers, after_every_throw, mean_over_throws, throw_ways
from ludosim.plumbing.cache import one_process_at_a_time
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import explain_wait
from ludosim.plumbing.progress import OnProgress, no_progress
from ludosim.plumbing.shell import shell_line
from ludosim.plumbing.storage import explaining_write_errors
from ludosim.rules.board import CORNERS
from ludosim.rules.in_commands import rule_flags
from ludosim.rules.rules import Rules

_TABLES_IN_MEMORY = 4
_CHECKED_STANCES, _CHECKED_RIVALS, _LARGEST_RESIDUAL = 400, 50, CERTAIN // 1_000_000

_solving = threading.RLock()
_in_memory: dict[Path, Table] = {}


class Solution:
    """The chances under perfect play in the positions that it `holds`: all, unless there are four pieces."""

    def __init__(self, rules: Rules, table: Table) -> None:
        self.rules, self._table, self.space = rules, table, Space.of(solvable_part(rules))
        self._stride, self._seats = phase_stride(self.space.rules), distinct_seats(rules)

    def holds(self, positions: PackedPositions) -> NDArray[np.bool_]:
        """The game must not be over in them."""
        located = self.space.locate(positions)
        return np.asarray((located.owns != NO_SIDE) & (located.rivals != NO_SIDE))

    def values(self, positions: PackedPositions) -> Values:
        """Return the mover's chance, of which WIN is certain, in positions that await a throw."""
        seats, owns, phases, rivals = self.space.locate(positions)
        if min(owns.min(initial=0), rivals.min(initial=0)) == NO_SIDE:
            raise InputError(
                "with four pieces, perfect play is known only once each side has a piece home; start from "
                "such a position, or set pieces=3"
            )
        begins = phases < self._stride
        rows = (phases // self._stride * self._seats + seats % self._seats) * self.space.sides
        rows += np.where(begins, rivals, owns)
        if not self._table.is_sound(rows):
            raise _damaged(self.space.rules)
        stored = self._table.at(rows, np.where(begins, owns, rivals))
        values: Values = np.where(begins, WIN - stored, stored)
        if len(left_out := np.flatnonzero(phases % self._stride)):
            values[left_out] = self._a_throw_ahead(positions.take(left_out)) * (WIN // CERTAIN)
        return values

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        own = self.values(positions)[:, None] // (WIN // CERTAIN)
        is_mover = np.arange(CORNERS) == flag(positions["flags"], MOVER)[:, None]
        return np.where(is_mover, own, CERTAIN - own)

    @cached_property
    def search(self) -> Search:
        return Search(self.rules, self)

    def _a_throw_ahead(self, positions: PackedPositions) -> Numbers:
        """Work out the mover's chance, of which CERTAIN is certain, from the values after each throw."""
        ways = throw_ways(self.rules, positions)
        after = self.search.values(after_every_throw(self.rules, positions), 0).reshape(*ways.shape, CORNERS)
        movers: Numbers = flag(positions["flags"], MOVER)
        return mean_over_throws(ways, after)[np.arange(len(positions)), movers]

    def agrees_with_the_engine(self) -> bool:
        """Check a sample of the values against the mean over faces of the best move that the engine finds."""
        draw, space = np.random.default_rng(0).integers, self.space
        stances = draw(space.sides, size=_CHECKED_STANCES) * space.phases
        positions = space.positions(self._seats - 1, stances, draw(space.sides, size=_CHECKED_RIVALS))
        residuals = self._a_throw_ahead(positions) - self.values(positions) // (WIN // CERTAIN)
        return bool(np.abs(residuals).max() <= _LARGEST_RESIDUAL)


def _damaged(rules: Rules) -> InputError:
    path = table_path(rules)
    _in_memory.pop(path, None)
    with suppress(OSError):
        path.unlink()
    return InputError(f"the table {path} was damaged; make it again with `{_command_for(rules)}`")


def _command_for(rules: Rules) -> str:
    return shell_line(["ludosim", "solve", *rule_flags(rules)])


def cached_solution(rules: Rules) -> Solution | None:
    """Return the solution of these rules, or of their last part, only if it needs no solving."""
    try:
        table = _cached_table(solvable_part(rules))
    except InputError:
        return None
    return Solution(rules, table) if table else None


def check_at_hand(rules: Rules) -> None:
    """A game that is not small is solved only by `solve`, since that takes minutes and gigabytes."""
    part = solvable_part(rules)
    if not (is_small(part) or _cached_table(part)):
        too_many = "four pieces are too many to solve, and the game once each side has one home"
        raise InputError(
            f"{'this game' if part == rules else too_many} needs a table that is not in the cache; make it "
            f"with `{_command_for(part)}`, which takes some minutes"
        )


def solution(
    rules: Rules,
    jobs: int | None = None,
    on_progress: OnProgress = no_progress,
    new_sweeper: NewSweeper | None = None,
) -> Solution:
    """Return the solution from the cache, or else solve the game now and cache it."""
    part, jobs = solvable_part(rules), jobs or joblib.cpu_count()
    with _solving:
        if not (table := _cached_table(part)):
            waiting = partial(on_progress, 0, None, "Waiting for another run, which is solving the same game")
            with one_process_at_a_time(table_path(part), waiting):
                table = _cached_table(part) or _solve(part, jobs, on_progress, new_sweeper)
    return Solution(rules, table)


def _cached_table(rules: Rules) -> Table | None:
    """A small table is checked whole, so that a damaged one is simply solved again."""
    path = table_path(rules)
    with _solving:
        if path in _in_memory:
            return _in_memory[path]
        table = Table.read(path, table_shape(rules, distinct_seats(rules)))
        return _remembered(path, table) if table and (not is_small(rules) or table.is_sound()) else None


def _remembered(path: Path, table: Table) -> Table:
    if len(_in_memory) == _TABLES_IN_MEMORY:
        del _in_memory[next(iter(_in_memory))]
    return _in_memory.setdefault(path, table)


def _solve(rules: Rules, jobs: int, on_progress: OnProgress, new_sweeper: NewSweeper | None) -> Table:
    path, needed = table_path(rules), bytes_to_solve(rules)
    check_memory(rules, needed)
    checkpoint = None if is_small(rules) else CheckpointFile(path)
    if checkpoint:
        check_room_on_disk(path, 2 * needed)  # a checkpoint is replaced only once the next is whole
        explain_wait(f"Solving {position_count(rules):,} positions, which takes some minutes on a CPU.")
    space = Space.of(rules)
    movers = [Mover(seat, edges_of(space, seat, jobs, on_progress)) for seat in range(distinct_seats(rules))]
    values = iterate(Layout(space, movers), new_sweeper or partial(CpuSweeper, jobs), on_progress, checkpoint)
    table = Table(values.reshape(-1, space.sides))
    if not checkpoint:
        with suppress(OSError):  # with no cache, the table still serves this run
            table.write(path)
        return _remembered(path, table)
    if not Solution(rules, table).agrees_with_the_engine():
        checkpoint.remove()
        raise InputError(
            "the solved values fail their check against the engine; try again with the device cpu"
        )
    on_progress(0, None, "Writing the table")
    with explaining_write_errors(path.parent, "Any checkpoint is kept."):
        table.write(path)
    checkpoint.remove()
    return _cached_table(rules) or table
