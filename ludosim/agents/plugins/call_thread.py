"""Calling a user's code on another thread, which can be left behind if the code never returns."""

import contextvars
import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from ludosim.agents.plugins.user_code import Overdue, users_line

R = TypeVar("R")
BusySince = Callable[[], float | None]  # a reading of the monotonic clock, or None while no time counts
Outcome = tuple[Any, BaseException | None]

_IDLE_SECONDS = 0.2


class CallThread:
    """Starting a thread takes far longer than most decisions, so it keeps one while calls keep coming."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    def within(self, seconds: float, call: Callable[[], R], busy_since: BusySince | None = None) -> R:
        """The result of `call`, or Overdue. The time counts from the start, or else from `busy_since`."""
        worker, began = self._free_worker(), time.monotonic()
        try:
            worker.calls.put(partial(contextvars.copy_context().run, call))
            result, error = worker.outcome(seconds, busy_since or (lambda: began))
        except BaseException:
            worker.dismiss()
            raise
        self._idle.append(worker)
        if error is not None:
            raise error
        return result  # type: ignore[no-any-return]

    def in_time(self, seconds: float, call: Callable[[], R]) -> R:
        """As `within`, but an answer that comes late is Overdue too, as from code that holds the GIL."""
        began = time.monotonic()
        answer = self.within(seconds, call)
        if time.monotonic() - began > seconds:
            raise Overdue
        return answer

    def _free_worker(self) -> "_Worker":
        with suppress(IndexError):
            if (worker := self._idle.pop()).is_alive():  # a fork leaves the threads behind
                return worker
        return _Worker(self._idle)


class _Worker(threading.Thread):
    """Whoever takes it out of `idle` has it. If it has waited long, it does so itself, and ends."""

    def __init__(self, idle: list["_Worker"]) -> None:
        super().__init__(daemon=True)
        self.calls: SimpleQueue[Callable[[], Any]] = SimpleQueue()
        self._outcomes: SimpleQueue[Outcome] = SimpleQueue()
        self._idle, self._is_dismissed = idle, False
        self._is_ready = threading.Event()
        self.start()
        self._is_ready.wait()

    def run(self) -> None:
        with suppress(SystemExit):  # from `dismiss`, which may come at any moment once it is ready
            self._is_ready.set()
            self._serve()

    def _serve(self) -> None:
        while not self._is_dismissed:
            try:
                self._outcomes.put(_outcome_of(self.calls.get(timeout=_IDLE_SECONDS)))
            except Empty:
                with suppress(ValueError):
                    self._idle.remove(self)
                    return

    def outcome(self, seconds: float, busy_since: BusySince) -> Outcome:
        while True:
            since = busy_since()
            left = seconds if since is None else since + seconds - time.monotonic()
            with suppress(Empty):
                return self._outcomes.get(timeout=max(left, 0))
            if left <= 0:
                frame = sys._current_frames().get(self.ident or 0)
                raise Overdue(users_line(traceback.extract_stack(frame)) if frame else "")

    def dismiss(self) -> None:
        """It ends once it next runs Python code."""
        thread = ctypes.c_ulong(self.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(SystemExit))
        self._is_dismissed = True  # only now, or it might end first and leave its number to another thread


def _outcome_of(call: Callable[[], Any]) -> Outcome:
    try:
        return call(), None
    except BaseException as error:
        return None, error
