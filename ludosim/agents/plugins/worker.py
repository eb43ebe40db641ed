"""A worker process from the inside. It runs the calls that its parent sends, with the users' files in it.

Each thread notes the call to a plug-in that it has in hand, in memory that the parent shares. So the parent
can keep the clock, and can name the plug-in after the worker has died.
"""

import faulthandler
import gc
import itertools
import mmap
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import IO, Any, NamedTuple, TypeVar

R = TypeVar("R")
Reporter = Callable[[bytes, str | None], str]  # from a note's subject, and how the worker died unless it hung

MOST_NOTES, NOTE_BYTES = 1024, 64
RESULT, ERROR, REPORTER = range(3)  # the kinds of message to the parent
HAS_ALARMS = sys.platform != "win32"


class Overdue(BaseException):
    """Interrupts a call whose time is up. A bot's own `except Exception` must not catch it."""


class Late(Exception):
    """An answer did not come within `turn_seconds`."""


class Note:
    def __init__(self, page: memoryview, number: int) -> None:
        memory = page[number * NOTE_BYTES :][:NOTE_BYTES]
        self.deadline = memory[:8].cast("d")  # by the monotonic clock, or 0 between calls
        self.subject = memory[8:]
        self.number = number
        self.reporter: Reporter | None = None


class Request(NamedTuple):
    call: bytes  # a pickle, which may need `path` to be read
    folder: str
    path: list[str] | None  # the parent's sys.path, if it has changed
    variables: dict[str, str | None]  # those of the parent's environment that have changed
    forgotten: list[bytes]  # keys of `kept`


kept: dict[bytes, Any] = {}  # what this process has made for each `Kept`
_notes: list[Note] = []
_unread_note = Note(memoryview(bytearray(NOTE_BYTES)), 0)
_note_numbers, _this_thread = itertools.count(), threading.local()
_replies: IO[bytes]
_replying = threading.Lock()


def is_worker() -> bool:
    return bool(_notes)


def free_note(reporter: Callable[[], Reporter]) -> Note:
    """The note for this thread's next call. If a bot asks another bot, the note stays with the first."""
    if not _notes or (note := _own_note()).deadline[0]:
        return _unread_note
    if note.reporter is not (wanted := reporter()):
        note.reporter = wanted
        _reply(REPORTER, (note.number, wanted))
    return note


def _own_note() -> Note:
    try:
        note: Note = _this_thread.note
    except AttributeError:
        note = _this_thread.note = _notes[next(_note_numbers) % MOST_NOTES]
    return note


def in_time(seconds: float, call: Callable[[], R]) -> R:
    """The result of `call`, or else Late. Only in a worker is a late call interrupted."""
    has_alarm = HAS_ALARMS and is_worker() and threading.current_thread() is threading.main_thread()
    deadline = time.monotonic() + seconds
    try:
        try:
            if has_alarm:
                signal.setitimer(signal.ITIMER_REAL, seconds)
            answer = call()
        finally:
            if has_alarm:
                signal.setitimer(signal.ITIMER_REAL, 0)
    except (Exception, Overdue):  # numba turns an interrupt into a SystemError
        if time.monotonic() < deadline:
            raise
    if time.monotonic() >= deadline:
        raise Late
    return answer


def _interrupt_the_plug_in(number: int, frame: object) -> None:
    if _own_note().deadline[0]:
        raise Overdue


def serve(page_file: str, keyboard: str) -> None:
    """The main function of a worker. It returns when the parent sends None."""
    requests = _take_over_the_streams(keyboard)
    page = mmap.mmap(os.open(page_file, os.O_RDWR | getattr(os, "O_TEMPORARY", 0)), 0)
    _notes.extend(Note(memoryview(page), number) for number in range(MOST_NOTES))
    faulthandler.enable()
    if HAS_ALARMS:
        signal.signal(signal.SIGALRM, _interrupt_the_plug_in)
    gc.disable()  # collecting numba's objects would slow down both the start and the exit
    import_module("ludosim.arena.workers")  # while the parent is still busy with its own imports
    gc.freeze()
    gc.enable()
    parents_path = list(sys.path)
    with suppress(EOFError, KeyboardInterrupt):  # on Windows, Ctrl-C reaches a worker too
        while request := pickle.load(requests):
            if request.path is not None:
                sys.path[:] = [*request.path, *(each for each in sys.path if each not in parents_path)]
                parents_path = request.path
            _answer(request)
    kept.clear()
    gc.collect()  # so that the bots' files are closed
    gc.freeze()


def _take_over_the_streams(keyboard: str) -> IO[bytes]:
    """A bot then prints to standard error, and a debugger reads from the terminal."""
    global _replies
    requests, _replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115 (they last for life)
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(os.open(keyboard, os.O_RDONLY | getattr(os, "O_NOCTTY", 0)), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests


def _answer(request: Request) -> None:
    for key in request.forgotten:
        kept.pop(key, None)
    for name, value in request.variables.items():
        os.environ.pop(name, None)
        if value is not None:
            os.environ[name] = value
    try:
        os.chdir(request.folder)
        function, arguments = pickle.loads(request.call)
        _reply(RESULT, function(*arguments))
    except BaseException as error:
        _reply(ERROR, (error, "".join(traceback.format_exception(error.__cause__ or error))))


def _reply(kind: int, content: object) -> None:
    message = pickle.dumps((kind, content))
    with _replying:
        _replies.write(message)
        _replies.flush()
