"""Parts as text, for the terminal and `repr`."""

import shutil
from collections.abc import Iterable, Iterator
from typing import TextIO

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ludosim.report.parts import Cells, Findings, Heading, Paragraph, Part, SummaryPart, Table, summary_of

MOST_ROWS_IN_A_SUMMARY = 60
_SIZE_WITHOUT_A_TERMINAL = (120, 24)
_GAP = 2  # between two columns
_ROOM_FOR_A_NAME = 12  # a longer one is wrapped before a figure is moved to a further table


def write_parts(parts: Iterable[Part], file: TextIO) -> None:
    width = shutil.get_terminal_size(_SIZE_WITHOUT_A_TERMINAL).columns
    console = Console(file=file, width=width, markup=False, highlight=False, emoji=False, force_jupyter=False)
    above: SummaryPart | None = None
    for part in summary_of(parts):
        begins_block = isinstance(part, Heading | Findings | Table)
        if above and part and (begins_block or isinstance(above, Findings | Table)):
            console.print()
        _write(part, console)
        above = part


def _write(part: SummaryPart, console: Console) -> None:
    match part:
        case str():
            console.print(part, soft_wrap=True)
        case Heading(words):
            console.print(Text(words, "bold"), soft_wrap=True)
        case Paragraph(words):
            console.print(words)
        case Findings(heading, sentences):
            _write(Heading(heading or "Findings"), console)
            for sentence in sentences:
                console.print(Padding.indent(sentence, 2))
        case Table():
            cells = part.cells(MOST_ROWS_IN_A_SUMMARY)
            if part.title:
                _write(Heading(part.title), console)
            for number, figures in enumerate(_figures_that_fit(cells, console.width)):
                if number:
                    console.print()
                console.print(_rich_table(cells, [*range(cells.name_columns), *figures]))
            if cells.note:
                console.print(cells.note)


def _figures_that_fit(cells: Cells, width: int) -> Iterator[list[int]]:
    """The numbers of the columns of figures, in batches that each fit beside the names."""
    widths = [max(map(cell_len, column)) for column in zip(cells.headings, *cells.rows, strict=True)]
    room = width + _GAP - sum(min(each, _ROOM_FOR_A_NAME) + _GAP for each in widths[: cells.name_columns])
    batch: list[int] = []
    for column in range(cells.name_columns, len(widths)):
        if batch and sum(widths[each] + _GAP for each in (*batch, column)) > room:
            yield batch
            batch = []
        batch.append(column)
    yield batch


def _rich_table(cells: Cells, columns: list[int]) -> rich.table.Table:
    table = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, padding=(0, _GAP - 1, 0, 0), pad_edge=False
    )
    for column in columns:
        is_figure = column >= cells.name_columns
        heading = Text(cells.headings[column])
        table.add_column(
            heading, justify="right" if is_figure else "left", no_wrap=is_figure, overflow="fold"
        )
    for row in cells.rows:
        table.add_row(*(Text(row[column]) for column in columns))
    return table
