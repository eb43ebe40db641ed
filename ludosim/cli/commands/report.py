"""`ludosim report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ludosim.cli.options import option
from ludosim.cli.output import print_warnings
from ludosim.plumbing.storage import explaining_write_errors


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `ludosim run` wrote.")],
    format: str | None = option("latex|markdown", "Print a table in this format, and write nothing."),
    table: str | None = option("NAME", "The table to print, such as stats; the main one by default."),
) -> None:
    """Write a run folder's report.html again, or print one of its tables for a paper. It plays no games."""
    from ludosim.report.table import table as table_text
    from ludosim.runs.load import REPORT, load
    from ludosim.runs.report_page import write_report

    run = load(folder)
    if format or table:
        print(table_text(run, format or "markdown", table), end="")
        print_warnings(run.warnings)
        return
    with explaining_write_errors(folder / REPORT):
        page = write_report(run)
    print(f"Written to {page}")
