"""Calls a line-up's deciders, so that a plug-in's fault stops the run and names the one at fault."""

import struct
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from time import monotonic
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from ludosim.agents.contract import Decider, Questions
from ludosim.agents.loading.entries import Entry
from ludosim.agents.plugins.clock import Note, Overdue, Reporter, free_note
from ludosim.agents.plugins.user_code import death_words, fault_words
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.options import DEFAULT_MAX_ROLLS
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.single_step import POSITION_BYTES
from ludosim.game.state import State
from ludosim.loop.game_loop import Slots
from ludosim.loop.steps import Steps
from ludosim.plumbing.errors import AgentError
from ludosim.plumbing.shell import shell_line
from ludosim.rules.in_commands import rule_flags
from ludosim.rules.rules import Rules

R = TypeVar("R")

_SUBJECT = struct.Struct(f"={POSITION_BYTES}sqqq")  # of a note: the position, entry, first and last game
_OBJECT = "YOUR_BOT.py"


class _FaultReport(NamedTuple):
    """Who, where, and how to see it again. It is plain data, which the parent of a worker gets too."""

    rules: Rules
    labels: tuple[str, ...]
    commands: tuple[str, ...]  # game i takes number i mod their count; none if the games are no match's

    @classmethod
    def of(cls, fixture: Fixture) -> Self:
        rules, lineup = fixture.rules, fixture.lineup
        flags = [*rule_flags(rules), "--seed", str(fixture.seed)]
        if fixture.max_rolls != DEFAULT_MAX_ROLLS:
            flags += ["--max-rolls", str(fixture.max_rolls)]
        if fixture.start:
            flags += ["--start", str(fixture.start)]
        words = list(map(_word_for, lineup.entries))
        if len(words) in (1, 2, rules.players) and lineup == Lineup.of(lineup.entries, rules):
            lines = [[*words, *flags]]
        else:
            lines = [
                [*(words[each] for each in seating), "--no-rotate", *flags] for seating in lineup.seatings
            ]
        commands = tuple(shell_line(["ludosim", "match", *line]) for line in lines)
        return cls(rules, tuple(entry.label for entry in lineup.entries), commands)

    def report(self, entry: int, what: str, position: PackedPositions, first: int, last: int) -> str:
        """The fault lies in one of the games `first` to `last`; `position` is the first one's."""
        state = State._at(self.rules, position)
        if not self.commands:
            return (
                f"{self.labels[entry]} {what}\n{'At' if first == last else 'The first game was at'} '{state}'"
            )
        command = self.commands[first % len(self.commands)]
        if first == last:
            where, command = f"Game {first}", f"{command} --game {first}"
        else:
            where = f"One of the games {first} to {last}, asked about together; the first is"
            command = f"{command} --games {last + 1}"
        note = f" (with a file that makes your object for {_OBJECT})" if _OBJECT in command else ""
        return f"{self.labels[entry]} {what}\n{where} at '{state}'\nTo replay{note}:\n  {command}"


def _word_for(entry: Entry) -> str:
    """A label is kept if a command line can hold it. Play does not depend on it."""
    spelling, label = entry.agent.spelling() or _OBJECT, entry.label
    needless = not entry.agent.is_plug_in or label.startswith("-") or set(label) & set(":=")
    return spelling if needless else f"{label}={spelling}"


class Watchdog:
    """Reports what a plug-in raises. In a worker, its notes let the parent report a hang or a crash."""

    def __init__(self, fixture: Fixture, can_replay: bool = True) -> None:
        self._fixture, self._seconds, self._can_replay = fixture, fixture.seconds_until_hung, can_replay
        self._is_plug_in = [entry.agent.is_plug_in for entry in fixture.lineup.entries]

    def begin(self, entry: int, decider: Decider, opening: Questions) -> None:
        self._call(entry, decider, opening, lambda _: decider.begin(opening.games.item()))

    def ask(self, entry: int, decider: Decider, questions: Questions) -> Slots:
        return self._call(entry, decider, questions, decider.decide)

    def tell(self, entry: int, game: int, observe: Callable[[State, Any], object], steps: Steps) -> None:
        """Call a plug-in's `observe` for each step. A game has a thousand, so each must cost little."""
        note, seconds = self._note(entry, b"", game, game), self._seconds
        deadline, position = note.deadline, note.subject[:POSITION_BYTES]
        try:
            for state, step in steps:
                deadline[0], position[:] = monotonic() + seconds, state._stepped[:POSITION_BYTES]
                observe(state, step)
        except BaseException as error:
            deadline[0] = 0
            raise self._explained(entry, Questions(state._position, np.array([game])), error) from error
        deadline[0] = 0

    def _call(self, entry: int, decider: Decider, questions: Questions, call: Callable[[Questions], R]) -> R:
        if not self._is_plug_in[entry]:
            return call(questions)
        try:
            return self._noted_call(entry, questions, call)
        except BaseException as error:
            raise self._explained(entry, *self._narrowed(entry, decider, questions, error)) from error

    def _noted_call(self, entry: int, questions: Questions, call: Callable[[Questions], R]) -> R:
        games = questions.games
        deadline = self._note(entry, questions.positions.tobytes(), games.item(0), games.item(-1)).deadline
        try:
            deadline[0] = due = monotonic() + self._seconds
            answer = call(questions)
        finally:
            deadline[0] = 0
        if monotonic() > due:  # the bot may have caught the interrupt, and so have played otherwise
            raise Overdue
        return answer

    def _note(self, entry: int, position: bytes, first: int, last: int) -> Note:
        note = free_note(lambda: self._reporter)
        _SUBJECT.pack_into(note.subject, 0, position, entry, first, last)
        return note

    @cached_property
    def _report(self) -> _FaultReport:
        report = _FaultReport.of(self._fixture)
        return report if self._can_replay else report._replace(commands=())

    @cached_property
    def _reporter(self) -> Reporter:
        return partial(_death_report, self._report, self._seconds)

    def _narrowed(
        self, entry: int, decider: Decider, questions: Questions, error: BaseException
    ) -> tuple[Questions, BaseException]:
        """Halve a batch until a part fails by itself. Another error would be another fault."""
        _raise_any_interrupt(error)
        if (index := decider.busy_with) is not None:
            return _part(questions, index, index + 1), error
        middle = 0 if isinstance(error, Overdue) else len(questions.games) // 2
        for half in (_part(questions, 0, middle), _part(questions, middle, None)) if middle else ():
            try:
                self._noted_call(entry, half, decider.decide)
            except (Exception, SystemExit, Overdue) as again:
                if type(again) is type(error):
                    return self._narrowed(entry, decider, half, again)
        return questions, error

    def _explained(self, entry: int, questions: Questions, error: BaseException) -> AgentError:
        _raise_any_interrupt(error)
        what, games = fault_words(error, self._seconds), questions.games
        return AgentError(self._report.report(entry, what, questions.positions[:1], games[0], games[-1]))


def _death_report(report: _FaultReport, seconds: float, subject: bytes, death: str | None) -> str:
    position, entry, first, last = _SUBJECT.unpack_from(subject)
    return report.report(entry, death_words(death, seconds), np.frombuffer(position, POSITION), first, last)


def _raise_any_interrupt(error: BaseException | None) -> None:
    """Ctrl-C is no fault of the bot. numba wraps it in a SystemError if it arrives as a kernel returns."""
    while error:
        if isinstance(error, KeyboardInterrupt):
            raise error
        error = error.__cause__


def _part(questions: Questions, start: int, stop: int | None) -> Questions:
    return Questions(questions.positions[start:stop], questions.games[start:stop])


class Observers:
    """The deciders that ask to be told of a game's steps, or of its end. Make it after their `begin`."""

    def __init__(self, watchdog: Watchdog, deciders: Mapping[int, Decider], game: int) -> None:
        self._watchdog, self._game = watchdog, game
        self.of_steps, self.of_the_end = _methods(deciders, "observe"), _methods(deciders, "game_over")

    def observe(self, steps: Steps) -> None:
        for entry, observe in self.of_steps.items():
            self._watchdog.tell(entry, self._game, observe, steps)

    def game_over(self, state: State) -> None:
        for entry, game_over in self.of_the_end.items():
            self._watchdog.tell(entry, self._game, partial(_without_the_step, game_over), [(state, ())])


def _without_the_step(game_over: Callable[[State], object], state: State, step: object) -> object:
    return game_over(state)


def _methods(deciders: Mapping[int, Decider], name: str) -> dict[int, Callable[..., object]]:
    """The methods of that name, by entry. An object that is entered twice is told only once."""
    methods: dict[int, Callable[..., object]] = {}
    for entry, decider in deciders.items():
        if (method := getattr(decider, name)) and method not in methods.values():
            methods[entry] = method
    return methods
