"""What is kept of many games: counts of integers, which add up alike in any order."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.lineup import Lineup
from ludosim.loop.games import PLACE_VALUES, Summaries
from ludosim.rules.board import CORNERS
from ludosim.rules.sides import has_winner


@dataclass
class Tally:
    """The first three count the games with each value."""

    outcomes: Counter[int] = field(default_factory=Counter)
    rolls: Counter[int] = field(default_factory=Counter)
    captures: Counter[int] = field(default_factory=Counter)
    timeouts: Counter[int] = field(default_factory=Counter)  # by entry
    signature: int = 0  # the sum of the games' fingerprints, modulo 2^64
    counter_sums: Counter[str] = field(default_factory=Counter)  # of counted games: see `summed_products`
    luck: Counter[tuple[int, str]] = field(default_factory=Counter)  # see luck/adjustment.py

    @classmethod
    def of(cls, summaries: Summaries, timeouts: Counter[int], counter_sums: Counter[str]) -> Self:
        outcomes, rolls, captures = (_counted(summaries[name]) for name in ("outcome", "rolls", "captures"))
        return cls(outcomes, rolls, captures, timeouts, int(summaries["fingerprint"].sum()), counter_sums)

    @property
    def games(self) -> int:
        return self.outcomes.total()

    def add(self, other: "Tally") -> None:
        self.outcomes.update(other.outcomes)
        self.rolls.update(other.rolls)
        self.captures.update(other.captures)
        self.timeouts.update(other.timeouts)
        self.counter_sums.update(other.counter_sums)
        self.luck.update(other.luck)
        self.signature = (self.signature + other.signature) % 2**64


def _counted(values: NDArray[Any]) -> Counter[int]:
    counts = np.bincount(values)
    seen = np.flatnonzero(counts)
    return Counter(dict(zip(seen.tolist(), counts[seen].tolist(), strict=True)))


def as_arrays(counter: Counter[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The values, ascending, and their counts."""
    values = sorted(counter)
    return np.array(values, np.int64), np.array([counter[value] for value in values], np.int64)


class Outcomes(NamedTuple):
    """A row for each distinct way that games went; `entries` and `places` have a column for each seat."""

    games: NDArray[np.int64]
    entries: NDArray[np.int64]
    first: NDArray[np.int64]
    places: NDArray[np.int64]

    @classmethod
    def of(cls, tally: Tally, lineup: Lineup) -> Self:
        codes, games = as_arrays(tally.outcomes)
        shape = (len(lineup.seatings), CORNERS, *[PLACE_VALUES] * CORNERS)
        seating, first, *places = np.unravel_index(codes, shape)
        entries = np.array(lineup.seatings)[seating]
        return cls(games, entries, first, np.column_stack(places[: entries.shape[1]]))

    def with_a_winner(self) -> "Outcomes":
        decided = has_winner(self.places)
        return Outcomes(*(column[decided] for column in self))

    def won_by(self, entry: int) -> NDArray[np.bool_]:
        return has_winner(self.places * (self.entries == entry))

    def count(self, rows: NDArray[np.bool_]) -> int:
        return int(self.games[rows].sum())
