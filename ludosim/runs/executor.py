"""Where a run's games are played: on this machine, or on a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from ludosim.arena.executor import Executor
from ludosim.arena.match import MatchOptions
from ludosim.plumbing.errors import InputError


@contextmanager
def open_executor(options: MatchOptions, scheduler: str | None) -> Iterator[Executor]:
    if scheduler is None:
        yield Executor(options.jobs, options.device)
        return
    if not find_spec("distributed"):
        raise InputError('--scheduler needs the extra ludosim[dask]; in its checkout, pip install ".[dask]"')
    from ludosim.runs.cluster import connected

    with connected(scheduler, options.device) as cluster:
        yield cluster
