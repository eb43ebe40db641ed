"""The kinds of experiment.

A kind says which matches to play, and what to make of their results. Saving, resuming, precision, the cluster
and `reproduce` know only matches, and so hold for every kind. To add one, add it here and to `Config.kind`.
"""

import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ludosim.agents.builtin.registry import AgentVersions, newest_versions
from ludosim.arena.match import Match, draw_seed
from ludosim.arena.result import MatchResult
from ludosim.errors import InputError
from ludosim.report.display import Part, write_parts
from ludosim.studies.balance.plan import balance_matches
from ludosim.studies.balance.tables import balance_tables
from ludosim.studies.balance.terminal import balance_parts
from ludosim.studies.common_tables import tidy_tables
from ludosim.studies.config.experiment import Config
from ludosim.studies.config.variants import Variant, expand_variants
from ludosim.studies.guide.plan import guide_matches, guide_tables
from ludosim.studies.guide.summary import guide_parts
from ludosim.studies.match.plan import lineup_matches
from ludosim.studies.match.terminal import lineup_parts
from ludosim.studies.plan import AgentLoader, Key, Plan, Tables
from ludosim.studies.tournament.plan import tournament_plan
from ludosim.studies.tournament.tables import tournament_tables
from ludosim.studies.tournament.terminal import tournament_parts


class Kind(NamedTuple):
    fields: tuple[str, ...]  # of a config, beyond those that every kind takes
    plan: Callable[[Config, Mapping[str, Variant], int, AgentLoader], dict[Key, Match]]
    tables: Callable[[Mapping[Key, MatchResult], Config], Tables]
    parts: Callable[[Tables], Iterable[Part]]

    def show(self, tables: Tables) -> None:
        write_parts(self.parts(tables), sys.stdout)


KINDS = {
    "match": Kind(
        ("matches", "rotate"), lineup_matches, lambda results, _: tidy_tables(results), lineup_parts
    ),
    "tournament": Kind(
        (),
        tournament_plan,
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
