"""The parts in which a result describes itself. terminal.py, html.py and markup.py draw them.

Every part holds plain text, which each drawer escapes, so whatever a user named stays text.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ludosim.report.wording import UNPRINTABLE, Row

if TYPE_CHECKING:  # a match on the command line is over sooner than pandas is imported
    import pandas as pd

Rows: TypeAlias = "Sequence[Any] | pd.DataFrame"
Column = str | Callable[[Any], object]  # a key of the rows, or a function of a row


class WhereSaved(str):
    """A line that says where files were written. Markdown and LaTeX go into documents, and leave it out."""


class Heading(NamedTuple):
    words: str


class Paragraph(NamedTuple):
    """Prose, which is wrapped to the terminal's width. A plain string is a line that is never wrapped."""

    words: str


class Findings(NamedTuple):
    heading: str
    sentences: Sequence[str]


class Lead(Findings):
    """Findings that are to be read first, so the page has them above all else."""


class Cells(NamedTuple):
    """A table as text, for a drawer."""

    headings: list[str]
    rows: list[list[str]]
    name_columns: int  # so many columns of names come before the columns of figures
    note: str  # says what was left out, if anything was
    groups: list[list[str]]  # the leading cells of each row, with no repeat left blank


class Table(NamedTuple):
    """Each mapping gives columns by their headings. A column whose cells are all empty is left out."""

    rows: Rows
    names: Mapping[str, Column]  # aligned left, and wrapped when space is short
    figures: Mapping[str, Column] = {}  # aligned right
    groups: Mapping[str, str] = {}  # leading columns, shown only if they vary, with repeats left blank
    name: str = ""  # names the table's CSV file, and picks the table in `ludosim.table`
    title: str = ""
    sortable: bool = False  # whether a reader of the page may sort the rows

    def cells(self, most_rows: int | None = None) -> Cells:
        """Only a table with a name is cut to `most_rows`, since its CSV file has the other rows."""
        rows = self.rows if isinstance(self.rows, Sequence) else self.rows.to_dict("records")
        shown = rows[:most_rows] if self.name else rows
        varied = {heading: key for heading, key in self.groups.items() if _varies(rows, key)}
        all_groups = [[UNPRINTABLE.sub(" ", str(row[key])) for key in varied.values()] for row in shown]
        groups = all_groups if self.sortable else list(_without_repeats(all_groups))
        names, figures = _filled(self.names, shown), _filled(self.figures, shown)
        lines = zip(groups, *names.values(), *figures.values(), strict=True)
        note = f"The first {len(shown):,} of {len(rows):,} rows; the table {self.name} has them all."
        return Cells(
            [UNPRINTABLE.sub(" ", heading) for heading in (*varied, *names, *figures)],
            [[UNPRINTABLE.sub(" ", cell) for cell in (*group, *others)] for group, *others in lines],
            len(varied) + len(names),
            note if len(shown) < len(rows) else "",
            all_groups,
        )


class Chart(NamedTuple):
    """A plot on the page. Its function is given by name, so that only a page imports matplotlib."""

    title: str
    caption: str
    plot: str  # "module:function"
    arguments: Sequence[object]  # the function gets these, and for_browser=True


class Picture(NamedTuple):
    """A board. A page and Jupyter show the SVG with its key, and the other drawers the text."""

    caption: str
    svg: str  # markup that ludosim drew, and so the only part that is not escaped
    text: str
    key: str = ""


class Link(NamedTuple):
    """A link from the page to a file beside it."""

    file: str
    words: str


class Detail(NamedTuple):
    """A part that the summary leaves out, and that only the page and `ludosim.table` show."""

    part: Paragraph | Findings | Table | Picture


class Excerpt(NamedTuple):
    """A part that only the summary shows, in place of details that are too long for it."""

    part: Paragraph | Table


SummaryPart = str | Heading | Paragraph | Findings | Table | Picture
Part = SummaryPart | Chart | Link | Detail | Excerpt


def summary_of(parts: Iterable[Part]) -> list[SummaryPart]:
    kept = (part for part in parts if not isinstance(part, Chart | Link | Detail))
    return [part.part if isinstance(part, Excerpt) else part for part in kept]


def in_full(parts: Iterable[Part]) -> list[SummaryPart | Chart | Link]:
    kept = (part for part in parts if not isinstance(part, Excerpt))
    return [part.part if isinstance(part, Detail) else part for part in kept]


def optional(key: str, cell: Callable[[Row], object]) -> Column:
    """Make a column that is empty in the rows that lack `key`."""
    return lambda row: cell(row) if key in row else ""


def _varies(rows: Sequence[Row], key: str) -> bool:
    return len({str(row.get(key)) for row in rows}) > 1


def _without_repeats(groups: Sequence[list[str]]) -> Iterable[list[str]]:
    for above, own in zip([[], *groups], groups, strict=False):
        yield ["" if own[:end] == above[:end] else name for end, name in enumerate(own, 1)]


def _filled(columns: Mapping[str, Column], rows: Sequence[Any]) -> dict[str, list[str]]:
    filled = {heading: [_text(column, row) for row in rows] for heading, column in columns.items()}
    return {heading: cells for heading, cells in filled.items() if any(cells) or not rows}


def _text(column: Column, row: Any) -> str:
    value = column(row) if callable(column) else row[column]
    return f"{value:,}" if isinstance(value, int) else str(value)
