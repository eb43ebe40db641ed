"""Throws as they were read, whatever they were read from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.dice import USUAL
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.throws import face_weights_by_kind
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import whole_number
from ludosim.report.wording import counted
from ludosim.rules.rules import Rules
from ludosim.rules.values import FACES

NOBODY = ""
_SUMS = ("total", "totals", "sum", "all")
SIX = FACES[-1]
_MOST_OF_A_FACE = 100_000_000
_SURELY_SORTED = 30  # so many throws, or rows of throws, are not in order by chance

Faces = NDArray[np.int64]
Turn = tuple[str, list[int]]  # a player, and faces that were written together


class Die(NamedTuple):
    """What throws are tested against."""

    chances: tuple[float, ...] = (1 / SIX,) * SIX
    words: str = "fair dice"

    @classmethod
    def of(cls, rules: Rules) -> Self:
        """The usual die of these rules. Its throws are independent, whichever others come between them."""
        if not compiled_rules(rules)["has_unfair_dice"].item():
            return cls()
        weights = face_weights_by_kind(rules)[USUAL]
        return cls(tuple((weights / weights.sum()).tolist()), "the rules' dice")

    @property
    def six(self) -> float:
        return self.chances[-1]

    @property
    def is_fair(self) -> bool:
        return len(set(self.chances)) == 1


class Throws(NamedTuple):
    counts: dict[str, Faces]  # of each face, by player
    own_order: dict[str, Faces]  # each player's throws; empty if their order is not known
    joint_order: Faces | None  # all the throws, if it is known how the players took turns
    reading: list[str]  # what was read as what, in sentences
    die: Die = Die()
    is_a_record: bool = False


def left_out_words(throws: int) -> list[str]:
    """Tell of the throws that were not made with the usual die."""
    why = "in which the rules made a 6 sure or impossible"
    return (
        [f"The tests of faces, waits and runs leave out {counted(throws, 'throw')} {why}."] if throws else []
    )


def in_order(turns: Sequence[Turn], reading: list[str], *, is_joint: bool) -> Throws:
    by_player = defaultdict[str, list[int]](list)
    for player, faces in turns:
        if faces:
            by_player[player] += faces
    own = {player: np.array(faces) for player, faces in by_player.items()}
    counts = {player: np.bincount(faces, minlength=SIX + 1)[1:] for player, faces in own.items()}
    if were_sorted(list(by_player.values())) or were_sorted([faces for _, faces in turns if faces]):
        return Throws(counts, {}, None, [*reading, "The faces were sorted, so their order is not tested."])
    joint = np.array([face for _, faces in turns for face in faces]) if is_joint else None
    return Throws(counts, own, joint, reading)


def were_sorted(lists: Sequence[list[int]]) -> bool:
    """Say whether someone sorted the throws. Short lists, such as "6 6 3", are sorted by chance."""
    if sum(len(faces) - 1 for faces in lists) < _SURELY_SORTED or any(len(faces) < 2 for faces in lists):
        return False
    rises, falls = (all(faces == sorted(faces, reverse=down) for faces in lists) for down in (False, True))
    return rises != falls


def tallied(tallies: Iterable[tuple[str, int, int]], reading: list[str]) -> Throws:
    """Add up tallies, each of which is a player, a face and how often it came up."""
    counts: defaultdict[str, Faces] = defaultdict(lambda: np.zeros(SIX, np.int64))
    for player, face, count in tallies:
        if player.casefold() in _SUMS:
            raise InputError(
                f"{player!r} may add up the others, and so count their throws twice; leave it out"
            )
        if count:
            counts[player][face - 1] += count
    return Throws(dict(counts), {}, None, [*reading, "A tally has no order, so only the faces are tested."])


def checked_count(count: object) -> int:
    return whole_number(count, 0, _MOST_OF_A_FACE)


def spelled_alike(names: Iterable[str]) -> list[str]:
    """Spell names that differ only in case or spacing, such as `ana` and `Ana`, as the first was spelled."""
    first: dict[str, str] = {}
    return [first.setdefault(" ".join(normalize("NFKC", name).casefold().split()), name) for name in names]
