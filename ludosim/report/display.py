"""Output as a list of parts, which the terminal, `repr` and Jupyter each show in their own way.

Whatever a user named stays plain text.
"""

import html
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from io import StringIO
from typing import NamedTuple, TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_WIDTH_WHEN_PIPED = 120


class Heading(NamedTuple):
    words: str


class Paragraph(NamedTuple):
    """Prose, which is wrapped to the terminal's width. A plain string is a line that is never wrapped."""

    words: str


class TextTable(NamedTuple):
    words: Sequence[str]  # headings of the first columns, which wrap when space is short
    figures: Sequence[str]  # and of the others, which are never cut
    rows: Sequence[Sequence[object]]


Part = str | Heading | Paragraph | TextTable


class Displayed(ABC):
    """A result that shows in Python and in Jupyter as its command shows it."""

    @abstractmethod
    def _parts(self) -> Iterable[Part]: ...

    def _with_warnings(self) -> list[Part]:
        return [*self._parts(), *(f"Warning: {words}" for words in getattr(self, "warnings", ()))]

    def __repr__(self) -> str:
        text = StringIO()
        write_parts(self._with_warnings(), text)
        return text.getvalue().rstrip()

    def _repr_html_(self) -> str:
        return parts_as_html(self._with_warnings())


def parts_as_html(parts: Iterable[Part]) -> str:
    """The two classes keep MathJax, old and new, from reading a name such as $x$ as a formula."""
    return '<div class="tex2jax_ignore mathjax_ignore">' + "\n".join(map(_as_html, parts)) + "</div>"


def write_parts(parts: Iterable[Part], file: TextIO) -> None:
    console = Console(file=file, markup=False, highlight=False, emoji=False, force_jupyter=False)
    if not console.is_terminal:
        console.width = _WIDTH_WHEN_PIPED
    for part in parts:
        if isinstance(part, TextTable):
            console.print(_as_rich_table(part))
        elif isinstance(part, Heading):
            console.print(Text(part.words, "bold"), soft_wrap=True)
        elif isinstance(part, Paragraph):
            console.print(part.words)
        else:
            console.print(part, soft_wrap=True)


def _as_rich_table(table: TextTable) -> Table:
    built = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in table.words:
        built.add_column(Text(heading), overflow="fold")
    for heading in table.figures:
        built.add_column(Text(heading), justify="right", no_wrap=True, overflow="fold")
    for row in table.rows:
        built.add_row(*(Text(str(cell)) for cell in row))
    return built


def _as_html(part: Part) -> str:
    if isinstance(part, TextTable):
        head = _html_row("th", [*part.words, *part.figures])
        body = "".join(_html_row("td", row) for row in part.rows)
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    words = html.escape(part if isinstance(part, str) else part.words)
    return f"<p><b>{words}</b></p>" if isinstance(part, Heading) else f"<p>{words}</p>"


def _html_row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"
