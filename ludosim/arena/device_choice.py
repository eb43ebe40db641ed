"""Whether a GPU repays its start and its compiling, which is what `device="auto"` asks."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from ludosim.arena.devices import gpu_obstacle, insisting
from ludosim.arena.fixture import Fixture
from ludosim.arena.gpu_runner import compile_together, is_checked, kernels_key, kernels_of, prepare
from ludosim.arena.options import AUTO, GPU
from ludosim.arena.workers import seconds_per_game
from ludosim.engine.rulebook import compiled_rules
from ludosim.gpu.driver import GpuError, NoGpu, is_installed, the_gpu
from ludosim.gpu.program import are_compiled
from ludosim.gpu.search import SEARCH_KERNELS
from ludosim.plumbing.notices import explain_wait, log
from ludosim.rules.rules import Rules

Result = TypeVar("Result")


class Costs(NamedTuple):
    """Rough guesses for a GPU, in seconds. A wrong one costs some time, and never changes a result."""

    compiling: float
    each_match: float  # its longest game must be played to its end, however few there are
    cores_in_a_processor: float  # how much of a CPU's core each multiprocessor is worth


IN_THE_LOOP, SEARCHING = Costs(6, 0.01, 0.6), Costs(12, 0.5, 0.3)
STARTING_SECONDS = 1.5  # for the driver, and to load and check kernels
_MOST_SECONDS_FOR_A_CHUNK = 0.5

# By `kernels_key`. A search for weights has many short matches, which add up.
_games_on_the_cpu = Counter[Hashable]()
_seconds_for_a_game: dict[Hashable, float] = {}
_faults: list[str] = []


class Job(NamedTuple):
    fixture: Fixture
    games: int


def try_the_gpu(device: str, work: Callable[[], Result]) -> Result | None:
    """None if the CPU must do the work instead. Where the GPU is insisted on, a fault raises InputError."""
    if device == GPU:
        with insisting():
            return work()
    try:
        return work() if _may_take_the_gpu(device) else None
    except GpuError as fault:
        if not (_faults or isinstance(fault, NoGpu)):
            log.warning(f"{fault}. The CPU plays instead")
        _faults.append(str(fault))
        return None


def _may_take_the_gpu(device: str) -> bool:
    """After a fault, this process leaves it alone unless a caller insists."""
    return device == GPU or (device == AUTO and is_installed() and not _faults)


def announce_the_gpu(name: str) -> None:
    explain_wait(f"Playing on the GPU ({name}).")


def choose_the_gpu(jobs: Sequence[Job], device: str, cores: int) -> list[bool]:
    """Whether it plays each. Its kernels are then ready."""
    if not _may_take_the_gpu(device):
        return [False] * len(jobs)
    keys = [None if gpu_obstacle(job.fixture) else kernels_key(job.fixture) for job in jobs]
    by_key: dict[Hashable, list[Job]] = {}
    for key, job in zip(keys, jobs, strict=True):
        if key:
            by_key.setdefault(key, []).append(job)
    if device == GPU:
        with insisting():
            compile_together((first.fixture for first, *_ in by_key.values()), cores)
    taken = {
        key for key, alike in by_key.items() if try_the_gpu(device, partial(_take, alike, device, cores))
    }
    return [key in taken for key in keys]


def _take(jobs: Sequence[Job], device: str, cores: int) -> bool:
    if device == GPU or _is_worth_it(jobs, cores):
        prepare(jobs[0].fixture)
        return True
    _games_on_the_cpu[kernels_key(jobs[0].fixture)] += sum(job.games for job in jobs)
    return False


def repays_a_search(core_seconds: float, rules: Rules) -> bool:
    """Of positions outside any game, which the CPU would search on one core."""
    if not _repays(core_seconds, 1, SEARCHING, STARTING_SECONDS):
        return False
    is_compiled = are_compiled(SEARCH_KERNELS, compiled_rules(rules), the_gpu().architecture)
    return is_compiled or _repays(core_seconds, 1, SEARCHING, STARTING_SECONDS + SEARCHING.compiling)


def _repays(core_seconds: float, cores: int, costs: Costs, fixed_seconds: float) -> bool:
    """Whether the GPU saves more than `fixed_seconds` on work that takes one core so long."""
    if core_seconds / cores < fixed_seconds:
        return False  # without starting the driver
    gpu_seconds = core_seconds / (the_gpu().processors * costs.cores_in_a_processor)
    return core_seconds / cores - gpu_seconds >= fixed_seconds


def _is_worth_it(jobs: Sequence[Job], cores: int) -> bool:
    """They have the same kernels, and the longest is timed for them all."""
    fixture, games = max(jobs, key=lambda job: job.games).fixture, sum(job.games for job in jobs)
    costs = SEARCHING if fixture.is_slow else IN_THE_LOOP
    with_the_past = games + _games_on_the_cpu[kernels_key(fixture)]
    starting = 0 if is_checked(fixture) else STARTING_SECONDS
    most_seconds = _MOST_SECONDS_FOR_A_CHUNK / fixture.chunk_games / cores
    if with_the_past * most_seconds < starting or games * most_seconds < len(jobs) * costs.each_match:
        return False  # without timing any games
    seconds = _timed(fixture)
    return (
        _repays(with_the_past * seconds, cores, costs, starting)
        and _repays(games * seconds, cores, costs, len(jobs) * costs.each_match)
        and (
            _is_compiled(fixture)
            or _repays(with_the_past * seconds, cores, costs, starting + costs.compiling)
        )
    )


def _timed(fixture: Fixture) -> float:
    """The seconds for a game on one core. Line-ups that are alike are timed only once."""
    key = kernels_key(fixture), fixture.chunk_games, fixture.max_rolls, fixture.start
    if key not in _seconds_for_a_game:
        _seconds_for_a_game[key] = seconds_per_game(replace(fixture, further_counts=()))
    return _seconds_for_a_game[key]


def _is_compiled(fixture: Fixture) -> bool:
    kernels = kernels_of(fixture)
    return is_checked(fixture) or are_compiled(kernels, compiled_rules(fixture.rules), the_gpu().architecture)
