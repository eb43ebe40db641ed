"""Keeping the clock on calls to a plug-in.

Each thread notes the call that it has in hand, and an alarm signal interrupts a call that is overdue. A
worker's notes lie in memory that its parent shares, so the parent sends the alarm, and can name the plug-in
after the worker has died. In the caller's own process, a thread sends the alarm.
"""

import itertools
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import TypeVar

R = TypeVar("R")
Reporter = Callable[[bytes, str | None], str]  # from a note's subject, and how the worker died unless it hung

MOST_NOTES, NOTE_BYTES = 1024, 64
HAS_ALARMS = sys.platform != "win32"
_TICK_SECONDS = 0.2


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


_shared_notes: list[Note] = []
_tell_the_parent: Callable[[int, Reporter], None]
_unread_note = Note(memoryview(bytearray(NOTE_BYTES)), 0)
_note_numbers, _this_thread = itertools.count(), threading.local()


def share_notes(page: memoryview, tell_the_parent: Callable[[int, Reporter], None]) -> None:
    """Make this process a worker, whose parent reads the page and is told each note's reporter."""
    global _tell_the_parent
    _shared_notes.extend(Note(page, number) for number in range(MOST_NOTES))
    _tell_the_parent = tell_the_parent
    if HAS_ALARMS:
        signal.signal(signal.SIGALRM, _interrupt_the_plug_in)


def is_worker() -> bool:
    return bool(_shared_notes)


def free_note(reporter: Callable[[], Reporter]) -> Note:
    """The note for this thread's next call. If a bot asks another bot, the note stays with the first."""
    if (note := _own_note()).deadline[0]:
        return _unread_note
    if _shared_notes and note.reporter is not (wanted := reporter()):
        note.reporter = wanted
        _tell_the_parent(note.number, wanted)
    return note


def _own_note() -> Note:
    try:
        note: Note = _this_thread.note
    except AttributeError:
        note = _shared_notes[next(_note_numbers) % MOST_NOTES] if _shared_notes else _private_note()
        _this_thread.note = note
    return note


def _private_note() -> Note:
    """Only the main thread can be interrupted, and only if the caller has no use of its own for alarms."""
    note = Note(memoryview(bytearray(NOTE_BYTES)), 0)
    if _alarm_handler() == signal.SIG_DFL:
        signal.signal(signal.SIGALRM, _interrupt_the_plug_in)
        threading.Thread(target=_keep_the_clock, args=[note, threading.get_ident()], daemon=True).start()
    return note


def _keep_the_clock(note: Note, thread: int) -> None:
    while signal.getsignal(signal.SIGALRM) is _interrupt_the_plug_in:
        if 0 < note.deadline[0] < time.monotonic():
            signal.pthread_kill(thread, signal.SIGALRM)
        time.sleep(_TICK_SECONDS)


def _alarm_handler() -> object:
    """The handler, or None if no alarm can reach this thread."""
    is_main = threading.current_thread() is threading.main_thread()
    return signal.getsignal(signal.SIGALRM) if HAS_ALARMS and is_main else None


def in_time(seconds: float, call: Callable[[], R]) -> R:
    """The result of `call`, or else Late. A late call is interrupted if an alarm can reach it."""
    has_alarm = _alarm_handler() is _interrupt_the_plug_in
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
