"""The base of every result. A subclass that is a dataclass needs repr=False."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from io import StringIO
from typing import TYPE_CHECKING, Any

from ludosim.report.html import as_html
from ludosim.report.markup import as_latex, as_markdown
from ludosim.report.parts import Part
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
        """The description, with the main table before any other. The warnings are no part of it."""

    @abstractmethod
    def _json(self) -> Mapping[str, Any]:
        """What the command prints in place of the parts, if it is asked for JSON."""

    @property
    def _exit_status(self) -> int:
        return 0

    def _with_warnings(self) -> list[Part]:
        return [*self._parts(), *(f"Warning: {words}" for words in self.warnings)]

    def to_markdown(self) -> str:
        """The summary and the warnings, as Markdown."""
        return as_markdown(self._with_warnings())

    def to_latex(self) -> str:
        """The summary and the warnings, as LaTeX for a document that uses the package booktabs."""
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
