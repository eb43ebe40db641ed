"""`ludosim report`."""

from dataclasses import dataclass
from typing import Annotated

import ludosim
from ludosim.cli.output import print_warnings
from ludosim.plumbing.options import Option, Options, Purpose
from ludosim.runs.options import FOLDER


@dataclass
class ReportFlags(Options):
    """Write a run folder's report.html again, or print one of its tables for a paper.

    It plays no games.
    """

    purpose = Purpose.EXPERIMENTS

    folder: Annotated[str, FOLDER]
    format: Annotated[
        str | None, Option("Print a table in this format, and write nothing.", "latex|markdown")
    ] = None
    table: Annotated[
        str | None, Option("The table to print, such as stats, if not the main one.", "NAME")
    ] = None


def report(flags: ReportFlags) -> None:
    from ludosim.plumbing.storage import explaining_write_errors
    from ludosim.runs.load import REPORT
    from ludosim.runs.report_page import write_report

    run = ludosim.load(flags.folder)
    if flags.format or flags.table:
        print(ludosim.table(run, flags.format or "markdown", flags.table), end="")
        print_warnings(run.warnings)
        return
    with explaining_write_errors(run.folder / REPORT):
        page = write_report(run)
    print(f"Written to {page}")
