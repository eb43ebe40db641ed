"""A whole game, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from os import PathLike
from pathlib import Path

from ludosim.game.fair_dice import FairDice, Opening
from ludosim.game.move import Move, Step
from ludosim.game.notes.reading import read_notes
from ludosim.game.record_check import (
    WrongRecord,
    check_places,
    check_resigned,
    check_start,
    check_throw,
    legal_move,
    spelled_opening,
)
from ludosim.game.record_text import (
    MAX_RECORD_BYTES,
    Line,
    check_checksum,
    is_sealed,
    lines_of,
    plain,
    read_hash,
    read_sealed,
    sealed_text,
    spelled_names,
    spelled_step,
)
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import read_text
from ludosim.plumbing.storage import explaining_write_errors, write_whole
from ludosim.rules.rules import Rules


@dataclass(frozen=True, repr=False)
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
    colours: tuple[str, ...] = ()  # by seat, such as "blue", if a typed game gives other than the board's
    resigned: int | None = None  # the seat that gave up after the last step

    def __repr__(self) -> str:
        return (
            f"<Record of {len(self.steps):,} steps: {self.rules}; agents {self.agents}; places {self.places}>"
        )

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
        """The record as the text of a file."""
        fields = {
            "rules": self.rules,
            "start": self.start,
            "agents": spelled_names(self.agents),
            "colours": ",".join(self.colours),
            "commitment": self.commitment,
            "secret": self.secret,
            "opening": spelled_opening(self.opening),
            "first": str(self.first),
            "resigned": None if self.resigned is None else str(self.resigned),
        }
        steps = [
            spelled_step(state.turn, step, number in self.timeouts)
            for number, (state, step) in enumerate(checked_steps(self), 1)
        ]
        return sealed_text(fields, steps, self.places)

    @classmethod
    def from_text(cls, text: str) -> "Record":
        """Read a saved record, or a game noted by hand, and check it against the rules and any seed."""
        lines = lines_of(text)
        if not is_sealed(lines):
            return cls(**read_notes(lines))
        fields, step_lines = read_sealed(lines)
        checksum = fields.pop("checksum", None)
        record = _played(cls(**fields), step_lines)
        check_checksum(checksum, lines)  # last, since a wrong step is the more useful message
        return record

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the record to a file. An existing file that differs is replaced only with `overwrite`."""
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


def checked_steps(record: Record) -> Iterator[tuple[State, Step]]:
    """Yield each step as the rules know it, with the position before it. Then check the places."""
    dice = _checked_dice(record)
    throw_numbers = count(1)
    state = record.start or State.start(record.rules, record.first)
    check_start(state, record.rules, record.first)
    for number, step in enumerate(record.steps, 1):
        with located(f"step {number}"):
            if state.over:
                raise WrongRecord("the game is already over")
            if isinstance(step, Move):
                step = legal_move(state, step)
            else:
                check_throw(state, step, dice, next(throw_numbers))
        yield state, step
        state = state.play(step) if isinstance(step, Move) else state.roll(*step)
    check_places(record.places, state)
    check_resigned(record.resigned, state)


def _checked_dice(record: Record) -> FairDice | None:
    if record.secret is None:
        return None
    dice = FairDice(record.secret)
    if dice.commitment != record.commitment:
        raise WrongRecord(f"the commitment is not the SHA-256 of the secret seed, which is {dice.commitment}")
    first, opening = dice.opening_draw(record.rules)
    if (record.first, record.opening) != (first, opening):
        throws = f", after the throws {spelled_opening(opening)}" if opening else ""
        raise WrongRecord(f"the opening draw is wrong: by the secret seed, seat {first} begins{throws}")
    return dice


def _played(record: Record, lines: list[Line]) -> Record:
    """Check a record that was read, and fill in what its moves captured. An error names the step's line."""
    steps: list[Step] = []
    try:
        for state, step in checked_steps(record):
            if not plain(lines[len(steps)].text).startswith(f"seat {state.turn}"):
                raise WrongRecord(f"step {len(steps) + 1}: it is the turn of seat {state.turn}")
            steps.append(step)
    except WrongRecord as error:
        if not str(error).startswith("step"):
            raise
        raise WrongRecord(f"line {lines[len(steps)].number}, {error}") from None
    return replace(record, steps=tuple(steps))
