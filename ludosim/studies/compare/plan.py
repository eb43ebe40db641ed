"""The games of a comparison: the two agents at one table, or each by itself against the same opponents."""

from collections.abc import Mapping, Sequence
from itertools import product

from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import EACH_GAME, Fixture
from ludosim.arena.lineup import Lineup, checked_opponents
from ludosim.arena.match import Match
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import unique_label
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.runs.config.variants import BASE, Variant
from ludosim.runs.plan import AgentLoader, Key
from ludosim.studies.compare.options import CompareOptions

_NEW, _OLD = 0, 1


def comparison_matches(
    options: CompareOptions, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    """One match, or with `against` the new agent's and the old one's, on the same dice and seatings."""
    rules, entries = variants[BASE].rules, agents.load([options.new, options.old])
    if len(entries) != 2:
        raise InputError(f"a comparison takes two agents, the new and the old, not {len(entries)}")
    if options.against is None:
        lineups = [_shared_table(entries, rules)]
    else:
        with located("against"):
            opponents = checked_opponents(agents.load(options.against), rules)
        lineups = [Lineup.of((entry, *_labelled_apart(opponents, entries)), rules) for entry in entries]
    seatings = len(lineups[0].seatings)
    if not (rounds := options.max_games // (seatings * len(lineups))):
        raise InputError(f"max_games: must be at least {seatings * len(lineups)}, one round of the seatings")
    matches = {}
    for lineup in lineups:
        fixture = Fixture(
            rules,
            lineup,
            seed,
            options.max_rolls,
            further_counts=(EACH_GAME,),
            luck_adjusted=options.luck_adjusted,
        )
        matches[Key(BASE, " vs ".join(entry.label for entry in lineup.entries))] = Match(
            fixture, rounds * seatings
        )
    return matches


def _shared_table(entries: Sequence[Entry], rules: Rules) -> Lineup:
    """Every way to share the seats as evenly as can be, so that equal agents win half of the games each."""
    sides = Sides.of(rules)
    orders = [
        order for order in product((_NEW, _OLD), repeat=sides.count) if abs(2 * sum(order) - sides.count) <= 1
    ]
    return Lineup(tuple(entries), tuple(map(sides.seating, orders)))


def _labelled_apart(opponents: Sequence[Entry], compared: Sequence[Entry]) -> tuple[Entry, ...]:
    entries = list(compared)
    for label, agent in opponents:
        entries.append(Entry(unique_label(label, [entry.label for entry in entries]), agent))
    return tuple(entries[len(compared) :])
