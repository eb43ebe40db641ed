"""Calling a user's code, which may raise, print or never return."""

import os
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from ludosim.agents.plugins.working_folder import keeping_working_folder
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import real_number

HANG_VARIABLE, DEFAULT_HANG_SECONDS = "LUDOSIM_HANG_SECONDS", 30
_OWN_FOLDER = str(Path(__file__).parents[2]) + os.sep
_LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib"))


class Overdue(Exception):
    """A call did not return in time. The message is the line that it had reached, if there is one."""


def hang_seconds() -> float:
    with located(HANG_VARIABLE):
        return real_number(os.environ.get(HANG_VARIABLE) or DEFAULT_HANG_SECONDS, 0.01, 1_000_000)


def hang_words(seconds: float) -> str:
    return f"hung: it gave no answer in {seconds:g} s (the environment variable {HANG_VARIABLE} sets that)"


@contextmanager
def loading() -> Iterator[None]:
    """While a user's file runs or their class is called."""
    try:
        with prints_to_stderr(), keeping_working_folder():
            yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"loading it {raised(error)}") from error


def raised(error: BaseException) -> str:
    """Such as `raised KeyError: 3`, and below it the user's line that did."""
    words = "".join(traceback.format_exception_only(error)).strip()
    return f"raised {words}{users_line(traceback.extract_tb(error.__traceback__))}"


def users_line(stack: traceback.StackSummary) -> str:
    """The innermost line that is not ludosim's or a library's."""
    skipped = (_OWN_FOLDER, *_LIBRARY_FOLDERS, "<frozen")
    theirs = [frame for frame in stack if not frame.filename.startswith(skipped)]
    if not theirs:
        return ""
    frame = theirs[-1]
    return f'\n  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n    {frame.line}'


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Keep standard output for results. It belongs to the whole process, so only the main thread moves it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    sys.stdout.flush()
    usual = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(usual, 1)
        os.close(usual)
