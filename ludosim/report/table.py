"""`ludosim.table`: a result's table, ready for a paper."""

from typing import Any

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import one_of
from ludosim.report.markup import as_latex, as_markdown
from ludosim.report.parts import Table, in_full
from ludosim.report.result import Result

_FORMATS = {"latex": as_latex, "markdown": as_markdown}


def table(result: Any, format: str = "markdown", name: str | None = None) -> str:
    """A result's main table as text in the `format` "markdown" or "latex", with every rate's interval.

    `result` is a `Run`, or what `match`, `tournament`, `compare` or another command's function returned.
    `name` picks another table of a run, a match or a tournament, such as "stats". LaTeX is a `tabular` that
    needs the package booktabs.

        ludosim.table(ludosim.match(["heuristic", "random"], games=10_000, seed=1), "latex")
    """
    with located("format"):
        draw = _FORMATS[one_of("value", format, _FORMATS)]
    parts = in_full(result._parts()) if isinstance(result, Result) else []
    tables = [part._replace(title="") for part in parts if isinstance(part, Table)]
    if name is not None:
        if not (named := {each.name: each for each in tables if each.name}):
            raise InputError("name: only a run, a match or a tournament has several tables; leave it out")
        return draw([named[one_of("table", str(name).removesuffix(".csv"), named)]])
    if not tables:
        raise InputError(f"a {type(result).__name__} has no table; give a run, or the result of a match")
    return draw(tables[:1])
