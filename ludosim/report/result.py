"""The base of every result, and `ludosim.table`. A result that is a dataclass needs repr=False."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from io import StringIO
from typing import TYPE_CHECKING, Any

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import one_of
from ludosim.report.html import as_html
from ludosim.report.markup import as_latex, as_markdown, as_tabular
from ludosim.report.parts import Part, Table, in_full
from ludosim.report.terminal import write_parts


class Result(ABC):
    """What a command's function returns. `print` and Jupyter show the summary that the command prints.

    `warnings` says what a reader of the figures must know.
    """

    if TYPE_CHECKING:  # at run time, a dataclass would take this for the default of its field

        @property
        def warnings(self) -> tuple[str, ...]:
            """A subclass has this as a field or a property, or sets `warnings = ()`."""

    @abstractmethod
    def _parts(self) -> Iterable[Part]:
        """Describe the result, with the main table before any other, and without the warnings."""

    @abstractmethod
    def _json(self) -> Mapping[str, Any]:
        """Return what the command prints in place of the parts, if it is asked for JSON."""

    @property
    def _exit_status(self) -> int:
        return 0

    def _with_warnings(self) -> list[Part]:
        return [*self._parts(), *(f"Warning: {words}" for words in self.warnings)]

    def to_markdown(self) -> str:
        """The summary and the warnings, as Markdown."""
        return as_markdown(self._with_warnings())

    def to_latex(self) -> str:
        """The summary and the warnings, as LaTeX for a document that uses the package booktabs.

        It compiles whatever the names. pdflatex prints a letter that the document cannot set as its code.
        """
        return as_latex(self._with_warnings())

    def to_html(self) -> str:
        """The summary and the warnings, as a fragment of HTML."""
        return as_html(self._with_warnings())

    def _repr_html_(self) -> str:
        return self.to_html()

    def __repr__(self) -> str:
        text = StringIO()
        write_parts(self._with_warnings(), text)
        return "\n".join(map(str.rstrip, text.getvalue().splitlines()))


def table(result: Any, format: str = "markdown", name: str | None = None) -> str:
    """A result's main table as text in the `format` "markdown" or "latex", with every rate's interval.

    `result` is a `Run`, or what `match`, `tournament`, `compare` or another command's function returned.
    `name` picks another table of a run, a match or a tournament, such as "stats". LaTeX is a `tabular` that
    needs the package booktabs.

        ludosim.table(ludosim.match(["heuristic", "random"], games=10_000, seed=1), "latex")
    """
    with located("format"):
        format = one_of("value", format, ("latex", "markdown"))
    parts = in_full(result._parts()) if isinstance(result, Result) else []
    tables = [part._replace(title="") for part in parts if isinstance(part, Table)]
    if name is not None:
        if not (named := {each.name: each for each in tables if each.name}):
            raise InputError("name: only a run, a match or a tournament has several tables; leave it out")
        tables = [named[one_of("table", str(name).removesuffix(".csv"), named)]]
    if not tables:
        raise InputError(f"a {type(result).__name__} has no table; give a run, or the result of a match")
    return as_tabular(tables[0].cells()) + "\n" if format == "latex" else as_markdown(tables[:1])
