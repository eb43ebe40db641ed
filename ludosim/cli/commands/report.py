"""`ludosim report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ludosim.errors import InputError


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `ludosim run` wrote.")],
) -> None:
    """Write a run folder's report.html again, without playing."""
    from ludosim.runs.load import load
    from ludosim.runs.report_page import write_report

    run = load(folder)
    try:
        print(f"Written to {write_report(run.folder, run.manifest, run.tables)}")
    except OSError as error:
        raise InputError(
            f"cannot write the report in {folder} ({error.strerror}); copy the folder to where you can write"
        ) from None
