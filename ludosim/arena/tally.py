"""What is kept of many games: counts of integers, which add up alike in any order."""

from array import array
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.fixture import EACH_GAME, SQUARES, Fixture
from ludosim.loop.counters import Counters, game_counts, summed_products
from ludosim.loop.games import PLACE_VALUES, Summaries
from ludosim.rules.board import CORNERS
from ludosim.rules.sides import Sides, has_winner, reported_ranking
from ludosim.stats.intervals import Trials

NO_WINNER = -1  # in `parts_won`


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
    # With a `reported_ranking`: games with a winner, by entry and the sum of its seats' final figures.
    figures: Counter[tuple[int, int]] = field(default_factory=Counter)
    # With EACH_GAME: what the first entry won of each game, and its luck in a luck-adjusted match. Unlike the
    # counts, these must be added in the order of the games.
    parts_won: "array[int]" = field(default_factory=lambda: array("b"))
    luck_by_game: "array[int]" = field(default_factory=lambda: array("q"))

    @classmethod
    def of(
        cls, fixture: Fixture, summaries: Summaries, timeouts: Counter[int], counter_sums: Counter[str]
    ) -> Self:
        outcomes, rolls, captures = (_counted(summaries[name]) for name in ("outcome", "rolls", "captures"))
        signature, figures = int(summaries["fingerprint"].sum()), _counted_figures(fixture, summaries)
        tally = cls(outcomes, rolls, captures, timeouts, signature, counter_sums, figures=figures)
        if EACH_GAME in fixture.further_counts:
            tally.parts_won.frombytes(_parts_won(fixture, summaries).tobytes())
        return tally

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
        self.figures.update(other.figures)
        self.parts_won += other.parts_won
        self.luck_by_game += other.luck_by_game
        self.signature = (self.signature + other.signature) % 2**64

    def figures_of(self, entry: int) -> Counter[int]:
        return Counter({total: games for (each, total), games in self.figures.items() if each == entry})


def counter_sums(fixture: Fixture, counters: Counters | None, summaries: Summaries) -> Counter[str]:
    if counters is None:
        return Counter()
    counts = game_counts(fixture.rules, counters, summaries)
    if SQUARES not in fixture.further_counts:
        del counts["squares"]
    return summed_products(counts)


def _parts_won(fixture: Fixture, summaries: Summaries) -> NDArray[np.int8]:
    places = summaries["places"][:, : fixture.rules.players]
    held = np.array(fixture.lineup.seatings)[summaries["seating"]] == 0
    parts = Sides.of(fixture.rules).parts_won_by(places, held)
    return np.where(has_winner(places), parts, NO_WINNER).astype(np.int8)


def _counted_figures(fixture: Fixture, summaries: Summaries) -> Counter[tuple[int, int]]:
    counted: Counter[tuple[int, int]] = Counter()
    if reported_ranking(fixture.rules):
        decided = has_winner(summaries["places"])
        entries = np.array(fixture.lineup.seatings)[summaries["seating"][decided]]
        figures = summaries["figures"][decided, : fixture.rules.players].astype(np.int64)
        for entry in range(len(fixture.lineup.entries)):
            totals = _counted((figures * (entries == entry)).sum(axis=1))
            counted.update({(entry, total): games for total, games in totals.items()})
    return counted


def _counted(values: NDArray[Any]) -> Counter[int]:
    return counter_of(np.bincount(values))


def counter_of(counts: NDArray[Any]) -> Counter[int]:
    """From an array that has a count for each value."""
    seen = np.flatnonzero(counts)
    return Counter(dict(zip(seen.tolist(), counts[seen].tolist(), strict=True)))


def as_arrays(counter: Counter[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The values, ascending, and their counts."""
    values = sorted(counter)
    return np.array(values, np.int64), np.array([counter[value] for value in values], np.int64)


@dataclass(frozen=True)
class Outcomes:
    """A row for each distinct way that games went; `entries` and `places` have a column for each seat."""

    sides: Sides
    games: NDArray[np.int64]
    entries: NDArray[np.int64]
    first: NDArray[np.int64]
    places: NDArray[np.int64]

    @classmethod
    def of(cls, tally: Tally, fixture: Fixture) -> Self:
        (codes, games), seatings = as_arrays(tally.outcomes), fixture.lineup.seatings
        shape = (len(seatings), CORNERS, *[PLACE_VALUES] * CORNERS)
        seating, first, *places = np.unravel_index(codes, shape)
        entries = np.array(seatings)[seating]
        return cls(
            Sides.of(fixture.rules), games, entries, first, np.column_stack(places[: entries.shape[1]])
        )

    def with_a_winner(self) -> "Outcomes":
        decided = has_winner(self.places)
        columns = self.games, self.entries, self.first, self.places
        return Outcomes(self.sides, *(column[decided] for column in columns))

    @cached_property
    def parts_won(self) -> NDArray[np.int64]:
        """By row and seat."""
        return self.sides.parts_won(self.places)

    @cached_property
    def _games_without_a_winner(self) -> int:
        return self.count(~has_winner(self.places))

    def won_by(self, entry: int) -> NDArray[np.int64]:
        """For each row, the parts of a win that the entry's sides took."""
        return self.sides.parts_won_by(self.places, self.entries == entry)

    def wins(self, parts: NDArray[np.int64]) -> Trials:
        """Of whoever took these parts of a win in each row."""
        whole = self.sides.win_parts
        wins, shared = int(self.games @ parts), int(self.games @ (parts * (whole - parts))) / whole**2
        return Trials(self.sides.in_wins(wins), self._games_without_a_winner, int(self.games.sum()), shared)

    def count(self, rows: NDArray[np.bool_]) -> int:
        return int(self.games[rows].sum())
