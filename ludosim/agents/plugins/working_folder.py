"""A bot may call `os.chdir` to find its model, which would move every relative path that the user gave."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def working_folder() -> str | None:
    """None if it has been removed."""
    with suppress(FileNotFoundError):
        return os.getcwd()
    return None


def _return_to(folder: str | None) -> None:
    if folder and working_folder() != folder:
        os.chdir(folder)


@contextmanager
def keeping_working_folder() -> Iterator[None]:
    usual = _calls.usual_folder()
    try:
        yield
    finally:
        if not _calls.count or threading.current_thread() is threading.main_thread():
            _return_to(usual)


class _CallsInOtherFolders:
    """Threads share one working folder, so only the last call to end may change it back."""

    def __init__(self) -> None:
        self.count, self._lock = 0, threading.Lock()
        self._usual: str | None = None

    def usual_folder(self) -> str | None:
        return self._usual if self.count else working_folder()

    @contextmanager
    def one_in(self, folder: str) -> Iterator[None]:
        with self._lock:
            self._usual = self.usual_folder()
            os.chdir(folder)
            self.count += 1
        try:
            yield
        finally:
            with self._lock:
                self.count -= 1
                if not self.count:
                    _return_to(self._usual)


_calls = _CallsInOtherFolders()


def in_folder(folder: str, call: Callable[P, R]) -> Callable[P, R]:
    def call_there(*arguments: P.args, **keywords: P.kwargs) -> R:
        with _calls.one_in(folder):
            return call(*arguments, **keywords)

    return call_there
