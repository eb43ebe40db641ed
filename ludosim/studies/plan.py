"""All the matches that a config asks for, checked before any is played."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from ludosim.agents.entries import Entry, load_entries
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, default_games, draw_seed
from ludosim.arena.result import MatchResult
from ludosim.arena.table import Fixture
from ludosim.errors import InputError, located
from ludosim.inputs import unique_label
from ludosim.studies.config import Config, LineupConfig
from ludosim.studies.variants import expand_variants

_TIMINGS = ("seconds", "games_per_second")


class Key(NamedTuple):
    variant: str
    match: str


class Plan(NamedTuple):
    config: Config
    seed: int
    matches: dict[Key, Match]
    skipped: dict[str, str]


def plan_experiment(config: Config) -> Plan:
    seed = draw_seed() if config.seed is None else config.seed
    variants = expand_variants(config.rules, config.variants, config.sweep)
    matches = {}
    for name, (entries, games) in _lineups(config).items():
        for variant, rules in variants.rules.items():
            with located(f"{name}, in the variant {variant!r}"):
                fixture = Fixture(rules, Lineup.of(entries, rules, config.rotate), seed, config.max_rolls)
            matches[Key(variant, name)] = Match(fixture, games or config.games or default_games(fixture))
    return Plan(config, seed, matches, variants.skipped)


def _lineups(config: Config) -> dict[str, tuple[tuple[Entry, ...], int | None]]:
    given = {"agents": LineupConfig(agents=config.agents)} if config.agents else {}
    given |= {f"matches: item {number}: agents": each for number, each in enumerate(config.matches, 1)}
    if not given:
        raise InputError('no agents are named; add agents = ["heuristic", "random"] above the first [table]')
    lineups: dict[str, tuple[tuple[Entry, ...], int | None]] = {}
    for place, each in given.items():
        with located(place):
            entries = load_entries(each.agents)
        name = each.name or " vs ".join(entry.label for entry in entries)
        lineups[unique_label(name, lineups)] = entries, each.games
    return lineups


def tidy_tables(keys: Sequence[Key], results: Sequence[MatchResult]) -> dict[str, pd.DataFrame]:
    """Every match's tables, stacked. They hold no timings, so equal runs give equal tables."""
    parts: dict[str, list[dict[str, object]]] = {"standings": [], "stats": [], "by_order": [], "by_seat": []}
    for key, result in zip(keys, results, strict=True):
        stats = {name: value for name, value in result.stats.items() if name not in _TIMINGS}
        for name, rows in parts.items():
            own = [stats] if name == "stats" else getattr(result, name).to_dict("records")
            rows.extend(key._asdict() | row for row in own)
    return {name: pd.DataFrame(rows) for name, rows in parts.items()}
