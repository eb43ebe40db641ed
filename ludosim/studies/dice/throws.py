"""Throws as they were read, whatever they were read from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from ludosim.errors import InputError, located
from ludosim.inputs import whole_number
from ludosim.rules.rules import FACES

NOBODY = ""
SIX = FACES[-1]
_MOST_OF_A_FACE = 100_000_000
_SURELY_SORTED = 30  # throws, or rows of them
_FACE = re.compile(r"[1-6]([.,]0+)?([eE][+]?0+)?")
_BETWEEN_FACES = re.compile(r"""[\s,;\[\](){}"']+""")

Faces = NDArray[np.int64]


class Turn(NamedTuple):
    """Faces that were written together: in a row, on a line or as one throw of several dice."""

    player: str
    faces: list[int]


class Throws(NamedTuple):
    counts: dict[str, Faces]  # of each face, by player
    own_order: dict[str, Faces]  # each player's throws; empty if their order is not known
    joint_order: Faces | None  # all the throws, if it is known how the players took turns
    reading: list[str]  # what was read as what, in sentences


def in_order(turns: Sequence[Turn], reading: list[str], *, is_joint: bool) -> Throws:
    by_player = defaultdict[str, list[int]](list)
    for player, faces in turns:
        if faces:
            by_player[player] += faces
    own = {player: np.array(faces) for player, faces in by_player.items()}
    counts = {player: np.bincount(faces, minlength=SIX + 1)[1:] for player, faces in own.items()}
    if _were_sorted(list(by_player.values())) or _were_sorted([each.faces for each in turns if each.faces]):
        return Throws(counts, {}, None, [*reading, "The faces were sorted, so their order is not tested."])
    joint = np.array([face for turn in turns for face in turn.faces]) if is_joint else None
    return Throws(counts, own, joint, reading)


def _were_sorted(lists: Sequence[list[int]]) -> bool:
    """A list of one face, or of sixes and the throw that ends them, is sorted whoever wrote it."""
    if sum(len(faces) - 1 for faces in lists) < _SURELY_SORTED or any(len(faces) < 2 for faces in lists):
        return False
    rises, falls = (all(faces == sorted(faces, reverse=down) for faces in lists) for down in (False, True))
    return rises != falls


def tallied(tallies: Iterable[tuple[str, int, int]], reading: list[str]) -> Throws:
    """Each is a player, a face and how often it came up."""
    counts: defaultdict[str, Faces] = defaultdict(lambda: np.zeros(SIX, np.int64))
    for player, face, count in tallies:
        if count:
            counts[player][face - 1] += count
    return Throws(dict(counts), {}, None, [*reading, "A tally has no order, so only the faces are tested."])


def is_face(text: str) -> bool:
    return bool(_FACE.fullmatch(text))


def words_of(text: str) -> list[str]:
    return [text] if is_face(text) else [word for word in _BETWEEN_FACES.split(text) if word]


def read_face(word: str, line: int) -> int:
    if not is_face(word):
        raise InputError(
            f"line {line}: {word[:40]!r} is not the face of a die; give each die by itself, from 1 to 6"
        )
    return int(word[0])


def read_count(text: str, line: int) -> int:
    with located(f"line {line}: the count"):
        if re.fullmatch(r"\d{1,3}[.,]\d{3}", text):
            raise InputError(f"{text!r} may be thousands or a fraction; write it with digits alone")
        return checked_count(re.sub(r"[.,]0+$", "", text))


def checked_count(count: object) -> int:
    return whole_number(count, 0, _MOST_OF_A_FACE)


def are_surely_throws(columns: Sequence[Sequence[int | None]]) -> bool:
    """Whether no column could be anything else. None is an empty cell.

    Seats and pieces never reach 6, the numbers of games count up, and the squares moved repeat the throw.
    """
    repeat = len(columns) > 1 and all(len({*row} - {None}) < 2 for row in zip(*columns, strict=True))
    filled = [[number for number in column if number is not None] for column in columns]
    return not repeat and all(SIX in numbers and not _only_counts_up(numbers) for numbers in filled)


def _only_counts_up(numbers: Sequence[int]) -> bool:
    least = min(numbers)
    return all(after in (before, before + 1, least) for before, after in pairwise(numbers))


class Spellings:
    """`ana` is `Ana`, in the spelling that came first."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def of(self, name: str) -> str:
        return self._first.setdefault(" ".join(normalize("NFKC", name).casefold().split()), name)
