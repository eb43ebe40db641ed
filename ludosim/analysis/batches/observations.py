"""From observations back to packed positions. Users give them, and kernels check nothing, so this does."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import EMPTY_CORNER, PIECES
from ludosim.engine.packed import FLAGS, PIECE_ROWS, POSITION, PackedPositions, piece_bytes
from ludosim.engine.positions import settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.encoding import COLUMNS, Encoding, observations_of
from ludosim.plumbing.errors import InputError, located
from ludosim.rules.board import CORNERS
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, corners
from ludosim.rules.values import MAX_DICE

Numbers = NDArray[Any]


def positions_seen(rules: Rules, observations: Any, seats: Any) -> PackedPositions:
    with located("observations"):
        seen = _checked_numbers(rules, observations)
    with located("seats"):
        given = None if seats is None else _checked_seats(rules, seats, len(seen))
    with located("observations"):
        viewers = _viewers(rules, seen, given)
        _check_pieces(rules, seen)
        positions = _packed(rules, seen, viewers)
        rulebook = compiled_rules(rules)
        again = observations_of(rulebook, settled(rulebook, positions).positions, viewers.astype(np.uint8))
        _refuse((again != seen).any(axis=1), f"is no position that can arise under the rules '{rules}'")
    return positions


def _columns(seen: Numbers, first: str, count: int = CORNERS) -> Numbers:
    return seen[:, COLUMNS.index(first) :][:, :count]


def _refuse(is_wrong: Any, words: str) -> None:
    if is_wrong.any():
        raise InputError(f"row {is_wrong.argmax()} {words}")


def _checked_numbers(rules: Rules, given: Any) -> Numbers:
    try:
        numbers = np.asarray(given)
        is_a_column_of_lists = numbers.dtype == object and numbers.ndim == 1  # as pandas and Arrow give it
        numbers = np.atleast_2d(np.array(numbers.tolist() if is_a_column_of_lists else numbers, np.float32))
    except (TypeError, ValueError):
        raise InputError(f"must be numbers, with {len(COLUMNS)} in each row") from None
    if numbers.ndim == 2 and numbers.shape[1] in _widths_of_version_1(rules):
        numbers = np.pad(numbers, ((0, 0), (0, len(COLUMNS) - numbers.shape[1])))
    if numbers.shape[1:] != (len(COLUMNS),) and numbers.size:
        raise InputError(f"must have a row of {len(COLUMNS)} numbers for each position, not {numbers.shape}")
    numbers = numbers.reshape(-1, len(COLUMNS))
    are_sound = (numbers >= 0) & (numbers <= Encoding(rules).high) & (numbers == np.floor(numbers))
    if not are_sound.all():
        row, column = np.argwhere(~are_sound)[0]
        raise InputError(
            f"row {row} has {numbers[row, column]:g} as {COLUMNS[column]}, which the rules '{rules}' do not "
            "allow; give the observations unscaled, with their own rules"
        )
    return numbers.astype(np.uint8)


def _widths_of_version_1(rules: Rules) -> set[int]:
    """Exported files of that version end before the columns that their rules did not use."""
    if rules.sure_six_after != "off":
        return set()
    needs_no_counts = rules.entry_tries == 1 and rules.turn_limit == "off"
    return {COLUMNS.index("misses_0"), *([COLUMNS.index("tries")] if needs_no_counts else [])}


def _checked_seats(rules: Rules, given: Any, count: int) -> Numbers:
    seats = np.asarray(given)
    if seats.shape not in ((), (count,)) or not np.isin(seats, range(rules.players)).all():
        raise InputError(
            f"must be a seat from 0 to {rules.players - 1}, or one for each of the {count:,} rows"
        )
    return np.broadcast_to(seats, count).astype(np.int64)


def _viewers(rules: Rules, seen: Numbers, seats: Numbers | None) -> Numbers:
    """Find the corner of colour 0. Without `seats` it is the lowest from which the table looks so."""
    seat_corners, bits = np.array(corners(rules)), 1 << np.arange(CORNERS)
    if seats is None:
        views = np.isin((seat_corners[:, None] + np.arange(CORNERS)) % CORNERS, seat_corners) @ bits
        viewers = seat_corners[((_columns(seen, "seated_0") @ bits)[:, None] == views).argmax(axis=1)]
    else:  # The seat that acts may be a partner of colour 0.
        viewers = (seat_corners[seats] - seen[:, COLUMNS.index("turn")]) % CORNERS
    is_seated = np.isin((viewers[:, None] + np.arange(CORNERS)) % CORNERS, seat_corners)
    acting = np.take_along_axis(is_seated, _columns(seen, "mover", 2), axis=1)
    is_wrong = (is_seated != _columns(seen, "seated_0")).any(axis=1) | ~acting.all(axis=1)
    _refuse(is_wrong, f"has other seats than the rules '{rules}'")
    return viewers  # type: ignore[no-any-return]


def _check_pieces(rules: Rules, seen: Numbers) -> None:
    pieces, home = seen[:, :PIECE_ROWS].reshape(-1, CORNERS, PIECES), Geometry.of(rules).home
    _refuse(
        (pieces[:, :, :-1] > pieces[:, :, 1:]).any(axis=(1, 2)), "has a colour whose pieces are not ascending"
    )
    in_play = (pieces != home).sum(axis=2)
    _refuse(
        (in_play > rules.pieces * _columns(seen, "seated_0")).any(axis=1), "has more pieces than the rules"
    )
    dice = _columns(seen, "die_0", MAX_DICE)
    is_wrong = dice[:, rules.dice :].any(axis=1) | (dice[:, :-1] < dice[:, 1:]).any(axis=1)
    _refuse(is_wrong, f"must have at most {rules.dice} of its dice filled, with the highest first")


def _packed(rules: Rules, seen: Numbers, viewers: Numbers) -> PackedPositions:
    movers = seen[:, COLUMNS.index("mover")]
    colours = (np.arange(CORNERS) + movers[:, None]) % CORNERS  # as the viewer sees each packed colour
    by_colour = {
        name: np.take_along_axis(_columns(seen, f"{name}_0"), colours, axis=1)
        for name in ("seated", "finished", "unlocked", "misses")
    }
    fields = {
        "mover": ((movers + viewers) % CORNERS)[:, None],
        "turn": (_columns(seen, "turn", 1) + viewers[:, None]) % CORNERS,
        "dice": _columns(seen, "die_0", MAX_DICE),
        "finished": np.where(by_colour["seated"], by_colour["finished"], EMPTY_CORNER),
        "unlocked": by_colour["unlocked"] * rules.capture_to_unlock,
    }
    positions = np.zeros(len(seen), POSITION)
    pieces = np.take_along_axis(
        seen[:, :PIECE_ROWS].reshape(-1, CORNERS, PIECES), colours[:, :, None], axis=1
    )
    positions["pieces"] = piece_bytes(
        pieces, by_colour["misses"] * by_colour["seated"] * (rules.sure_six_after != "off")
    )
    for name, bits in FLAGS.items():
        items = fields[name] if name in fields else _columns(seen, name, 1)
        positions["flags"] |= items.astype(np.int64) @ (1 << bits.shift + bits.width * np.arange(bits.items))
    return positions
