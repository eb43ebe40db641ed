"""The terminal and its tables. Whatever a user named is shown as plain text."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_WIDTH_WHEN_PIPED = 120


def console(stderr: bool = False) -> Console:
    out = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not out.is_terminal:
        out.width = _WIDTH_WHEN_PIPED
    return out


def table(words: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Columns of words, which wrap when space is short, and then of figures, which are never cut."""
    built = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in words:
        built.add_column(heading, overflow="fold")
    for heading in figures:
        built.add_column(heading, justify="right", no_wrap=True, overflow="fold")
    for row in rows:
        built.add_row(*(Text(str(cell)) for cell in row))
    return built


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        console(stderr=True).print(Text.assemble(("Warning: ", "bold yellow"), warning), soft_wrap=True)
