"""Parts as text, for the terminal and `repr`."""

import shutil
from collections.abc import Iterable
from textwrap import TextWrapper, fill
from typing import TextIO

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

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

MOST_ROWS_IN_A_SUMMARY = 100
_SIZE_WITHOUT_A_TERMINAL = (120, 24)
_GAP = 2  # between two columns
_UNWRAPPED_NAME, _MOST_ROOM_FOR_A_NAME = 12, 30  # a longer name is wrapped, and gets half its width


def write_parts(parts: Iterable[Part], file: TextIO) -> None:
    width = shutil.get_terminal_size(_SIZE_WITHOUT_A_TERMINAL).columns
    console = Console(
        file=file,
        width=width,
        markup=False,
        highlight=False,
        emoji=False,
        force_jupyter=False,
        force_terminal=file.isatty(),  # Jupyter sets FORCE_COLOR, which would put escape codes in a `repr`.
    )
    above: SummaryPart | None = None
    for part in summary_of(parts):
        begins_block = isinstance(part, Heading | Findings | Table)
        if above and part and (begins_block or isinstance(above, Findings | Table | Picture)):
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
            hanging = TextWrapper(console.width, "  ", "    ", break_on_hyphens=False)
            for sentence in sentences:
                _write(hanging.fill(sentence), console)
        case Picture(caption, _, text):
            _write(Paragraph(caption), console)
            _write(text, console)
        case Table():
            if part.title:
                _write(Heading(part.title), console)
            _write_cells(part.cells(MOST_ROWS_IN_A_SUMMARY), console)


def _write_cells(cells: Cells, console: Console) -> None:
    """Headings are wrapped if that helps the figures to fit. Columns that still do not fit go on below."""
    widths = _widths(cells.rows or [cells.headings])
    headings = [fill(*each, break_long_words=False) for each in zip(cells.headings, widths, strict=True)]
    wrapped = cells._replace(headings=headings)
    if len(_batches_of_figures(wrapped, console.width)) < len(_batches_of_figures(cells, console.width)):
        cells = wrapped
    for number, figures in enumerate(_batches_of_figures(cells, console.width)):
        if number:
            console.print()
        console.print(_rich_table(cells, [*range(cells.name_columns), *figures]))
    if cells.note:
        console.print(cells.note)


def _widths(rows: list[list[str]]) -> list[int]:
    return [max(1, *map(cell_len, "\n".join(column).split("\n"))) for column in zip(*rows, strict=True)]


def _batches_of_figures(cells: Cells, width: int) -> list[list[int]]:
    """Split the numbers of the columns of figures into batches, each of which fits beside the names."""
    widths = _widths([cells.headings, *cells.rows])
    room = width + _GAP - sum(_room_for_a_name(each) + _GAP for each in widths[: cells.name_columns])
    batches: list[list[int]] = [[]]
    for column in range(cells.name_columns, len(widths)):
        if batches[-1] and sum(widths[each] + _GAP for each in (*batches[-1], column)) > room:
            batches.append([])
        batches[-1].append(column)
    return batches


def _room_for_a_name(width: int) -> int:
    return min(width, max(_UNWRAPPED_NAME, width // 2), _MOST_ROOM_FOR_A_NAME)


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
