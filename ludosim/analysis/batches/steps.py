"""Checking the throws and moves that a user gives for a batch, since the kernels check nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludosim.agents.plugins.batch_policy import are_legal
from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import OVER, PackedPositions, flag
from ludosim.engine.positions import Bytes
from ludosim.engine.successors import has_moves
from ludosim.features.encoding import Masks
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import MAX_DICE, Rules

NO_FACE, NO_ACTION = 0, -1


def checked_faces(rules: Rules, positions: PackedPositions, given: ArrayLike) -> Bytes:
    """As the engine takes them."""
    count = len(positions)
    shapes = [(count,), (count, 1)] if rules.dice == 1 else [(count, rules.dice)]
    faces = _whole_numbers(given, shapes).reshape(count, rules.dice)
    is_due = ~has_moves(positions) & (flag(positions["flags"], OVER) == 0)
    are_sound = np.where(is_due[:, None], (faces >= 1) & (faces <= 6), faces == NO_FACE)
    if not are_sound.all():
        row = int(are_sound.all(axis=1).argmin())
        mend = "a face is from 1 to 6" if is_due[row] else f"no throw is due there, so give {NO_FACE}"
        raise InputError(f"{_row_words(rules, positions, row)} cannot take {faces[row].tolist()}; {mend}")
    padded = np.zeros((count, MAX_DICE), np.uint8)
    padded[:, : rules.dice] = faces
    return padded


def checked_actions(rules: Rules, positions: PackedPositions, masks: Masks, given: ArrayLike) -> Bytes:
    """As the engine's slots."""
    actions, is_due = _whole_numbers(given, [(len(positions),)]), has_moves(positions)
    are_sound = np.where(is_due, are_legal(actions, masks), actions == NO_ACTION)
    if not are_sound.all():
        row = int(are_sound.argmin())
        legal = np.flatnonzero(masks[row]).tolist()
        mend = f"the mask allows {legal}" if legal else f"no move is due there, so give {NO_ACTION}"
        raise InputError(f"{_row_words(rules, positions, row)} has no legal action {actions[row]}; {mend}")
    return np.where(is_due, actions, NO_SLOT).astype(np.uint8)


def _whole_numbers(given: ArrayLike, shapes: Sequence[tuple[int, ...]]) -> NDArray[np.int64]:
    try:
        numbers: NDArray[Any] = np.asarray(given)
    except ValueError:
        raise InputError(f"must have the shape {shapes[0]}, but its rows differ in length") from None
    if numbers.shape not in shapes:
        raise InputError(
            f"must have the shape {shapes[0]}, with a row for each position, not {numbers.shape}"
        )
    if numbers.size and numbers.dtype.kind not in "iu":
        raise InputError(f"must be integers, not of the type {numbers.dtype}")
    return numbers.astype(np.int64)


def _row_words(rules: Rules, positions: PackedPositions, row: int) -> str:
    return f"position {row}, '{State._at(rules, positions[row : row + 1])}',"
