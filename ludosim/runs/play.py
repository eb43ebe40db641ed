"""Playing a plan, stage by stage."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TypeVar

from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.executor import Executor
from ludosim.arena.match import Match
from ludosim.arena.scheduler import Work, play_all
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.progress import OnProgress
from ludosim.runs.kind import own_play
from ludosim.runs.plan import Key, Plan

_Work = TypeVar("_Work", bound=Work)


@contextmanager
def open_executor(jobs: int | None, device: str, scheduler: str | None) -> Iterator[Executor]:
    """This machine, or the Dask cluster of that scheduler."""
    if scheduler is None:
        yield Executor(jobs, device)
        return
    if not find_spec("distributed"):
        raise InputError('`scheduler` needs the extra ludosim[dask]; in its checkout, pip install ".[dask]"')
    from ludosim.runs.cluster import connected

    with connected(scheduler, device) as cluster:
        yield cluster


@contextmanager
def executor_for(plan: Plan) -> Iterator[Executor]:
    config, fixtures = plan.config, [match.fixture for match in plan.matches.values()]
    jobs = config.jobs or default_jobs(entry for fixture in fixtures for entry in fixture.lineup.entries)
    with open_executor(jobs, config.device, config.scheduler) as executor:
        executor.check_device(fixtures)
        yield executor


def play_plan(
    plan: Plan,
    work_for: Callable[[Mapping[Key, Match]], Sequence[_Work]],
    executor: Executor,
    on_progress: OnProgress,
) -> dict[Key, _Work]:
    """`work_for` keeps a stage's games, in memory or in a folder. Later stages are added to the plan.

    A resumed run makes the same choices again, from the saved games.
    """
    played: dict[Key, _Work] = {}
    stage, play = dict(plan.matches), own_play(plan.config) or play_all
    while True:
        work = work_for(stage)
        play(work, executor, on_progress)
        played |= zip(stage, work, strict=True)
        if not plan.later_stages:
            return played
        try:
            stage = plan.later_stages.send({key: played[key].result() for key in stage})
        except StopIteration:
            return played
        plan.matches.update(stage)
