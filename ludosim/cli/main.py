"""The `ludosim` program."""

import atexit
import gc
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from ludosim.cli import commands
from ludosim.cli.output import printing_notices
from ludosim.errors import AgentError, InputError
from ludosim.interrupts import unwrapping_interrupts
from ludosim.version import VERSION

EXIT_AGENT_FAILED, EXIT_BAD_INPUT, EXIT_INTERRUPTED = 1, 2, 130


@contextmanager
def _exiting_on_ctrl_c() -> Iterator[None]:
    """It goes around each command, since Typer would drop the interrupt's note."""
    try:
        with unwrapping_interrupts():
            yield
    except KeyboardInterrupt as interrupt:
        for note in getattr(interrupt, "__notes__", ()):
            print(f"Stopped. {note}", file=sys.stderr)
        raise typer.Exit(EXIT_INTERRUPTED) from None


app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
for _command in pkgutil.iter_modules(commands.__path__):
    _function = getattr(import_module(f"{commands.__name__}.{_command.name}"), _command.name)
    app.command()(_exiting_on_ctrl_c()(_function))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"ludosim {VERSION}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Ludo strategy research: compare agents across rule variants."""


def main(arguments: list[str] | None = None) -> None:
    atexit.register(gc.freeze)  # collecting numba's objects would hold up the exit for half a second
    if isinstance(sys.stdout, TextIOWrapper):  # a pipe's usual encoding may lack ± and the users' names
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with printing_notices():
            app(arguments, prog_name="ludosim")
    except (InputError, AgentError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(EXIT_BAD_INPUT if isinstance(error, InputError) else EXIT_AGENT_FAILED)
