"""`ludosim reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from ludosim.cli.options import Device, Jobs, Json, Scheduler, given, option
from ludosim.cli.output import print_result

EXIT_DIFFERENT = 1


def reproduce(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `ludosim run` wrote.")],
    sample: str | None = option("N", "Play only N chunks, picked at random."),
    kept_files: bool = option(
        "--kept-files", "Play the folder's own copies of plug-in and weights files.", False
    ),
    jobs: Jobs = None,
    device: Device = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Play a run again, and say that it is identical (exit 0), or what differs and why (exit 1).

    This runs the plug-ins that the folder names, so use it on folders that you trust.
    """
    from ludosim.runs.reproduce.api import reproduce

    options = given(sample=sample, jobs=jobs, device=device, scheduler=scheduler)
    result = reproduce(folder, kept_files=kept_files, **options)
    print_result(result, json)
    if not result.identical:
        raise Exit(EXIT_DIFFERENT)
