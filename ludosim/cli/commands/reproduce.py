"""`ludosim reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ludosim.cli.commands.run import Scheduler
from ludosim.cli.options import Jobs, Json, given
from ludosim.cli.output import print_json, print_parts

EXIT_DIFFERENT = 1


def reproduce(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `ludosim run` wrote.")],
    sample: Annotated[str | None, Option(metavar="N", help="Play only N chunks, picked at random.")] = None,
    kept_files: Annotated[
        bool, Option("--kept-files", help="Play the folder's own copies of plug-in and weights files.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Play a run again, and say that it is identical (exit 0), or what differs and why (exit 1).

    This runs the plug-ins that the folder names, so use it on folders that you trust.
    """
    from ludosim.runs.reproduce.api import reproduce

    result = reproduce(folder, kept_files=kept_files, **given(sample=sample, jobs=jobs, scheduler=scheduler))
    if json:
        print_json({"identical": result.identical, **vars(result)})
    else:
        print_parts(result._parts())
    if not result.identical:
        raise Exit(EXIT_DIFFERENT)
