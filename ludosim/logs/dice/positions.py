"""Tests of whether the dice suit the positions in which they are thrown.

Before each throw, the rules say how likely it is to allow a capture, an entry and so on. A test adds those
chances up over some throws, and compares the sum with how often it happened.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.positions import figures_in
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves
from ludosim.engine.throws import after_every_throw, distinct_throws, throw_numbers, throw_ways
from ludosim.features.move_features import Feature
from ludosim.features.move_list import list_moves
from ludosim.game.stepper import rulebook_ranked_by
from ludosim.logs.dice.checks import Finding, where_expected
from ludosim.logs.dice.throws import SIX
from ludosim.logs.histories import FACES_OF_CODE, NOBODY, Histories, Steps
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.rules.values import FACES

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

_CAPTURE, _ENTRY, _HOME, _MOVE, _A_SIX, _HIGH = _EVENTS = (
    "allowed a capture",
    "let a piece out",
    "let a piece get home",
    "allowed a move",
    "had a 6",
    "were above average",
)
_ALWAYS, _TRAILING, _LEADING = "throws", "throws made in last place", "throws made in the lead"
_OF_RIVALS = "throws of rivals"
_BY_A_MOVE = {_CAPTURE: Feature.CAPTURE, _ENTRY: Feature.ENTERS, _HOME: Feature.REACHES_HOME}
_POSITIONS_AT_ONCE = 65_536


class _Test(NamedTuple):
    throws: str
    event: str


_OF_EVERYONE = (
    *(_Test(_ALWAYS, event) for event in (_CAPTURE, _ENTRY, _HOME, _MOVE)),
    *(_Test(throws, event) for throws in (_TRAILING, _LEADING) for event in _EVENTS),
)
_TESTS = (*_OF_EVERYONE, _Test(_OF_RIVALS, _CAPTURE))
# Every further test of each of thousands of players would blunt the others.
_OF_A_PLAYER = [
    number
    for number, (throws, event) in enumerate(_TESTS)
    if event in (_CAPTURE, _A_SIX) or (throws == _ALWAYS and event != _MOVE)
]


class PositionTests:
    """For each player and test, it keeps four sums over the throws whose outcome was in doubt."""

    def __init__(self, rules: Rules, names: Sequence[str]) -> None:
        self._rules, self._sides = rules, Sides.of(rules)
        self._players = {name: player for player, name in enumerate(names)}
        self._sums = np.zeros(
            (len(names), len(_TESTS), 4)
        )  # throws, events, their chances and their variances

    def add(self, histories: Histories, throws: Steps) -> None:
        seats = np.ravel_multi_index((throws.games, throws.seats), histories.players.shape)
        by_seat = np.zeros((histories.players.size, len(_TESTS), 4))
        size = _POSITIONS_AT_ONCE // len(distinct_throws(self._rules.dice))
        for first in range(0, len(seats), size):
            part = Steps._make(column[first : first + size] for column in throws)
            low = seats[first] - throws.seats[first]
            own = self._by_seat(part, seats[first : first + size] - low)
            by_seat[low : low + len(own), : len(_OF_EVERYONE)] += own
        by_game = by_seat.reshape(*histories.players.shape, len(_TESTS), 4)
        # A player who holds several seats is no rival of their own, or a throw would count twice.
        is_first = (histories.players[:, :, None] == histories.players[:, None, :]).argmax(axis=2)
        sides = np.arange(self._rules.players) % self._sides.count
        are_rivals = (sides[:, None] != sides) & (is_first == np.arange(self._rules.players))[:, :, None]
        by_game[:, :, -1] = are_rivals @ by_game[:, :, _TESTS.index(_Test(_ALWAYS, _CAPTURE))]
        is_known = histories.players != NOBODY
        np.add.at(self._sums, histories.players[is_known], by_game[is_known])

    def _by_seat(self, throws: Steps, seats: NDArray[np.int64]) -> Floats:
        faces, ways = distinct_throws(self._rules.dice), throw_ways(self._rules, throws.positions)
        thrown = throw_numbers(FACES_OF_CODE[throws.played, : self._rules.dice])
        events = self._events(throws, faces)
        standings = {_ALWAYS: np.ones(len(seats), bool), **self._standings(throws)}
        chances = {event: (each * ways).sum(axis=1) / ways.sum(axis=1) for event, each in events.items()}
        sums = np.zeros((seats.max() + 1, len(_OF_EVERYONE), 4))
        for number, (standing, event) in enumerate(_OF_EVERYONE):
            rows = np.flatnonzero(standings[standing] & (chances[event] > 0) & (chances[event] < 1))
            chance = chances[event][rows]
            for at, values in enumerate(
                (None, events[event][rows, thrown[rows]], chance, chance * (1 - chance))
            ):
                sums[:, number, at] = np.bincount(seats[rows], values, len(sums))
        return sums

    def _events(self, throws: Steps, faces: NDArray[np.uint8]) -> dict[str, Flags]:
        """Say whether each event would happen, by position and by every throw that it could see."""
        after, shape = after_every_throw(self._rules, throws.positions), (len(throws.positions), len(faces))
        moving = np.flatnonzero(can_move := has_moves(after))
        moves = list_moves(compiled_rules(self._rules), after.take(moving))
        events = {
            _MOVE: can_move.reshape(shape),
            _A_SIX: np.broadcast_to((faces == SIX).any(axis=1), shape),
            _HIGH: np.broadcast_to(faces.sum(axis=1) > np.mean(FACES) * self._rules.dice, shape),
        }
        for event, feature in _BY_A_MOVE.items():
            events[event] = np.zeros(shape, bool)
            events[event].flat[moving[moves["decision"][moves["features"][:, feature] > 0]]] = True
        return events

    def _standings(self, throws: Steps) -> dict[str, Flags]:
        """A side's standing is the distance that its pieces have come."""
        by_seat = figures_in(rulebook_ranked_by(self._rules, "distance"), throws.positions)
        by_side = (
            by_seat[:, : self._rules.players].reshape(-1, self._sides.size, self._sides.count).sum(axis=1)
        )
        own = by_side[np.arange(len(by_side)), throws.seats % self._sides.count, None]
        rivals = self._sides.count - 1
        return {
            _TRAILING: (by_side > own).sum(axis=1) == rivals,
            _LEADING: (by_side < own).sum(axis=1) == rivals,
        }

    def of_everyone(self) -> Iterator[Finding]:
        return _findings(self._sums.sum(axis=0), range(len(_OF_EVERYONE)))

    def of_player(self, name: str) -> Iterator[Finding]:
        return _findings(self._sums[self._players[name]], _OF_A_PLAYER)


def _findings(sums: Floats, tests: Iterable[int]) -> Iterator[Finding]:
    for number in tests:
        (throws, event), (trials, hits, expected, variance) = _TESTS[number], sums[number].tolist()
        if trials:
            words = (
                f"of {trials:,.0f} {throws} that could go either way, {hits:,.0f} {event}, "
                f"{where_expected(expected)}"
            )
            yield Finding("positions", words, chance_of_so_far_off(abs(hits - expected), variance))


def chance_of_so_far_off(distance: float, variance: float) -> float:
    """Bound the chance by Bennett's inequality, in Freedman's form for chances that follow the game."""
    ratio = distance / variance
    return min(2 * math.exp(-variance * ((1 + ratio) * math.log1p(ratio) - ratio)), 1)
