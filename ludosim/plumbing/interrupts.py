"""Ctrl-C, and the other signals that ask a process to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

# Slurm and `docker stop` send SIGTERM. A terminal that closes sends SIGHUP, which Windows lacks.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def unwrapping_interrupts() -> Iterator[None]:
    """Raise Ctrl-C as itself. numba wraps it in a SystemError if it arrives as a kernel returns."""
    try:
        yield
    except SystemError as error:
        cause = error.__cause__
        while cause and not isinstance(cause, KeyboardInterrupt):
            cause = cause.__cause__
        if cause:
            raise cause from None
        raise


@contextmanager
def noting_on_interrupt(note: str) -> Iterator[None]:
    """Attach a note on how to resume to an interrupt. The command line prints the note."""
    try:
        with unwrapping_interrupts():
            yield
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(note)
        raise
