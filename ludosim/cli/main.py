"""The `ludosim` program."""

import atexit
import gc
import sys
from contextlib import ExitStack

from ludosim.cli.process import explaining_stdout, treat_stop_signals_as_ctrl_c
from ludosim.plumbing.errors import AgentError, InputError

EXIT_AGENT_FAILED, EXIT_BAD_INPUT = 1, 2
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # with Python's 700, collecting takes a seventh of the time to start


def main(arguments: list[str] | None = None) -> None:
    """With no `arguments` it reads the command line, and takes the process for its own."""
    if arguments is None and any(".py" in word for word in sys.argv[1:]):
        from ludosim.agents.plugins.worker_pool import start_a_worker

        start_a_worker()  # first, so that the worker's imports overlap with this process's
    from ludosim.cli.output import printing_notices
    from ludosim.cli.program import program

    atexit.register(gc.freeze)  # collecting numba's objects would hold up the exit for half a second
    with ExitStack() as stack:
        if arguments is None:
            stack.enter_context(explaining_stdout())
            treat_stop_signals_as_ctrl_c()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        try:
            with printing_notices():
                program()(arguments, prog_name="ludosim")
        except (InputError, AgentError) as error:
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(EXIT_BAD_INPUT if isinstance(error, InputError) else EXIT_AGENT_FAILED)
