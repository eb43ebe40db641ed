"""Who sits where."""

from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import Self

from ludosim.agents.loading.entries import Entry
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides

Seating = tuple[int, ...]  # the entry in each seat


@dataclass(frozen=True)
class Lineup:
    entries: tuple[Entry, ...]
    seatings: tuple[Seating, ...]  # game i uses number i mod their count; the order is fixed for good

    @classmethod
    def of(cls, entries: tuple[Entry, ...], rules: Rules, rotate: bool = True) -> Self:
        first = _first_seating(len(entries), rules)
        return cls(entries, _arrangements(first, Sides.of(rules)) if rotate else (first,))

    def seats_held(self, entry: int) -> int:
        return self.seatings[0].count(entry)

    def describe(self, rules: Rules) -> str:
        """Such as `heuristic against 3 x random, in 4 seatings`."""
        first = self.seatings[0]
        if len(self.entries) == 1:
            return f"{self.entries[0].label} in all {rules.players} seats"
        teams = _teams(first, Sides.of(rules))
        # Those who play alone are named once for all their seats.
        sides = teams if len(teams[0]) > 1 else [[each] * first.count(each) for each in sorted(set(first))]
        seatings = f"in {len(self.seatings)} seatings" if len(self.seatings) > 1 else "in fixed seats"
        return f"{' against '.join(map(self._side_name, sides))}, {seatings}"

    def _side_name(self, side: list[int]) -> str:
        labels = [self.entries[entry].label for entry in side]
        if len(set(side)) == 1 < len(side):
            return f"{len(side)} x {labels[0]}"
        return " and ".join(labels)


def checked_opponents(entries: tuple[Entry, ...], rules: Rules) -> tuple[Entry, ...]:
    """The entries, if they can fill the seats beside an agent in the first one."""
    if len(entries) not in (1, rules.players - 1):
        raise InputError(
            f"give one for all the other seats, or one for each of the {rules.players - 1}, "
            f"not {len(entries)}"
        )
    return entries


def _first_seating(count: int, rules: Rules) -> Seating:
    if count == rules.players:
        return tuple(range(count))
    if count == 1:
        return (0,) * rules.players
    if count == 2:
        sides = Sides.of(rules)
        return sides.seating((0,) + (1,) * (sides.count - 1))
    raise InputError(
        f"{count} agents cannot fill {rules.players} seats; give one for each seat, one to play itself, "
        "or two, of which the second takes all the seats but one"
    )


@cache
def _arrangements(first: Seating, sides: Sides) -> tuple[Seating, ...]:
    """All that keep the teams together."""
    return tuple(
        sorted({each for each in permutations(first) if _teams(each, sides) == _teams(first, sides)})
    )


def _teams(seating: Seating, sides: Sides) -> list[list[int]]:
    """The entries of each side, whatever their seats."""
    return sorted(sorted(seating[seat] for seat in sides.seats_of(side)) for side in range(sides.count))
