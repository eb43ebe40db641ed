"""A worker process from the inside. It runs the calls that its parent sends, with the users' files in it."""

import faulthandler
import gc
import mmap
import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from typing import IO, Any, NamedTuple

from ludosim.agents.plugins.clock import share_notes

RESULT, ERROR, REPORTER = range(3)  # the kinds of message to the parent


class Request(NamedTuple):
    call: bytes  # a pickle, which may need `path` to be read
    folder: str
    path: list[str] | None  # the parent's sys.path, if it has changed
    variables: dict[str, str | None]  # those of the parent's environment that have changed
    forgotten: list[bytes]  # keys of `kept`


kept: dict[bytes, Any] = {}  # what this process has made for each `Kept`
_replies: IO[bytes]
_replying = threading.Lock()


def serve(page_file: str, keyboard: str) -> None:
    """The main function of a worker. It returns when the parent sends None."""
    requests = _take_over_the_streams(keyboard)
    page = mmap.mmap(os.open(page_file, os.O_RDWR | getattr(os, "O_TEMPORARY", 0)), 0)
    share_notes(memoryview(page), lambda number, reporter: _reply(REPORTER, (number, reporter)))
    faulthandler.enable()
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
