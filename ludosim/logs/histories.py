"""Many games in a few hundred bytes each, and playing them through side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import PackedPositions
from ludosim.engine.positions import Bytes, after_moves, after_throws
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import Indices, has_moves
from ludosim.game.layout import seats_to_act
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import unknown
from ludosim.rules.rules import Rules
from ludosim.rules.sides import has_winner
from ludosim.rules.values import FACES, MAX_DICE

AsCodes = Callable[[PackedPositions, NDArray[Any]], NDArray[Any]]

NOBODY = -1  # the player in a seat that never threw
GAMES_IN_A_BATCH = 2048

# A throw's code has a digit for each die, in the order of throwing. So code 0 is no throw.
_BASE = len(FACES) + 1
DIGIT_VALUES = _BASE ** np.arange(MAX_DICE)
FACES_OF_CODE = (np.arange(_BASE**MAX_DICE)[:, None] // DIGIT_VALUES % _BASE).astype(np.uint8)


def throw_code(faces: Iterable[int]) -> int:
    return sum(face * _BASE**die for die, face in enumerate(faces))


def faces_of(code: int) -> tuple[int, ...]:
    return tuple(filter(None, FACES_OF_CODE[code].tolist()))


class Lists(NamedTuple):
    """A list for each game. All lie in one array, which a selection of the games shares."""

    values: NDArray[Any]
    starts: Indices
    stops: Indices

    @classmethod
    def of(cls, values: NDArray[Any], lengths: NDArray[Any]) -> Self:
        stops = np.cumsum(lengths, dtype=np.int64)
        return cls(values, stops - lengths, stops)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The parts must be as `of` made them."""
        lengths = np.concatenate([part.lengths for part in parts])
        return cls.of(np.concatenate([part.values for part in parts]), lengths)

    @property
    def lengths(self) -> Indices:
        return self.stops - self.starts

    def take(self, games: Indices | slice) -> Self:
        return type(self)(self.values, self.starts[games], self.stops[games])

    def of_game(self, game: int) -> list[Any]:
        return self.values[self.starts[game] : self.stops[game]].tolist()  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Histories:
    """Games under one set of rules. A move that is the only legal one is not kept, since it follows."""

    rules: Rules
    names: Sequence[str]  # by player
    players: NDArray[np.int32]  # by game and seat
    starts: PackedPositions
    throws: Lists  # of codes
    choices: Lists  # of slots
    places: Bytes  # by game and seat; 0 for a place that was not earned

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The parts must share their names, and none may be a selection."""
        return cls(
            parts[0].rules,
            parts[0].names,
            np.concatenate([part.players for part in parts]),
            np.concatenate([part.starts for part in parts]),
            Lists.joined([part.throws for part in parts]),
            Lists.joined([part.choices for part in parts]),
            np.concatenate([part.places for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def not_won(self) -> int:
        return int((~has_winner(self.places)).sum())

    def take(self, games: Indices | slice) -> Self:
        return replace(
            self,
            players=self.players[games],
            starts=np.ascontiguousarray(self.starts[games]),
            throws=self.throws.take(games),
            choices=self.choices.take(games),
            places=self.places[games],
        )

    def batches(self, size: int = GAMES_IN_A_BATCH) -> Iterator[Self]:
        return (self.take(slice(first, first + size)) for first in range(0, len(self), size))

    def seats_held_by(self, names: Sequence[str] | None) -> NDArray[np.bool_]:
        """By game and seat: does one of these players sit there? With None, does anyone?"""
        if names is None:
            return self.players != NOBODY  # type: ignore[no-any-return]
        numbers = {name: number for number, name in enumerate(self.names)}
        if missing := [name for name in names if name not in numbers]:
            raise InputError(f"players: {unknown('player', missing[0], self.names[:20])}")
        return np.isin(self.players, [numbers[name] for name in names])


class Steps(NamedTuple):
    """Throws or decisions: by game, and within a game in the order of play."""

    games: Indices
    seats: Indices
    positions: PackedPositions  # before each
    played: NDArray[Any]  # the code of a throw, or the slot of a move

    def where(self, flags: NDArray[np.bool_]) -> Self:
        return type(self)._make(column.compress(flags) for column in self)


def replayed(histories: Histories, as_codes: AsCodes | None = None) -> tuple[Steps, Steps]:
    """Return every throw, and every decision between two or more moves.

    If the histories' throws are not yet codes, `as_codes` makes them so, from the positions before them.
    """
    rulebook, positions, live = compiled_rules(histories.rules), histories.starts, np.arange(len(histories))
    throws, decisions = _Reader(histories.throws, as_codes), _Reader(histories.choices)
    while len(live):
        codes = throws.read(live, positions, ~has_moves(positions), otherwise=0)
        positions, targets = after_throws(rulebook, positions, FACES_OF_CODE.take(codes, axis=0))
        move_counts = np.count_nonzero(targets, axis=1)
        chosen = decisions.read(live, positions, move_counts > 1, otherwise=NO_SLOT)
        slots = np.where(move_counts == 1, targets.argmax(axis=1), chosen).astype(np.uint8)
        goes_on = (codes != 0) | (slots != NO_SLOT)
        positions, live = after_moves(rulebook, positions, slots).positions.compress(goes_on), live[goes_on]
    return throws.steps(histories), decisions.steps(histories)


class _Reader:
    """Goes through each game's list, and notes the position in which each value was used."""

    def __init__(self, lists: Lists, convert: AsCodes | None = None) -> None:
        self._lists, self._next, self._convert = lists, lists.starts.copy(), convert
        self._read: list[tuple[Indices, PackedPositions, NDArray[Any]]] = []

    def read(
        self, games: Indices, positions: PackedPositions, wanted: NDArray[np.bool_], otherwise: int
    ) -> NDArray[Any]:
        takes = wanted & (self._next[games] < self._lists.stops[games])
        takers, values = games[takes], np.full(len(games), otherwise, self._lists.values.dtype)
        before, taken = positions.compress(takes), self._lists.values[self._next[takers]]
        values[takes] = taken = self._convert(before, taken) if self._convert else taken
        self._next[takers] += 1
        self._read.append((takers, before, taken))
        return values

    def steps(self, histories: Histories) -> Steps:
        if not self._read:
            return Steps(np.arange(0), np.arange(0), histories.starts, self._lists.values[:0])
        games, positions, played = (np.concatenate(column) for column in zip(*self._read, strict=True))
        order = np.argsort(games.astype(np.min_scalar_type(len(histories))), kind="stable")
        positions = positions.take(order)
        return Steps(games[order], seats_to_act(histories.rules, positions), positions, played[order])
