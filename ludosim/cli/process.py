"""Keeps the process's standard output and exit status the command's own, whatever a plug-in does in it."""

import ctypes
import io
import os
import platform
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from ludosim.plumbing.storage import explaining_write_errors

EXIT_AGENT_FAILED = 1
_STDOUT, _STDERR = 1, 2


class _Results(io.TextIOWrapper):
    """Standard output for the main thread, where the command runs. Others are a plug-in's."""

    def write(self, text: str) -> int:
        if threading.current_thread() is not threading.main_thread():
            return sys.stderr.write(text)
        try:
            super().write(text)
            self.flush()
        except BrokenPipeError:  # as after `| head`, which Typer ends quietly
            raise
        except OSError as error:
            with explaining_write_errors("standard output"):
                raise error
        return len(text)


@contextmanager
def reserved_stdout() -> Iterator[None]:
    """What C code prints goes to standard error, and so does all that is printed as the process exits."""
    if sys.stdout is None or sys.stderr is None:
        yield
        return
    stream = open(os.dup(_STDOUT), "wb")  # noqa: SIM115 (its wrapper closes it)
    os.dup2(_STDERR, _STDOUT)
    # A pipe's usual encoding may lack ± and the users' names.
    sys.stdout = results = _Results(stream, encoding="utf-8", errors="replace")
    try:
        yield
    finally:
        sys.stdout = sys.stderr
        with suppress(OSError):  # what could not be written has been reported
            results.close()


@contextmanager
def reserved_exit_status() -> Iterator[None]:
    """A plug-in that ends the process cannot make the command pass, or change its verdict afterwards."""
    process, real_exit = os.getpid(), os._exit
    own_status: int | None = None

    def exit_at_once(status: int) -> NoReturn:
        if os.getpid() != process:  # a forked child, which is meant to end so
            real_exit(status)
        if own_status is None:
            os.write(_STDERR, b"Error: a plug-in ended the process before the command had finished\n")
        real_exit(EXIT_AGENT_FAILED if own_status is None else own_status)

    def on_exit_from_c(_: object) -> None:
        if own_status is None and os.getpid() == process:
            exit_at_once(EXIT_AGENT_FAILED)

    os._exit = exit_at_once
    with _hooked_into_c_exit(ctypes.CFUNCTYPE(None, ctypes.c_void_p)(on_exit_from_c)):
        try:
            yield
        except SystemExit as stop:
            own_status = stop.code if isinstance(stop.code, int) else 0
            raise
        except BaseException:
            own_status = EXIT_AGENT_FAILED
            raise


@contextmanager
def _hooked_into_c_exit(callback: object) -> Iterator[None]:
    """It is called by C's `exit`, or else as the block ends. Only glibc is known to let it be removed."""
    if sys.platform != "linux" or platform.libc_ver()[0] != "glibc":
        yield
        return
    libc, key = ctypes.CDLL(None), ctypes.c_void_p(id(callback))
    libc["__cxa_atexit"](callback, None, key)
    try:
        yield
    finally:
        libc["__cxa_finalize"](key)
