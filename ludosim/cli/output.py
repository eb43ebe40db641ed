"""What the commands print. Results go to standard output, and all else to standard error."""

import logging
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from ludosim.plumbing.notices import ResultWarning, log
from ludosim.report.formats import as_json
from ludosim.report.parts import Paragraph, Part
from ludosim.report.result import Result
from ludosim.report.terminal import write_parts

if TYPE_CHECKING:
    from ludosim.runs.load import Run

_MOST_WARNINGS = 20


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


def print_run(run: "Run", json: bool) -> None:
    from ludosim.runs.kinds import KINDS

    folder, games, seconds, gpu_games = run._new_play
    if json:
        rows = {name: table.to_dict("records") for name, table in run.tables.items()}
        work = {"folder": str(folder), "new_games": games, "gpu_games": gpu_games, "seconds": seconds}
        print_json(rows | run.manifest | work | {"warnings": run.warnings})
    else:
        kind = KINDS[run._manifest.kind]
        print_parts([*kind.parts(run.tables), Paragraph(kind.method)])
        places = "".join(f", {count:,} on the {name}" for name, count in gpu_games.items())
        print(f"Seed {run._manifest.seed}. Played {games:,} games in {seconds:.1f} s{places}.")
        print(f"Written to {folder}; open {folder / 'report.html'}")
    print_warnings(run.warnings)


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
