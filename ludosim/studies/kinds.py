"""The kinds of experiment.

A kind says which matches to play, and what to make of their results. Saving, resuming, precision, the cluster
and `reproduce` know only matches, and so hold for every kind. To add one, add it here and to `Config.kind`.
"""

import math
import sys
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ludosim.agents.builtin.registry import AgentVersions, newest_versions
from ludosim.arena.match import Match, draw_seed
from ludosim.arena.result import MatchResult
from ludosim.errors import InputError, located
from ludosim.report.display import Part, write_parts
from ludosim.studies.balance.plan import balance_matches
from ludosim.studies.balance.tables import balance_tables
from ludosim.studies.balance.terminal import balance_parts
from ludosim.studies.config.agent_options import AgentOptions
from ludosim.studies.config.experiment import Config
from ludosim.studies.config.variants import Variant, expand_variants
from ludosim.studies.guide.plan import guide_matches, guide_tables
from ludosim.studies.guide.summary import guide_parts
from ludosim.studies.match.plan import NO_AGENTS, lineup_matches, tidy_tables
from ludosim.studies.match.terminal import lineup_parts
from ludosim.studies.plan import MAX_MATCHES, AgentLoader, Key, Plan, Tables
from ludosim.studies.precision import games_for
from ludosim.studies.tournament.plan import tournament_matches
from ludosim.studies.tournament.tables import tournament_tables
from ludosim.studies.tournament.terminal import tournament_parts


class Kind(NamedTuple):
    fields: tuple[str, ...]  # of a config, beyond those that every kind takes
    plan: Callable[[Config, Mapping[str, Variant], int, AgentLoader], dict[Key, Match]]
    tables: Callable[[Mapping[Key, MatchResult], Config], Tables]
    parts: Callable[[Tables], Iterable[Part]]

    def show(self, tables: Tables) -> None:
        write_parts(self.parts(tables), sys.stdout)


def _tournament(
    config: Config, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    if not config.agents:
        raise InputError(NO_AGENTS)
    with located("agents"):
        entries = agents.load(config.agents)
    agent_options, precision = AgentOptions(entries), config.precision
    matches: dict[Key, Match] = {}
    for _, group in groupby(variants, lambda label: variants[label].options):
        rules = {label: variants[label].rules for label in group}
        cast = agent_options.entries_in(variants[next(iter(rules))], entries)
        matches |= tournament_matches(cast, rules, seed, config.games, config.max_rolls)
        if len(matches) > MAX_MATCHES:
            raise InputError(f"that makes more tables than the limit of {MAX_MATCHES:,}; sweep less")
    if not precision:
        return matches
    return {key: _for_precision(match, precision, bool(config.games)) for key, match in matches.items()}


def _for_precision(table: Match, precision: float, capped: bool) -> Match:
    """Whole rounds that are enough for any rate. Tables that stopped apart would skew the win matrix."""
    seatings = len(table.fixture.lineup.seatings)
    games = math.ceil(games_for(precision) / seatings) * seatings
    return table._replace(
        games=min(games, table.games) if capped else games, precision=precision, stops_early=False
    )


KINDS = {
    "match": Kind(
        ("matches", "rotate"), lineup_matches, lambda results, _: tidy_tables(results), lineup_parts
    ),
    "tournament": Kind(
        (),
        _tournament,
        lambda results, _: {**tournament_tables(results), **tidy_tables(results)},
        tournament_parts,
    ),
    "balance": Kind(
        ("confirm", "confirm_games", "retune", "threshold", "threshold_percent", "pace"),
        balance_matches,
        balance_tables,
        balance_parts,
    ),
    "guide": Kind(("claims",), guide_matches, lambda results, _: guide_tables(results), guide_parts),
}


def plan_experiment(config: Config, base: Path, versions: AgentVersions | None = None) -> Plan:
    """Paths in the config start from `base`. Bare names of built-ins mean `versions`, or else the newest."""
    kind, usual = KINDS[config.kind], Config()
    for name, other in KINDS.items():
        for field in other.fields:
            if field not in kind.fields and getattr(config, field) != getattr(usual, field):
                raise InputError(f"{field} is for the kind {name!r}, not {config.kind!r}; take it out")
    seed = draw_seed() if config.seed is None else config.seed
    variants = expand_variants(config)
    agents = AgentLoader(base, versions or newest_versions())
    matches = kind.plan(config, variants.played, seed, agents)
    kept = {key: match._replace(keep_games=config.keep_games) for key, match in matches.items()}
    return Plan(config, seed, kept, variants.skipped, agents.versions)
