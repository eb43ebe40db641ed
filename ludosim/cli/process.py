"""What a command does to its process: standard output in UTF-8, and a tidy end on Ctrl-C or a signal."""

import io
import math
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress

from ludosim.plumbing.interrupts import STOP_SIGNALS, unwrapping_interrupts
from ludosim.plumbing.storage import explaining_write_errors

_EXIT_BY_SIGNAL = 128  # shells add the signal's number to this
_REPEAT_SECONDS = 2  # signals often come twice, and the second would cut the tidying short


class _Results(io.TextIOWrapper):
    def write(self, text: str) -> int:
        try:
            super().write(text)
            self.flush()
        except BrokenPipeError:  # as after `| head`, which click ends quietly
            raise
        except OSError as error:
            with explaining_write_errors("standard output"):
                raise error
        return len(text)


@contextmanager
def explaining_stdout() -> Iterator[None]:
    if sys.stdout is None:
        yield
        return
    stream = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115 (its wrapper closes it)
    # A pipe's usual encoding may lack ± and the users' names.
    with redirect_stdout(_Results(stream, encoding="utf-8", errors="replace")) as results:
        try:
            yield
        finally:
            with suppress(OSError):  # what could not be written has been reported
                results.close()


class _Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.signal = number


def treat_stop_signals_as_ctrl_c() -> None:
    """Python handles Ctrl-C itself, and a signal that is ignored, as under nohup, stays so."""
    last_stop = -math.inf

    def stop(number: int, frame: object) -> None:
        nonlocal last_stop
        if time.monotonic() - last_stop > _REPEAT_SECONDS:
            last_stop = time.monotonic()
            raise _Stopped(number)

    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, stop)


@contextmanager
def exiting_when_stopped() -> Iterator[None]:
    """This goes around each command, since click would drop the interrupt's note."""
    try:
        with unwrapping_interrupts():
            yield
    except KeyboardInterrupt as interrupt:
        with suppress(OSError):  # the terminal may be gone
            for note in getattr(interrupt, "__notes__", ()):
                print(f"Stopped. {note}", file=sys.stderr)
        number = interrupt.signal if isinstance(interrupt, _Stopped) else signal.SIGINT
        sys.exit(_EXIT_BY_SIGNAL + number)
