"""A DataFrame as a table of text for a page."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from ludosim.report.parts import Table
from ludosim.report.wording import Row, count_or_parts

MOST_ROWS = 400

Cell = Callable[[Row], str]


class FilledTable(NamedTuple):
    title: str
    file: str
    name_columns: int  # they come before those of figures
    headings: list[str]
    rows: list[list[str]]
    total: int  # rows in the file
    sortable: bool


class PageTable(NamedTuple):
    """How to show one table. Each mapping is by heading."""

    name: str  # of the table, and of its CSV file
    title: str
    groups: Mapping[str, str]  # columns that are shown only if they hold several values
    names: Mapping[str, str | Cell]  # columns, or words made from a row, that are always shown
    figures: Mapping[str, Cell]
    optional: Mapping[str, tuple[str, Cell]] = {}  # more figures, each shown if the table has that column
    sortable: bool = False

    def filled(self, tables: Mapping[str, pd.DataFrame], most_rows: int = MOST_ROWS) -> FilledTable:
        table = tables[self.name]
        varied = {heading: column for heading, column in self.groups.items() if table[column].nunique() > 1}
        columns = {**varied, **self.names}
        present = {heading: cell for heading, (column, cell) in self.optional.items() if column in table}
        figures = {**self.figures, **present}
        rows, above = [], [""] * len(columns)
        for row in table.head(most_rows).to_dict("records"):
            names = [each(row) if callable(each) else str(row[each]) for each in columns.values()]
            # A name that only repeats the row above is left out, which shows the groups.
            cells = ["" if names[:end] == above[:end] else name for end, name in enumerate(names, 1)]
            rows.append(cells + [cell(row) for cell in figures.values()])
            above = above if self.sortable else names
        headings = [*columns, *figures]
        return FilledTable(
            self.title, f"{self.name}.csv", len(columns), headings, rows, len(table), self.sortable
        )


def count_of(column: str) -> Cell:
    return lambda row: count_or_parts(row[column])


def text_table(names: Sequence[str], figures: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
    headings: list[str] = []
    for heading in (*names, *figures):
        headings.append(f" {heading}" if heading in headings else heading)
    keyed = [dict(zip(headings, row, strict=True)) for row in rows]
    columns = [(each, each) for each in headings]
    return Table(keyed, dict(columns[: len(names)]), dict(columns[len(names) :]))
