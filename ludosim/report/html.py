"""Parts as HTML, for Jupyter and report.html. The surrounding page gives the style."""

from collections.abc import Iterable
from html import escape

from ludosim.report.parts import Findings, Heading, Paragraph, Part, SummaryPart, Table, summary_of
from ludosim.report.terminal import MOST_ROWS_IN_A_SUMMARY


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
        case Table():
            return _element("h4", part.title) + table_as_html(part, MOST_ROWS_IN_A_SUMMARY)


def table_as_html(table: Table, most_rows: int) -> str:
    cells = table.cells(most_rows)
    names = cells.name_columns
    # On a narrow screen, the page shows a name's heading before the name.
    attributes = [f' class="name" data-heading="{escape(heading)}"' for heading in cells.headings[:names]]
    attributes += [""] * len(cells.headings[names:])

    def line(tag: str, row: list[str]) -> str:
        opening = '<tr class="group">' if tag == "td" and names and row[0] else "<tr>"
        elements = (f"<{tag}{own}>{escape(cell)}</{tag}>" for own, cell in zip(attributes, row, strict=True))
        return f"{opening}{''.join(elements)}</tr>\n"

    opening = '<table class="sortable">' if table.sortable else "<table>"
    head, body = line("th", cells.headings), "".join(line("td", row) for row in cells.rows)
    note = f'\n<p class="note">{escape(cells.note)}</p>' if cells.note else ""
    return f"{opening}\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>{note}"


def _element(tag: str, words: str) -> str:
    return f"<{tag}>{escape(words)}</{tag}>" if words else ""
