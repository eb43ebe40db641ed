"""`ludosim.reproduce`."""

from ludosim.arena.match import MAX_GAMES, MatchOptions
from ludosim.plumbing.errors import located
from ludosim.plumbing.inputs import whole_number
from ludosim.plumbing.interrupts import unwrapping_interrupts
from ludosim.plumbing.progress import progress_bar
from ludosim.runs.executor import open_executor
from ludosim.runs.load import PathLike, Run, as_path
from ludosim.runs.reproduce.comparison import Reproduction, reproduce_run


def reproduce(
    folder: PathLike | Run,
    *,
    sample: int | None = None,
    kept_files: bool = False,
    jobs: int | None = None,
    device: str = "auto",
    scheduler: str | None = None,
) -> Reproduction:
    """Play a run again, and return a `Reproduction` that says whether it is identical, or what differs.

    `folder` is a run's folder, or the `Run`. Nothing in it is changed. This runs the plug-ins that the
    folder names, so use it on folders that you trust.

    `sample` plays only so many chunks, picked at random, and takes the others as they were saved.
    `kept_files` plays the folder's own copies of plug-in and weights files. `jobs`, `device` and
    `scheduler` are as in `run`.

        ludosim.reproduce("runs/quickstart", sample=10).identical
    """
    path = folder.folder if isinstance(folder, Run) else as_path("folder", folder)
    with located("--sample"):
        chunks = None if sample is None else whole_number(sample, 1, MAX_GAMES)
    with (
        unwrapping_interrupts(),
        open_executor(MatchOptions(jobs=jobs, device=device), scheduler) as executor,
        progress_bar() as on_progress,
    ):
        return reproduce_run(path, chunks, kept_files, executor, on_progress)
