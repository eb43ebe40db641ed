"""Watches a line-up's plug-ins, so that a fault of any kind stops the run and names the one at fault."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from ludosim.agents.contract import Decider, Questions
from ludosim.agents.plugins.call_thread import CallThread
from ludosim.agents.plugins.user_code import Overdue, hang_words, prints_to_stderr, raised
from ludosim.agents.plugins.working_folder import keeping_working_folder
from ludosim.arena.faults.crash_reporter import CrashReporter
from ludosim.arena.faults.fault_report import FaultReport
from ludosim.arena.fixture import Fixture
from ludosim.engine.single_step import POSITION_BYTES
from ludosim.game.state import State
from ludosim.loop.game_loop import Slots
from ludosim.loop.steps import Steps
from ludosim.plumbing.errors import AgentError

R = TypeVar("R")
Observe = Callable[[State, Any], object]

_UNREAD = memoryview(bytearray(POSITION_BYTES))  # takes the notes where there is no crash reporter


class Watchdog:
    """Deciders are called through it. Those of built-in agents pass unwatched."""

    def __init__(self, fixture: Fixture, deciders: Mapping[int, Decider], can_replay: bool = True) -> None:
        entries = fixture.lineup.entries
        self._plug_ins = {entry: each for entry, each in deciders.items() if entries[entry].agent.is_plug_in}
        self._fixture, self._seconds = fixture, fixture.seconds_until_hung
        # Who is busy, and with which questions, or else with being told of the game of which number.
        self._pending: tuple[int, Decider, Questions | int] | None = None
        self._since = 0.0  # by the monotonic clock
        self._told: State  # of that game
        self._thread = CallThread()
        self._crash_reporter: CrashReporter | None = None
        self._has_failed, self._can_replay = False, can_replay

    def __getstate__(self) -> dict[str, object]:
        """An environment can be copied. The next `watch` makes a crash reporter anew."""
        return vars(self) | {"_crash_reporter": None}

    @cached_property
    def _fault_report(self) -> FaultReport:
        report = FaultReport.of(self._fixture)
        return report if self._can_replay else report._replace(commands=())

    def report_on(self, fixture: Fixture) -> None:
        """From now on, the same deciders play that fixture's games."""
        self._fixture = fixture
        vars(self).pop("_fault_report", None)

    def watch(self, play: Callable[..., R], *arguments: object) -> R:
        """Run something that calls the deciders through `begin`, `ask` and `tell`."""
        if not self._plug_ins:
            return play(*arguments)
        can_kill_us = not all(decider.is_outside for decider in self._plug_ins.values())
        if can_kill_us and os.name == "posix" and threading.current_thread() is threading.main_thread():
            with suppress(OSError):  # play can go on without one
                self._crash_reporter = CrashReporter(self._fault_report)
        with prints_to_stderr(), keeping_working_folder():
            try:
                return self._thread.within(self._seconds, partial(play, *arguments), self._busy_since)
            except BaseException as error:
                self._has_failed = True
                if not (pending := self._pending) or isinstance(error, KeyboardInterrupt):
                    raise
                raise self._explained(*pending, error) from error
            finally:
                if self._crash_reporter:
                    self._crash_reporter.clear()

    def begin(self, entry: int, decider: Decider, opening: Questions) -> None:
        self._call(entry, decider, opening, lambda _: decider.begin(opening.games.item()))

    def ask(self, entry: int, decider: Decider, questions: Questions) -> Slots:
        return self._call(entry, decider, questions, decider.decide)

    def tell(self, entry: int, game: int, observe: Observe, steps: Steps) -> None:
        """Call a plug-in's `observe` for each step. A game has a thousand, so each must cost little.

        The states must lack the rows of their moves, as those of a `StepLog` and of a game's end do.
        """
        if not steps:
            return
        now, noted = time.monotonic, _UNREAD
        self._told, self._since, self._pending = steps[0][0], now(), (entry, self._plug_ins[entry], game)
        if self._crash_reporter:
            self._crash_reporter.note(entry, game, game, self._told._stepped)
            noted = self._crash_reporter.position
        for state, step in steps:
            self._told, self._since, noted[:] = state, now(), state._stepped
            observe(state, step)
            if self._has_failed:
                break
        self._answered()

    def _call(self, entry: int, decider: Decider, questions: Questions, call: Callable[[Questions], R]) -> R:
        if entry not in self._plug_ins:
            return call(questions)
        self._since, self._pending = time.monotonic(), (entry, decider, questions)
        if self._crash_reporter:
            games = questions.games
            self._crash_reporter.note(entry, games.item(0), games.item(-1), questions.positions.tobytes())
        result = call(questions)
        self._answered()
        return result

    def _answered(self) -> None:
        if self._has_failed:
            raise AgentError("an answer came after play had stopped")
        self._pending = None
        if self._crash_reporter:
            self._crash_reporter.clear()

    def _busy_since(self) -> float | None:
        return self._since if self._pending else None

    def _explained(
        self, entry: int, decider: Decider, subject: Questions | int, error: BaseException
    ) -> AgentError:
        questions = (
            Questions(self._told._position, np.array([subject])) if isinstance(subject, int) else subject
        )
        if (index := decider.busy_with) is not None:
            questions = _part(questions, index, index + 1)
        elif not isinstance(error, Overdue):
            questions, error = self._narrowed(decider, questions, error)
        what, games = fault_words(error, self._seconds), questions.games
        report = self._fault_report.report(entry, what, questions.positions[:1], games[0], games[-1])
        return AgentError(report)

    def _narrowed(
        self, decider: Decider, questions: Questions, error: BaseException
    ) -> tuple[Questions, BaseException]:
        """A part of a batch that fails by itself, by halving. Another error would be another fault."""
        middle = len(questions.games) // 2
        for half in (_part(questions, 0, middle), _part(questions, middle, None)) if middle else ():
            try:
                self._thread.within(self._seconds, partial(decider.decide, half))
            except (Exception, SystemExit) as again:
                if type(again) is type(error):
                    return self._narrowed(decider, half, again)
        return questions, error


def fault_words(error: BaseException, seconds: float) -> str:
    if isinstance(error, Overdue):
        return f"{hang_words(seconds)}{error}"
    return str(error) if isinstance(error, AgentError) else raised(error)


def _part(questions: Questions, start: int, stop: int | None) -> Questions:
    return Questions(questions.positions[start:stop], questions.games[start:stop])
