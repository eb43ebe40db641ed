"""What the commands print. Results go to standard output, and all else to standard error."""

import inspect
import logging
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from ludosim.plumbing.notices import ResultWarning, log
from ludosim.report.formats import as_json
from ludosim.report.parts import Part
from ludosim.report.result import Result
from ludosim.report.terminal import write_parts

_MOST_WARNINGS = 20


def first_paragraph_of(documented: object) -> str:
    """The start of its docstring, on one line."""
    return " ".join(inspect.cleandoc(documented.__doc__ or "").partition("\n\n")[0].split())


def print_parts(parts: Iterable[Part]) -> None:
    write_parts(parts, sys.stdout)


def print_json(data: object) -> None:
    print(as_json(data))


def print_warnings(messages: Sequence[str]) -> None:
    shown, left = messages[:_MOST_WARNINGS], messages[_MOST_WARNINGS:]
    for message in [*shown, f"and {len(left):,} more like these"] if left else shown:
        Console(stderr=True).print(Text.assemble(("Warning: ", "bold yellow"), message), soft_wrap=True)


def print_result(result: Result, json: bool) -> None:
    if json:
        print_json(result._json())
    else:
        print_parts(result._parts())
    print_warnings(result.warnings)
    if result._exit_status:
        sys.exit(result._exit_status)


def write_file(path: Path, text: str, overwrite: bool) -> None:
    from ludosim.game.record import save_text

    save_text(path, text, overwrite)
    print(f"Written to {path}", file=sys.stderr)


class _NoticePrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            print_warnings([record.getMessage()])
        else:
            print(record.getMessage(), file=sys.stderr)


@contextmanager
def printing_notices() -> Iterator[None]:
    """A result's own warnings are held back, for the command to print below its tables."""
    printer, level = _NoticePrinter(), log.level
    log.addHandler(printer)
    log.setLevel(logging.INFO)
    log.propagate = False  # a bot may have set up logging of its own
    try:
        with warnings.catch_warnings(action="ignore", category=ResultWarning):
            yield
    finally:
        log.removeHandler(printer)
        log.setLevel(level)
        log.propagate = True
