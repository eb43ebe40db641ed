"""Watches a table's plug-ins, so that a fault of any kind stops the run and is laid at the right door."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Decider, Questions
from ludosim.agents.plugins.user_code import Overdue, hang_words, prints_to_stderr, raised, within
from ludosim.arena.faults.crash_reporter import CrashReporter
from ludosim.arena.faults.fault_report import FaultReport
from ludosim.errors import AgentError

R = TypeVar("R")


class Watchdog:
    def __init__(
        self, fault_report: FaultReport, plug_ins: Mapping[int, Decider], hang_seconds: float
    ) -> None:
        self._fault_report, self._plug_ins, self._seconds = fault_report, plug_ins, hang_seconds
        if fault_report.rules.turn_seconds != "off":
            self._seconds += fault_report.rules.turn_seconds
        self._pending: tuple[int, Questions, float] | None = None  # who is asked what, since when
        self._crash_reporter: CrashReporter | None = None
        self._has_failed = False

    def watch(self, play: Callable[[], R]) -> R:
        """Run something that calls the plug-ins through `ask` and `begin`."""
        can_kill_us = not all(decider.is_outside for decider in self._plug_ins.values())
        if can_kill_us and os.name == "posix" and threading.current_thread() is threading.main_thread():
            self._crash_reporter = CrashReporter(self._fault_report)
        with prints_to_stderr():
            try:
                return within(self._seconds, play, self._busy_since)
            except BaseException as error:
                self._has_failed = True
                if not (pending := self._pending) or isinstance(error, KeyboardInterrupt):
                    raise
                raise self._verdict(pending[0], pending[1], error) from error
            finally:
                if self._crash_reporter:
                    self._crash_reporter.clear()

    def begin(self, entry: int, opening: Questions) -> None:
        self._call(entry, opening, lambda _: self._plug_ins[entry].begin(int(opening.games[0])))

    def ask(self, entry: int, questions: Questions) -> NDArray[np.uint8]:
        return self._call(entry, questions, self._plug_ins[entry].decide)

    def _call(self, entry: int, questions: Questions, call: Callable[[Questions], R]) -> R:
        self._pending = entry, questions, time.monotonic()
        if self._crash_reporter:
            games = questions.games
            self._crash_reporter.note(entry, games.item(0), games.item(-1), questions.positions.tobytes())
        result = call(questions)
        if self._has_failed:
            raise AgentError("an answer came after the table had closed")
        self._pending = None
        if self._crash_reporter:
            self._crash_reporter.clear()
        return result

    def _busy_since(self) -> float | None:
        return pending[2] if (pending := self._pending) else None

    def _verdict(self, entry: int, questions: Questions, error: BaseException) -> AgentError:
        decider = self._plug_ins[entry]
        if (index := decider.busy_with) is not None:
            questions = _part(questions, index, index + 1)
        elif not isinstance(error, Overdue):
            questions, error = self._narrowed(decider, questions, error)
        if isinstance(error, Overdue):
            what = f"{hang_words(self._seconds)}{error}"
        else:
            what = str(error) if isinstance(error, AgentError) else raised(error)
        games = questions.games
        return AgentError(
            self._fault_report.report(entry, what, questions.positions[:1], games[0], games[-1])
        )

    def _narrowed(
        self, decider: Decider, questions: Questions, error: BaseException
    ) -> tuple[Questions, BaseException]:
        """A part of a batch that fails by itself, by halving. Another error would be another fault."""
        middle = len(questions.games) // 2
        for half in (_part(questions, 0, middle), _part(questions, middle, None)) if middle else ():
            try:
                within(self._seconds, lambda: decider.decide(half))  # noqa: B023 (called at once)
            except (Exception, SystemExit) as again:
                if type(again) is type(error):
                    return self._narrowed(decider, half, again)
        return questions, error


def _part(questions: Questions, start: int, stop: int | None) -> Questions:
    return Questions(questions.positions[start:stop], questions.games[start:stop])
