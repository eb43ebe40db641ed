"""Parts as HTML, for Jupyter and report.html. The surrounding page gives the style."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import zip_longest

from ludosim.report.parts import (
    Cells,
    Findings,
    Heading,
    Paragraph,
    Part,
    Picture,
    SummaryPart,
    Table,
    summary_of,
)
from ludosim.report.terminal import MOST_ROWS_IN_A_SUMMARY

_ROOM_FOR_A_NAME, _GAP = 14, 2  # These are in letters.


def as_html(parts: Iterable[Part]) -> str:
    """The two classes keep MathJax, old and new, from reading a name such as $x$ as a formula."""
    body = "\n".join(part_as_html(part) for part in summary_of(parts) if part)
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{body}\n</div>'


def part_as_html(part: SummaryPart) -> str:
    match part:
        case str():
            return _element("pre" if "\n" in part else "p", part)
        case Heading(words):
            return _element("h3", words)
        case Paragraph(words):
            return _element("p", words)
        case Findings(heading, sentences):
            items = "\n".join(_element("li", sentence) for sentence in sentences)
            return f'{_element("h3", heading)}<ul class="findings">\n{items}\n</ul>'
        case Picture(caption, svg, _, key):
            return f'<figure class="board">{_element("figcaption", f"{caption} {key}")}{svg}</figure>'
        case Table():
            return _element("h4", part.title) + table_as_html(part, MOST_ROWS_IN_A_SUMMARY)


def table_as_html(table: Table, most_rows: int) -> str:
    cells = table.cells(most_rows)
    names = cells.name_columns
    # On a narrow screen, the page shows a name's heading before the name.
    attributes = [f' class="name" data-heading="{escape(heading)}"' for heading in cells.headings[:names]]
    attributes += [""] * len(cells.headings[names:])

    def line(tag: str, row: list[str], groups: Sequence[str] = ()) -> str:
        opening = '<tr class="group">' if tag == "td" and names and row[0] else "<tr>"
        elements = (
            f"<{tag}{own}{_as_on_paper(cell, group)}>{escape(cell)}</{tag}>"
            for own, cell, group in zip_longest(attributes, row, groups, fillvalue="")
        )
        return f"{opening}{''.join(elements)}</tr>\n"

    kind = ' class="sortable"' if table.sortable else ""
    opening = f'<table{kind} style="--letters: {_least_width(cells)}">'
    head = line("th", cells.headings)
    body = "".join(line("td", *each) for each in zip(cells.rows, cells.groups, strict=True))
    note = f'\n<p class="note">{escape(cells.note)}</p>' if cells.note else ""
    return f"{opening}\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>{note}"


def _as_on_paper(cell: str, group: str) -> str:
    """A sheet of paper may begin at any row, so there a name is repeated where the screen has a blank."""
    return f' data-repeats="{escape(group)}"' if group and not cell else ""


def _least_width(cells: Cells) -> int:
    """Count the letters across a table that is wrapped at every space, so that print can make it fit."""
    figures = list(zip(cells.headings, *cells.rows, strict=True))[cells.name_columns :]
    longest_words = [max(map(len, " ".join(column).split()), default=0) for column in figures]
    return sum(letters + _GAP for letters in [*[_ROOM_FOR_A_NAME] * cells.name_columns, *longest_words])


def _element(tag: str, words: str) -> str:
    return f"<{tag}>{escape(words)}</{tag}>" if words else ""
