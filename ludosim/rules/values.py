"""The limits of the rules' fields, and reading their values as people type them."""

import math
from collections.abc import Iterable
from typing import Any

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, is_no, one_of, real_number, split_list, whole_number
from ludosim.rules.board import BOARDS, LONGEST_ARM, cross

FACES = (1, 2, 3, 4, 5, 6)
MAX_PIECES = 4
MAX_DICE = 3
MAX_BONUS = 30
MAX_SQUARES = 2  # of jumps or of stars, in each quarter
MAX_JUMP_LENGTH = 12
MAX_MISSES = 15
MAX_WEIGHT = 100
FAIR_DIE = (1,) * len(FACES)
MAX_TURNS = 60
THIRD_SIX = ("lose_turn", "send_back", "off", "impossible")
PAST_A_START = range(1, max(board.quarter for board in (*BOARDS.values(), cross(LONGEST_ARM))))


def read_entry_faces(value: object) -> tuple[int, ...]:
    faces = _items(value)
    if [folded(face) for face in faces] == ["any"]:
        return FACES
    with located("each face (or 'any' for all six)"):
        return tuple(sorted({whole_number(face, 1, 6) for face in faces}))


def read_count_or_all(value: object) -> int | str:
    with located("if not 'all'"):
        return "all" if folded(value) == "all" else whole_number(value, 1, MAX_PIECES)


def read_three_sixes(value: object) -> str:
    return "off" if is_no(value) else one_of("value", value, THIRD_SIX)


def read_seconds_or_off(value: object) -> float | str:
    if value is None or (is_no(value) and folded(value) != "0"):
        return "off"
    with located("if not 'off'"):
        return real_number(value, 0.000001, 1_000_000)


def _items(value: object) -> list[Any]:
    if isinstance(value, str):
        return list(split_list(value))
    return list(value) if isinstance(value, Iterable) else [value]


def _squares_past_a_start(value: object) -> tuple[int, ...]:
    squares = {whole_number(each, PAST_A_START[0], PAST_A_START[-1]) for each in _items(value)}
    if len(squares) > MAX_SQUARES:
        raise InputError(f"give at most {MAX_SQUARES} squares, not {len(squares)}")
    return tuple(sorted(squares))


def read_jump_squares(value: object) -> tuple[int, ...]:
    if value is None or (folded(value) in ("off", "none", "no", "false")):
        return ()
    with located("each square (or 'off' for none)"):
        return _squares_past_a_start(value)


def read_stars(value: object) -> tuple[int, ...] | str:
    if folded(value) == "usual":
        return "usual"
    with located("each square (or 'usual')"):
        squares = () if is_no(value) or folded(value) == "none" else _squares_past_a_start(value)
    if not squares or len(squares) < len(_items(value)):
        raise InputError("give one square or two different ones; for no stars, set safe_stars=false")
    return squares


def read_die_weights(value: object) -> tuple[int, ...]:
    if len(weights := _items(value)) != len(FACES):
        raise InputError("give a weight for each of the six faces, such as 1,1,1,1,1,2")
    with located("each weight"):
        return tuple(whole_number(weight, 1, MAX_WEIGHT) for weight in weights)


def in_lowest_terms(weights: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(weight // math.gcd(*weights) for weight in weights)


def read_length_or_next(value: object) -> int | str:
    with located("if not 'next'"):
        return "next" if folded(value) == "next" else whole_number(value, 1, MAX_JUMP_LENGTH)


def read_count_or_off(value: object, most: int) -> int | str:
    if value is None or (is_no(value) and folded(value) != "0"):
        return "off"
    with located("if not 'off'"):
        return whole_number(value, 1, most)
