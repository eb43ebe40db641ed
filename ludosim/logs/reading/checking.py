"""Following a log's games through the engine, thousands side by side, each up to its first wrong row.

A *reading* is one way to follow a game. A game has several where its rows leave something open: the seat that
began at an uneven table, or the dice that a move spent. A reading drops out at the first row that it does not
fit, and the one that gets furthest stands for the game.
"""

from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT, PIECES
from ludosim.engine.packed import OVER, PackedPositions, flag, pieces_of
from ludosim.engine.positions import Bytes, after_moves, after_throws, places_in
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import Indices, has_moves
from ludosim.engine.throws import cannot_come
from ludosim.game.layout import openings, seats_to_act
from ludosim.logs.histories import FACES_OF_CODE, NOBODY, Histories, Lists
from ludosim.logs.reading.cells import NO_NUMBER, NO_PLACE, NO_THROW
from ludosim.logs.reading.rows import NO_NAME, Log
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules, corners

MOST_ROWS_OF_A_GAME = 10_000
_DICE_OF_CODE = np.append(np.count_nonzero(FACES_OF_CODE, axis=1), -1)  # the last is for NO_FACES

Flags = NDArray[np.bool_]


class Fault(IntEnum):
    NONE = 0
    TOO_LONG = auto()
    AFTER_THE_END = auto()
    NO_FACES = auto()
    NO_PLAYER = auto()
    TOO_MANY_PLAYERS = auto()
    OUT_OF_TURN = auto()
    IMPOSSIBLE_FACE = auto()
    NO_MOVE_IS_DUE = auto()
    NO_NUMBER = auto()
    ILLEGAL_MOVE = auto()
    MOVE_LEFT_OPEN = auto()


class _Readings(NamedTuple):
    games: Indices
    rows: Indices  # the next of each game, as a place in the log
    positions: PackedPositions
    firsts: Bytes  # the seat that began
    seated: Bytes  # by seat: the ROW's `name` of its player, or NO_NAME before its first throw
    throws: Indices  # made so far

    def take(self, which: Indices) -> "_Readings":
        return _Readings._make(column.take(which, axis=0) for column in self)

    def put(self, which: Indices, others: "_Readings") -> None:
        for at in range(len(self)):
            self[at][which] = others[at]


class Checked(NamedTuple):
    histories: Histories  # a bad game is kept up to its fault
    faults: Bytes
    rows: Indices  # the place in the log of each fault's row, or else the end of the game's rows
    ends: PackedPositions  # the position of the fault, or else the last one
    seated: Bytes


def checked(rules: Rules, log: Log, games: Indices) -> Checked:
    rows, tracks = log.rows.take(games), _Tracks(len(games))
    readings = _first_readings(rules, rows)
    ended = readings.take(np.unique(readings.games, return_index=True)[1])
    faults, furthest = np.zeros(len(games), np.uint8), np.full(len(games), -1)
    name_counts = (log.players[games] != NOBODY).sum(axis=1)
    while len(readings.games):
        step = _Step(rules, rows, readings, name_counts)
        # Of several readings that end, one that fits wins, then the furthest or finished, and then the first.
        ending = np.flatnonzero(step.ends)
        is_over = flag(readings.positions["flags"][ending], OVER) == 1
        reach = readings.rows[ending] + (step.faults[ending] == Fault.NONE) * (2 + is_over)
        order = np.lexsort((-reach, readings.games[ending]))
        order = order[np.unique(readings.games[ending[order]], return_index=True)[1]]
        order = order[reach[order] > furthest[readings.games[ending[order]]]]
        best, its_games = ending[order], readings.games[ending[order]]
        furthest[its_games], faults[its_games] = reach[order], step.faults[best]
        ended.put(its_games, step.thrown.take(best))
        tracks.end(its_games, best)
        readings, parents, choices = step.following()
        tracks.add(parents, choices)
    named = np.take_along_axis(log.players[games], np.minimum(ended.seated, CORNERS - 1), axis=1)
    histories = Histories(
        rules,
        log.names,
        np.where(ended.seated == NO_NAME, NOBODY, named)[:, : rules.players],
        openings(rules).take(ended.firsts),
        _throws(rows, ended.throws),
        tracks.choices(),
        places_in(compiled_rules(rules), ended.positions),
    )
    return Checked(histories, faults, ended.rows, ended.positions, ended.seated)


def _first_readings(rules: Rules, rows: Lists) -> _Readings:
    """Where the seats are evenly spread, it makes no difference which of them began."""
    is_even = corners(rules) in ((0, 2), (0, 1, 2, 3))
    seats = 1 if is_even or rules.first_player == "host" else rules.players
    games, firsts = np.divmod(np.arange(len(rows.starts) * seats), seats)
    seated = np.full((len(games), CORNERS), NO_NAME, np.uint8)
    starts = openings(rules).take(firsts)
    return _Readings(games, rows.starts[games], starts, firsts.astype(np.uint8), seated, np.zeros_like(games))


class _Step:
    """One row of each reading: its throw if it has one, and then its move.

    A row may leave out a move that is forced. That move then takes a step of its own, which uses up no row.
    """

    def __init__(self, rules: Rules, rows: Lists, readings: _Readings, name_counts: Indices) -> None:
        self._rules, self._rulebook = rules, compiled_rules(rules)
        left = rows.stops[readings.games] - readings.rows
        row, is_moving = rows.values.take(readings.rows, mode="clip"), has_moves(readings.positions)
        self._uses_row = uses_row = (left > 0) & ~(is_moving & (row["throw"] != NO_THROW))
        self.faults = np.zeros(len(left), np.uint8)
        self._note(
            Fault.TOO_LONG, uses_row & (readings.rows - rows.starts[readings.games] >= MOST_ROWS_OF_A_GAME)
        )
        self._note(Fault.AFTER_THE_END, uses_row & (flag(readings.positions["flags"], OVER) == 1))
        throws = uses_row & (row["throw"] != NO_THROW)
        self._note(Fault.NO_FACES, throws & (_DICE_OF_CODE[row["throw"]] != rules.dice))
        self._note(Fault.NO_MOVE_IS_DUE, uses_row & ~throws & ~is_moving)
        self._note(Fault.NO_PLAYER, throws & (row["name"] == NO_NAME))
        self._check_turns(readings, np.where(uses_row, row["name"], NO_NAME), name_counts)
        if self._rulebook["dice_vary"].item():
            sound = throws & (self.faults == Fault.NONE)
            first_faces = FACES_OF_CODE[row["throw"] * sound, 0]
            self._note(Fault.IMPOSSIBLE_FACE, sound & cannot_come(rules, readings.positions, first_faces))
        throws &= self.faults == Fault.NONE
        faces = FACES_OF_CODE.take(row["throw"] * throws, axis=0)
        positions, targets = after_throws(self._rulebook, readings.positions, faces)
        self.thrown = readings._replace(positions=positions, throws=readings.throws + throws)
        source, target = (np.where(uses_row, row[end], NO_PLACE) for end in ("source", "target"))
        self._note(Fault.NO_NUMBER, (source == NO_NUMBER) | (target == NO_NUMBER))
        is_open = self._find_moves(np.ascontiguousarray(targets.T), source, target)
        is_abandoned = (left <= uses_row) & (source == NO_PLACE) & (target == NO_PLACE)
        self._note(Fault.MOVE_LEFT_OPEN, is_open & ~is_abandoned)
        self.ends: Flags = (self.faults != Fault.NONE) | is_open | ((left == 0) & ~is_moving)

    def _note(self, fault: Fault, where: Flags) -> None:
        """Only a row's first fault counts."""
        if where.any():
            self.faults[where & (self.faults == Fault.NONE)] = fault

    def _check_turns(self, readings: _Readings, names: Bytes, name_counts: Indices) -> None:
        """Seat each new player. One name may hold several seats, but only if the game has too few names."""
        seats, seated = seats_to_act(self._rules, readings.positions), readings.seated
        on_turn = seated[np.arange(len(seats)), seats]
        odd = np.flatnonzero((names != NO_NAME) & (names != on_turn) & (self.faults == Fault.NONE))
        if not len(odd):
            return
        is_seated = (seated[odd] == names[odd, None]).any(axis=1)
        may_sit_twice = name_counts[readings.games[odd]] < self._rules.players
        sits = (on_turn[odd] == NO_NAME) & (~is_seated | may_sit_twice)
        self.faults[odd[~sits]] = Fault.OUT_OF_TURN
        self.faults[odd[names[odd] >= self._rules.players]] = Fault.TOO_MANY_PLAYERS
        new = odd[self.faults[odd] == Fault.NONE]
        seated[new, seats[new]] = names[new]

    def _find_moves(self, targets: Bytes, source: Bytes, target: Bytes) -> Flags:
        """Find the moves that fit each row, and say where they differ in more than the dice they spend."""
        sources = pieces_of(self.thrown.positions)[:, 0].T[np.arange(len(targets)) % PIECES]
        self._is_a_choice = np.count_nonzero(targets, axis=0) > 1
        fits_source = (source == NO_PLACE) | (sources == source)
        self._fits = (targets != 0) & fits_source & ((target == NO_PLACE) | (targets == target))
        self._moves = self._fits.any(axis=0)
        self._note(Fault.ILLEGAL_MOVE, ~self._moves & ((source != NO_PLACE) | (target != NO_PLACE)))
        ways = (sources.astype(np.uint16) << 8 | targets) * self._fits
        return (self._fits & (ways != ways.max(axis=0))).any(axis=0)  # type: ignore[no-any-return]

    def following(self) -> tuple[_Readings, Indices, Bytes]:
        """Return the next readings, the reading that each comes from, and the slot if it chose one."""
        options = np.vstack([self._fits, ~self._moves]) & ~self.ends
        parents, slots = np.divmod(np.flatnonzero(options.T), len(options))
        slots = np.where(slots == len(self._fits), NO_SLOT, slots).astype(np.uint8)
        before = self.thrown.take(parents)
        positions = after_moves(self._rulebook, before.positions, slots).positions
        after = before._replace(positions=positions, rows=before.rows + self._uses_row[parents])
        choices = np.where(self._is_a_choice[parents], slots, NO_SLOT).astype(np.uint8)
        kept = _distinct(after)
        return (after, parents, choices) if kept is None else (after.take(kept), parents[kept], choices[kept])


def _distinct(readings: _Readings) -> Indices | None:
    """Pick one of each set of readings that have met again. Return None if no game has several."""
    is_repeat = readings.games[1:] == readings.games[:-1]
    if not is_repeat.any():
        return None
    has_company = np.append(is_repeat, False) | np.append(False, is_repeat)
    some = readings.take(at := np.flatnonzero(has_company))
    words = some.positions.view(np.int64).reshape(len(at), -1)
    keys = np.column_stack([some.games, some.rows, some.firsts, words])
    firsts = np.unique(keys.view(f"V{keys.strides[0]}"), return_index=True)[1]
    return np.sort(np.concatenate([np.flatnonzero(~has_company), at[firsts]]))


class _Tracks:
    """Where each step's readings came from, so that a game's choices can be traced back from its end."""

    def __init__(self, games: int) -> None:
        self._steps: list[tuple[NDArray[Any], Bytes]] = []
        self._last_steps, self._last_readings = np.zeros(games, np.int64), np.zeros(games, np.int64)

    def add(self, parents: Indices, choices: Bytes) -> None:
        self._steps.append((parents.astype(np.int32), choices))

    def end(self, games: Indices, readings: Indices) -> None:
        self._last_steps[games], self._last_readings[games] = len(self._steps), readings

    def choices(self) -> Lists:
        readings = self._last_readings
        slots = np.full((len(self._steps), len(readings)), NO_SLOT, np.uint8)
        for step, (parents, choices) in reversed(list(enumerate(self._steps))):
            games = np.flatnonzero(self._last_steps > step)
            slots[step, games], readings[games] = choices[readings[games]], parents[readings[games]]
        is_a_choice = slots.T != NO_SLOT
        return Lists.of(slots.T[is_a_choice], is_a_choice.sum(axis=1))


def _throws(rows: Lists, counts: Indices) -> Lists:
    """Collect the first so many throws of each game."""
    lengths = rows.lengths
    own = Lists.of(np.arange(lengths.sum()), lengths)
    codes = rows.values["throw"][own.values + np.repeat(rows.starts - own.starts, lengths)]
    so_far = np.cumsum(codes != NO_THROW)
    before_game = so_far[own.starts] - (codes[own.starts] != NO_THROW)
    return Lists.of(codes[(codes != NO_THROW) & (so_far <= np.repeat(before_game + counts, lengths))], counts)
