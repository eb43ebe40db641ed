"""The games of a comparison: the two agents at one table, or each by itself against the same opponents."""

from collections.abc import Sequence
from itertools import product
from typing import Annotated, Any

from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.arena.devices import AUTO, Device
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS, Fixture
from ludosim.arena.lineup import Lineup, load_opponents
from ludosim.arena.match import GameCount, Jobs, MaxRolls, Seed, draw_seed
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import YES_OR_NO, Model, unique_label
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides

NEW, OLD = 0, 1
DEFAULT_MAX_GAMES = 1_000_000


class ComparisonOptions(Model):
    max_games: GameCount = DEFAULT_MAX_GAMES
    seed: Seed | None = None
    jobs: Jobs | None = None
    device: Device = AUTO
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS
    luck_adjusted: Annotated[bool, YES_OR_NO] = False


def comparison_fixtures(
    new: Any, old: Any, against: Any, rules: Rules, options: ComparisonOptions
) -> tuple[Fixture, ...]:
    """One, or with `against` the new agent's and the old one's. Those have the same dice and seatings."""
    entries = load_entries([new, old])
    if len(entries) != 2:
        raise InputError(f"a comparison takes two agents, the new and the old, not {len(entries)}")
    if against is None:
        lineups = [_shared_table(entries, rules)]
    else:
        with located("against"):
            opponents = load_opponents(against, rules)
        lineups = [Lineup.of((entry, *_labelled_apart(opponents, entries)), rules) for entry in entries]
    if options.max_games < (fewest := sum(len(lineup.seatings) for lineup in lineups)):
        raise InputError(f"max_games: must be at least {fewest}, one round of the seatings")
    seed = draw_seed() if options.seed is None else options.seed
    return tuple(
        Fixture(rules, lineup, seed, options.max_rolls, luck_adjusted=options.luck_adjusted)
        for lineup in lineups
    )


def _shared_table(entries: Sequence[Entry], rules: Rules) -> Lineup:
    """Every way to share the seats as evenly as can be, so that equal agents win half of the games each."""
    sides = Sides.of(rules)
    orders = [
        order for order in product((NEW, OLD), repeat=sides.count) if abs(2 * sum(order) - sides.count) <= 1
    ]
    return Lineup(tuple(entries), tuple(map(sides.seating, orders)))


def _labelled_apart(opponents: Sequence[Entry], compared: Sequence[Entry]) -> tuple[Entry, ...]:
    entries = list(compared)
    for label, agent in opponents:
        entries.append(Entry(unique_label(label, [entry.label for entry in entries]), agent))
    return tuple(entries[len(compared) :])
