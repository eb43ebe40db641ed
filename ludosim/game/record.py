"""A whole game, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from ludosim.game.fair_dice import Opening
from ludosim.game.move import Move
from ludosim.game.notes.reading import read_notes
from ludosim.game.record_check import WrongRecord, checked_steps
from ludosim.game.record_text import (
    MAX_RECORD_BYTES,
    is_sealed,
    lines_of,
    read_hash,
    read_record,
    write_record,
)
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import read_text
from ludosim.plumbing.storage import write_whole
from ludosim.plumbing.writing import explaining_write_errors
from ludosim.rules.rules import Rules

Step = tuple[int, ...] | Move


@dataclass(frozen=True)
class Record:
    """A whole game, from `MatchResult.replay` or a file. docs/formats/records.md has the format."""

    rules: Rules
    first: int  # the seat that began
    steps: tuple[Step, ...]  # the faces of each throw, and each move, lone ones too
    places: tuple[int, ...]  # by seat; in an unfinished game, 0 for those not earned
    agents: tuple[str, ...]  # the label in each seat
    commitment: str | None = None  # in a game with a person: the hash of `secret`, shown before it
    secret: str | None = None  # the seed of such a game's dice
    opening: Opening = ()  # (seat, face) of each throw for the right to begin
    timeouts: frozenset[int] = frozenset()  # the steps, counted from 1, played at random for a late player
    start: State | None = None  # the position that it began in, if not the usual one

    def states(self) -> Iterator[State]:
        """The starting position, then the one after each step."""
        state = self.start or State.start(self.rules, self.first)
        yield state
        for step in self.steps:
            state = state.play(step) if isinstance(step, Move) else state.roll(*step)
            yield state

    def verify(self, commitment: str | None = None) -> None:
        """Raise a ValueError that names the first thing wrong: commitment, opening draw, throw or move.

        `commitment` is the one that was shown before the game. Only that proves the dice fixed in advance.
        """
        if self.secret is None:
            raise InputError(
                "the record has no secret seed, so its dice cannot be checked; a game with a person reveals "
                "one at its end, and a simulated game is checked by playing it again from its match's seed"
            )
        with located("the commitment shown before the game"):
            shown = self.commitment if commitment is None else read_hash(commitment)
        if shown != self.commitment:
            raise WrongRecord(f"the commitment is {self.commitment}, not the one shown before the game")
        for _ in checked_steps(self):
            pass

    def to_text(self) -> str:
        """The text of its file."""
        return write_record(self)

    @classmethod
    def from_text(cls, text: str) -> "Record":
        """Read a saved record, or a game noted by hand, and check it against the rules and any seed."""
        lines = lines_of(text)
        return read_record(cls, lines) if is_sealed(lines) else read_notes(cls, lines)

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write it to a file. One that exists and differs is replaced only with `overwrite`."""
        save_text(Path(path), self.to_text(), overwrite)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Record":
        """Read a file, and check it as `from_text` does."""
        with located(path):
            return cls.from_text(read_text(Path(path), MAX_RECORD_BYTES))


def save_text(path: Path, text: str, overwrite: bool) -> None:
    with explaining_write_errors(path):
        if not overwrite and path.is_file() and path.read_bytes() != text.encode():
            raise InputError(f"{path}: the file exists; choose another name, or ask to overwrite it")
        write_whole(path, text.encode())
