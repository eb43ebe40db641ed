"""Words for what a user's code did wrong, and the limit after which it counts as hung."""

import os
import sysconfig
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from ludosim.agents.plugins.clock import Overdue, free_note
from ludosim.plumbing.errors import AgentError, InputError, located
from ludosim.plumbing.inputs import real_number

R = TypeVar("R")

HANG_VARIABLE, DEFAULT_HANG_SECONDS = "LUDOSIM_HANG_SECONDS", 30
_OWN_FOLDER = str(Path(__file__).parents[2]) + os.sep
_LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib"))
NOT_THE_USERS = (_OWN_FOLDER, *_LIBRARY_FOLDERS, "<frozen")  # how the paths of other code begin


def hang_seconds() -> float:
    with located(HANG_VARIABLE):
        return real_number(os.environ.get(HANG_VARIABLE) or DEFAULT_HANG_SECONDS, 0.01, 1_000_000)


@contextmanager
def loading() -> Iterator[None]:
    """Surrounds the running of a user's file, or the call of their class."""
    try:
        yield
    except (InputError, KeyboardInterrupt, Overdue):
        raise
    except BaseException as error:
        raise InputError(f"loading it {raised(error)}") from error


def raised(error: BaseException) -> str:
    """Such as `raised KeyError: 3`, and below it the user's line that did."""
    return f"raised {''.join(traceback.format_exception_only(error)).strip()}{_users_line(error)}"


def fault_words(error: BaseException, seconds: float) -> str:
    """What a plug-in did, to follow its name. It hangs after so many seconds."""
    if isinstance(error, Overdue):
        limit = f"{seconds:g} s (the environment variable {HANG_VARIABLE} sets that)"
        return f"hung: it gave no answer in {limit}{_users_line(error)}"
    return str(error) if isinstance(error, AgentError) else raised(error)


def death_words(death: str | None, seconds: float) -> str:
    """What a plug-in did whose worker is gone. Without `death`, the worker was killed for a hang."""
    return f"was deciding when {death}" if death else fault_words(Overdue(), seconds)


def watched(name: str, call: Callable[[], R]) -> R:
    """In a worker, make a call outside any game. If it hangs or crashes, an AgentError has the `name`."""
    seconds = hang_seconds()
    note = free_note(lambda: partial(_death_report, name, seconds))
    try:
        note.deadline[0] = time.monotonic() + seconds
        return call()
    except Overdue as error:
        raise AgentError(f"{name} {fault_words(error, seconds)}") from None
    finally:
        note.deadline[0] = 0


def _death_report(name: str, seconds: float, subject: bytes, death: str | None) -> str:
    return f"{name} {death_words(death, seconds)}"


def _users_line(error: BaseException) -> str:
    """The innermost line of the traceback that is neither ludosim's nor a library's."""
    stack = traceback.extract_tb(error.__traceback__)
    if not (theirs := [frame for frame in stack if not frame.filename.startswith(NOT_THE_USERS)]):
        return ""
    frame = theirs[-1]
    return f'\n  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n    {frame.line}'
