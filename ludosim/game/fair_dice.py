"""Dice that a person can check afterwards. docs/formats/records.md fixes for good how they are derived."""

import hashlib
import secrets
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from ludosim.game.state import State
from ludosim.rules.rules import Rules
from ludosim.rules.values import FAIR_DIE

Opening = tuple[tuple[int, int], ...]  # (seat, face) of each throw for the right to begin


@dataclass(frozen=True)
class FairDice:
    """Show `commitment` before the first throw, and `secret` after the last."""

    secret: str = field(default_factory=lambda: secrets.token_hex(32), repr=False)

    @property
    def commitment(self) -> str:
        return _sha256(self.secret)

    def throw(self, state: State, number: int) -> tuple[int, ...]:
        """Return the faces of the game's throw `number`, which is due in `state`. Throws count from 1."""
        purposes = (f"throw {number} die {die + 1}" for die in range(state.rules.dice))
        return tuple(self._face(purpose, state._face_weights) for purpose in purposes)

    def opening_draw(self, rules: Rules) -> tuple[int, Opening]:
        """Return the seat that begins, and the throws that decided it under `highest_roll`."""
        if rules.first_player != "highest_roll":
            return self._below(rules.players, "first") if rules.first_player == "random" else 0, ()
        seats, thrown = list(range(rules.players)), list[tuple[int, int]]()
        while len(seats) > 1:
            faces = {
                seat: self._face(f"opening {count}") for count, seat in enumerate(seats, len(thrown) + 1)
            }
            thrown += faces.items()
            seats = [seat for seat in seats if faces[seat] == max(faces.values())]
        return seats[0], tuple(thrown)

    def _face(self, purpose: str, weights: Sequence[int] = FAIR_DIE) -> int:
        return 1 + bisect_right(list(accumulate(weights)), self._below(sum(weights), purpose))

    def _below(self, limit: int, purpose: str) -> int:
        """Taking the remainder of 256 bits favours no outcome by more than 2^-256."""
        return int(_sha256(f"{purpose} {self.secret}"), 16) % limit


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
