"""Ending a command tidily on Ctrl-C, SIGTERM or SIGHUP."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import typer

from ludosim.interrupts import STOP_SIGNALS, unwrapping_interrupts

_EXIT_BY_SIGNAL = 128  # shells add the signal's number to this


class _Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.signal = number


def treat_stop_signals_as_ctrl_c() -> None:
    """Python handles Ctrl-C itself, and a signal that is ignored, as under nohup, stays so."""
    unhandled = [number for number in STOP_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]

    def stop(number: int, frame: object) -> None:
        for each in unhandled:  # they often come twice, and the second would cut the tidying short
            signal.signal(each, lambda *_: None)
        raise _Stopped(number)

    for number in unhandled:
        signal.signal(number, stop)


@contextmanager
def exiting_when_stopped() -> Iterator[None]:
    """It goes around each command, since Typer would drop the interrupt's note."""
    try:
        with unwrapping_interrupts():
            yield
    except KeyboardInterrupt as interrupt:
        with suppress(OSError):  # the terminal may be gone
            for note in getattr(interrupt, "__notes__", ()):
                print(f"Stopped. {note}", file=sys.stderr)
        number = interrupt.signal if isinstance(interrupt, _Stopped) else signal.SIGINT
        raise typer.Exit(_EXIT_BY_SIGNAL + number) from None
