"""`ludosim.reproduce`."""

from ludosim.plumbing.errors import located
from ludosim.plumbing.options import as_path, public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.runs.load import Run
from ludosim.runs.options import ReproduceOptions
from ludosim.runs.play import open_executor
from ludosim.runs.reproduce.comparison import Reproduction, reproduce_run


@public_function(ReproduceOptions)
def reproduce(options: ReproduceOptions) -> Reproduction:
    """Play a run again, and return a `Reproduction` that says whether it is identical, or what differs.

    `folder` may also be the `Run`. Nothing in the folder is changed. This runs the plug-ins that the folder
    names, so use it on folders that you trust.

        ludosim.reproduce("runs/quickstart", sample=10).identical
    """
    with located("folder"):
        path = options.folder.folder if isinstance(options.folder, Run) else as_path(options.folder)
    with (
        open_executor(options.jobs, options.device, options.scheduler) as executor,
        progress_bar() as on_progress,
    ):
        return reproduce_run(path, options.sample, options.kept_files, executor, on_progress)
