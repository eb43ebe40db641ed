"""`ludosim.table`: a result's table, ready for a paper."""

from typing import Any

from ludosim.arena.result import MatchResult
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import one_of
from ludosim.report.markup import as_latex, as_markdown
from ludosim.report.page_tables import text_table
from ludosim.report.parts import Table
from ludosim.report.result import Result
from ludosim.runs.common_tables import tidy_tables
from ludosim.runs.kinds import KINDS
from ludosim.runs.load import Run
from ludosim.runs.plan import Key, Tables
from ludosim.runs.sweep.columns import swept_columns, without_in_labels
from ludosim.studies.compare.api import ComparisonResult
from ludosim.studies.compare.output import comparison_table
from ludosim.studies.tournament.api import Tournament

_FORMATS = {"latex": as_latex, "markdown": as_markdown}
_WITH_SWEPT_COLUMNS = ("match", "tournament")


def table(result: Any, format: str = "markdown", name: str | None = None) -> str:
    """A result's main table as text in the `format` "markdown" or "latex", with every rate's interval.

    `result` is a `Run`, or what `match`, `tournament`, `compare` or another command's function returned.
    `name` picks another table of a run, a match or a tournament, such as "stats". LaTeX is a `tabular` that
    needs the package booktabs.

        ludosim.table(ludosim.match(["heuristic", "random"], games=10_000, seed=1), "latex")
    """
    with located("format"):
        draw = _FORMATS[one_of("value", format, _FORMATS)]

    def write(table: Table) -> str:
        return draw([table._replace(title="")])

    if isinstance(result, Run):
        return write(_page_table(result._manifest.kind, result.tables, name))
    if isinstance(result, MatchResult):
        return write(_page_table("match", tidy_tables({Key("", ""): result}), name))
    if isinstance(result, Tournament):
        return write(
            _page_table("tournament", {"ratings": result.ratings, "win_matrix": result.win_matrix}, name)
        )
    if name is not None:
        raise InputError("name: only a run, a match or a tournament has several tables; leave it out")
    if isinstance(result, ComparisonResult):
        return write(comparison_table(result._data))
    for part in result._parts() if isinstance(result, Result) else ():
        if isinstance(part, Table):
            return write(part)
    raise InputError(f"a {type(result).__name__} has no table; give a run, or the result of a match")


def _page_table(kind: str, tables: Tables, name: str | None) -> Table:
    """As report.html shows it, but with all its rows, and a column for each swept value."""
    shown = [each for each in KINDS[one_of("kind", kind, KINDS)].page_tables if each.name in tables]
    names = list(dict.fromkeys(each.name for each in shown))
    chosen = names[0] if name is None else one_of("table", str(name).removesuffix(".csv"), names)
    layout, rows = next(each for each in shown if each.name == chosen), tables[chosen]
    if kind in _WITH_SWEPT_COLUMNS and (swept := swept_columns(rows)):
        layout = layout._replace(groups={**layout.groups, **{column: column for column in swept}})
        rows = without_in_labels(rows, swept)
    filled = layout.filled({chosen: rows}, len(rows))
    return text_table(
        filled.headings[: filled.name_columns], filled.headings[filled.name_columns :], filled.rows
    )
