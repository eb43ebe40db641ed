"""`ludosim report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ludosim.writing import explaining_write_errors


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `ludosim run` wrote.")],
) -> None:
    """Write a run folder's report.html again, without playing."""
    from ludosim.runs.load import load
    from ludosim.runs.report_page import REPORT, write_report

    run = load(folder)
    with explaining_write_errors(folder / REPORT):
        page = write_report(run.folder, run.manifest, run.tables)
    print(f"Written to {page}")
