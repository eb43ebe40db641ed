"""The kind `match`: each line-up plays in each variant. Its tables are those that every run has."""

from collections.abc import Mapping

from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, default_games
from ludosim.game.notation import split_notation
from ludosim.game.state import checked_start
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import unique_label
from ludosim.runs.config.agent_options import AgentOptions
from ludosim.runs.config.variants import Variant, base_rules
from ludosim.runs.kind import Kind
from ludosim.runs.plan import MAX_MATCHES, AgentLoader, Key, most_games
from ludosim.studies.match.options import LineupOptions, MatchKeys


def lineup_matches(
    options: MatchKeys, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    if (count := len(variants) * (len(options.matches) + bool(options.agents))) > MAX_MATCHES:
        raise InputError(
            f"that makes {count:,} matches, and the limit is {MAX_MATCHES:,}; split the experiment"
        )
    agent_options = AgentOptions(variants.values(), agents)
    lineups = _lineups(options, agent_options)
    matches, is_adjusted = {}, bool(options.luck_adjusted)
    for name, (entries, own) in lineups.items():
        length = own if own.games or own.precision else options
        position = _start_position(options, name, own)
        for label, variant in variants.items():
            with located(f"{name}, in the variant {label!r}"):
                lineup = Lineup.of(agent_options.entries_in(variant, entries), variant.rules, options.rotate)
                with located("start"):
                    start = None if position is None else checked_start(position, variant.rules)
            fixture = Fixture(
                variant.rules, lineup, seed, options.max_rolls, luck_adjusted=is_adjusted, start=start
            )
            usual = most_games(length.precision) if length.precision else default_games(fixture)
            matches[Key(label, name)] = Match(fixture, length.games or usual, precision=length.precision)
    return matches


def _start_position(options: MatchKeys, name: str, lineup: LineupOptions) -> str | None:
    """Return the start's notation without its rules, since each variant has its own."""
    start = options.start if lineup.start is None else lineup.start
    if start is None:
        return None
    with located(f"{name}: start"):
        return split_notation(start, base_rules(options))[1]


def _lineups(options: MatchKeys, agents: AgentOptions) -> dict[str, tuple[tuple[Entry, ...], LineupOptions]]:
    given = {"agents": LineupOptions(agents=options.agents)} if options.agents else {}
    given |= {f"matches: item {number}: agents": each for number, each in enumerate(options.matches, 1)}
    if not given:
        raise InputError('no agents are named; add agents = ["heuristic", "random"] above the first [table]')
    lineups: dict[str, tuple[tuple[Entry, ...], LineupOptions]] = {}
    for place, each in given.items():
        with located(place):
            entries = agents.prepare(each.agents)
        name = each.name or " vs ".join(entry.label for entry in entries)
        lineups[unique_label(name, lineups)] = entries, each
    return lineups


KIND = Kind(lineup_matches, lambda results, options: {}, has_swept_columns=True)
