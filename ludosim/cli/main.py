"""The `ludosim` program."""

import atexit
import gc
import pkgutil
import sys
from contextlib import ExitStack
from importlib import import_module
from typing import Annotated

import typer

from ludosim.cli import commands
from ludosim.cli.output import printing_notices
from ludosim.cli.process import EXIT_AGENT_FAILED, reserved_exit_status, reserved_stdout
from ludosim.cli.stopping import exiting_when_stopped, treat_stop_signals_as_ctrl_c
from ludosim.plumbing.errors import AgentError, InputError
from ludosim.plumbing.version import VERSION

EXIT_BAD_INPUT = 2
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # with Python's 700, collecting takes a seventh of the time to start


app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
for _command in pkgutil.iter_modules(commands.__path__):
    _function = getattr(import_module(f"{commands.__name__}.{_command.name}"), _command.name)
    app.command()(exiting_when_stopped()(_function))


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
    """With no `arguments` it reads the command line, and takes the process for its own."""
    atexit.register(gc.freeze)  # collecting numba's objects would hold up the exit for half a second
    with ExitStack() as stack:
        if arguments is None:
            stack.enter_context(reserved_exit_status())
            stack.enter_context(reserved_stdout())
            treat_stop_signals_as_ctrl_c()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        try:
            with printing_notices():
                app(arguments, prog_name="ludosim")
        except (InputError, AgentError) as error:
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(EXIT_BAD_INPUT if isinstance(error, InputError) else EXIT_AGENT_FAILED)
