"""The matches of the kind `match`: each line-up in each variant."""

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
from ludosim.runs.plan import MAX_MATCHES, AgentLoader, Key
from ludosim.runs.precision import most_games
from ludosim.studies.match.options import LineupOptions, MatchKeys


def lineup_matches(
    config: MatchKeys, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    if (count := len(variants) * (len(config.matches) + bool(config.agents))) > MAX_MATCHES:
        raise InputError(
            f"that makes {count:,} matches, and the limit is {MAX_MATCHES:,}; split the experiment"
        )
    lineups = _lineups(config, agents)
    agent_options = AgentOptions((entry for entries, _ in lineups.values() for entry in entries), agents)
    matches = {}
    for name, (entries, own) in lineups.items():
        length = own if own.games or own.precision else config
        position = _start_position(config, name, own)
        for label, variant in variants.items():
            with located(f"{name}, in the variant {label!r}"):
                lineup = Lineup.of(agent_options.entries_in(variant, entries), variant.rules, config.rotate)
                with located("start"):
                    start = None if position is None else checked_start(position, variant.rules)
            fixture = Fixture(
                variant.rules,
                lineup,
                seed,
                config.max_rolls,
                luck_adjusted=bool(config.luck_adjusted),
                start=start,
            )
            usual = most_games(length.precision) if length.precision else default_games(fixture)
            matches[Key(label, name)] = Match(fixture, length.games or usual, precision=length.precision)
    return matches


def _start_position(config: MatchKeys, name: str, lineup: LineupOptions) -> str | None:
    """Its notation without the rules, since each variant has its own."""
    start = config.start if lineup.start is None else lineup.start
    if start is None:
        return None
    with located(f"{name}: start"):
        return split_notation(start, base_rules(config))[1]


def _lineups(config: MatchKeys, agents: AgentLoader) -> dict[str, tuple[tuple[Entry, ...], LineupOptions]]:
    given = {"agents": LineupOptions(agents=config.agents)} if config.agents else {}
    given |= {f"matches: item {number}: agents": each for number, each in enumerate(config.matches, 1)}
    if not given:
        raise InputError('no agents are named; add agents = ["heuristic", "random"] above the first [table]')
    lineups: dict[str, tuple[tuple[Entry, ...], LineupOptions]] = {}
    for place, each in given.items():
        with located(place):
            entries = agents.load(each.agents)
        name = each.name or " vs ".join(entry.label for entry in entries)
        lineups[unique_label(name, lineups)] = entries, each
    return lineups
