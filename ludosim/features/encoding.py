"""Positions and moves as arrays, for batch policies and environments. See docs/tasks/use-an-environment.md.

An action is a slot of the engine. A new column goes last. It needs a new `ENCODING_VERSION`, as does any
change to what a number means.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import EMPTY_CORNER, LONGEST_RUN, PIECES, Batch
from ludosim.engine.moves import generate_moves
from ludosim.engine.packed import (
    BONUS,
    DICE,
    FINISHED,
    FLAGS,
    MOVER,
    OVER,
    PIECE_ROWS,
    SIXES,
    TRIES,
    TURN,
    TURNS_LEFT,
    UNLOCKED,
    PackedPosition,
    PackedPositions,
    flag,
    misses_in,
    progress_in,
    unpack_batch,
)
from ludosim.engine.positions import after_moves
from ludosim.engine.rulebook import CompiledRules, Rulebook, compiled_rules
from ludosim.engine.vector.compiling import WIDTH, inlined, kernel
from ludosim.engine.vector.records import local_copy
from ludosim.features.move_features import measure_positions
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.rules.board import CORNERS
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, as_rules
from ludosim.rules.values import MAX_DICE

ENCODING_VERSION = 2

Observations = NDArray[np.float32]
Masks = NDArray[np.bool_]
Corners = NDArray[np.uint8]

COLUMNS = (
    *(f"colour_{colour}_piece_{piece}" for colour in range(CORNERS) for piece in range(PIECES)),
    *(f"die_{die}" for die in range(MAX_DICE)),
    *("bonus", "throw_owed", "sixes", "last_moved", "mover", "turn", "over"),
    *(f"{name}_{colour}" for name in ("seated", "finished", "unlocked") for colour in range(CORNERS)),
    *("tries", "turns_left"),
    *(f"misses_{colour}" for colour in range(CORNERS)),
)
_SIZE = len(COLUMNS)
_DICE_AT, _SEATED_AT, _FINISHED_AT, _UNLOCKED_AT, _TRIES_AT, _TURNS_LEFT_AT = map(
    COLUMNS.index, ("die_0", "seated_0", "finished_0", "unlocked_0", "tries", "turns_left")
)
_BONUS_AT, _THROW_OWED_AT, _SIXES_AT, _LAST_MOVED_AT, _MOVER_AT, _TURN_AT, _OVER_AT = range(
    _DICE_AT + MAX_DICE, _SEATED_AT
)
_MISSES_AT = COLUMNS.index("misses_0")
_THROW_OWED_BITS, _LAST_MOVED_BITS = FLAGS["throw_owed"], FLAGS["last_moved"]


class Encoding:
    """The observations and actions of one set of rules."""

    version = ENCODING_VERSION
    columns: tuple[str, ...] = COLUMNS

    def __init__(self, rules: Rules | str = "classic") -> None:
        self.rules = as_rules(rules)
        self.actions: int = PIECES * (2**self.rules.dice - 1)

    @property
    def high(self) -> Observations:
        """A positive bound for each column. The least value is 0."""
        rules, high = self.rules, np.ones(_SIZE, np.float32)
        high[:PIECE_ROWS] = high[_LAST_MOVED_AT] = max(Geometry.of(rules).places[-1], Geometry.of(rules).home)
        high[_DICE_AT:_BONUS_AT] = 6
        high[_BONUS_AT] = max(rules.capture_bonus, rules.home_bonus, 1)
        high[_SIXES_AT] = LONGEST_RUN if rules.three_sixes == "off" else 2
        high[_MOVER_AT] = high[_TURN_AT] = high[_FINISHED_AT:_UNLOCKED_AT] = CORNERS - 1
        high[_TRIES_AT] = rules.entry_tries
        high[_TURNS_LEFT_AT] = State.start(rules).turns_left or 1
        high[_MISSES_AT:] = 1 if rules.sure_six_after == "off" else rules.sure_six_after
        return high

    def encode(self, state: State) -> tuple[Observations, Masks]:
        """The observation and the action mask of whoever is to act."""
        observations, masks = observe(compiled_rules(self._rules_of(state)), state._position)
        return observations[0], masks[0]

    def moves(self, state: State) -> dict[int, Move]:
        """The move that each legal action makes."""
        self._rules_of(state)
        return dict(sorted((slot, move) for move, slot in state._slots_by_move().items()))

    def _rules_of(self, state: State) -> Rules:
        if state.rules != self.rules:
            raise InputError(f"the position has the rules '{state.rules}', not '{self.rules}'")
        return self.rules


def movers(positions: PackedPositions) -> Corners:
    corners: Corners = flag(positions["flags"], MOVER).astype(np.uint8)
    return corners


def observe(
    rulebook: CompiledRules, positions: PackedPositions, viewers: Corners | None = None
) -> tuple[Observations, Masks]:
    """Return each position as its viewer sees it (by default the mover), and its legal actions."""
    viewers = movers(positions) if viewers is None else viewers
    return observations_of(rulebook, positions, viewers), masks_of(rulebook, positions)


def observe_after(rulebook: CompiledRules, positions: PackedPositions) -> Observations:
    """Return what the mover would see after each move, by position and action, with zeros if illegal."""
    masks = masks_of(rulebook, positions)
    rows, slots = np.nonzero(masks)
    following = after_moves(rulebook, positions.take(rows), slots.astype(np.uint8)).positions
    seen = observations_of(rulebook, following, movers(positions)[rows])
    after = np.zeros((*masks.shape, seen.shape[1]), np.float32)
    after[rows, slots] = seen
    return after


def measure_features(rulebook: CompiledRules, positions: PackedPositions) -> Observations:
    """Return the features by position, action and `Feature`, with zeros for an illegal action."""
    _, targets, values = measure_positions(rulebook, positions)
    values[targets == 0] = 0
    return values.astype(np.float32)


@kernel
def masks_of(rulebook: CompiledRules, positions: PackedPositions) -> Masks:
    rules, batch = local_copy(rulebook[0]), Batch()
    masks = np.empty((len(positions), rules.slots), np.bool_)
    for start in range(0, len(positions), WIDTH):
        count = unpack_batch(rules, positions, start, batch)
        generate_moves(rules, batch)
        for lane in range(count):
            for slot in range(rules.slots):
                masks[start + lane, slot] = batch.targets[slot, lane] != 0
    return masks


@kernel
def observations_of(rulebook: CompiledRules, positions: PackedPositions, viewers: Corners) -> Observations:
    rules = local_copy(rulebook[0])
    observations = np.empty((len(positions), _SIZE), np.float32)
    for index in range(len(positions)):
        _write_colours(rules, positions[index], viewers[index], observations[index])
        _write_turn(positions[index]["flags"], viewers[index], observations[index])
    return observations


@inlined
def _write_colours(rules: Rulebook, position: PackedPosition, viewer: Any, row: Observations) -> None:
    flags = position["flags"]
    for colour in range(CORNERS):
        packed_colour = (colour + viewer - flag(flags, MOVER)) & (CORNERS - 1)
        for piece in range(PIECES):
            row[PIECES * colour + piece] = progress_in(position, PIECES * packed_colour + piece)
        finished = flag(flags, FINISHED, packed_colour)
        seated = finished != EMPTY_CORNER
        unlocked = flag(flags, UNLOCKED, packed_colour) | (rules.capture_to_unlock == 0)
        row[_SEATED_AT + colour] = seated
        row[_FINISHED_AT + colour] = finished * seated
        row[_UNLOCKED_AT + colour] = unlocked * seated
        row[_MISSES_AT + colour] = misses_in(position, packed_colour) if rules.sure_six_after else 0


@inlined
def _write_turn(flags: int, viewer: Any, row: Observations) -> None:
    for die in range(MAX_DICE):
        row[_DICE_AT + die] = flag(flags, DICE, die)
    row[_BONUS_AT] = flag(flags, BONUS)
    row[_THROW_OWED_AT] = flag(flags, _THROW_OWED_BITS)
    row[_SIXES_AT] = flag(flags, SIXES)
    row[_LAST_MOVED_AT] = flag(flags, _LAST_MOVED_BITS)
    row[_MOVER_AT] = (flag(flags, MOVER) + CORNERS - viewer) & (CORNERS - 1)
    row[_TURN_AT] = (flag(flags, TURN) + CORNERS - viewer) & (CORNERS - 1)
    row[_OVER_AT] = flag(flags, OVER)
    row[_TRIES_AT] = flag(flags, TRIES)
    row[_TURNS_LEFT_AT] = flag(flags, TURNS_LEFT)
