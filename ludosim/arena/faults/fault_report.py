"""The report of a plug-in's fault: who, where, and the command that shows it again."""

from typing import NamedTuple, Self

from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.options import DEFAULT_MAX_ROLLS
from ludosim.engine.packed import PackedPositions
from ludosim.game.state import State
from ludosim.plumbing.shell import shell_line
from ludosim.rules.rules import Rules, nearest_preset, spelled

_OBJECT = "YOUR_BOT.py"


class FaultReport(NamedTuple):
    """Plain data, so that another process can make the report if this one dies."""

    rules: Rules
    labels: tuple[str, ...]
    commands: tuple[str, ...]  # game i takes number i mod their count; none if the games are no match's

    @classmethod
    def of(cls, fixture: Fixture) -> Self:
        rules, lineup = fixture.rules, fixture.lineup
        preset, changes = nearest_preset(rules)
        settings = [word for name, value in changes.items() for word in ("--set", f"{name}={spelled(value)}")]
        flags = ["--rules", preset, *settings, "--seed", str(fixture.seed)]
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
