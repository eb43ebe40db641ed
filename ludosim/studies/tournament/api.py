"""`ludosim.tournament`, which plays in memory and writes no folder."""

import warnings
from typing import Any, NamedTuple

import pandas as pd

from ludosim.agents.loading.entries import load_entries
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS
from ludosim.arena.match import MatchOptions, draw_seed, play_matches
from ludosim.progress import progress_bar
from ludosim.rules.rules import Rules, as_rules
from ludosim.studies.config.variants import BASE
from ludosim.studies.tournament.plan import tournament_matches
from ludosim.studies.tournament.tables import tournament_tables


class Tournament(NamedTuple):
    """What `ludosim.tournament` returns. docs/reference/ranking.md defines every column."""

    ratings: pd.DataFrame
    win_matrix: pd.DataFrame
    seed: int


def tournament(
    agents: Any,
    rules: Rules | str = "classic",
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    max_rolls: int = DEFAULT_MAX_ROLLS,
) -> Tournament:
    """Rate agents by playing every table that they can make up. The arguments are those of `match`."""
    options = MatchOptions(games=games, seed=seed, jobs=jobs, max_rolls=max_rolls)
    seed = draw_seed() if options.seed is None else options.seed
    variants = {BASE: as_rules(rules)}
    matches = tournament_matches(load_entries(agents), variants, seed, options.games, options.max_rolls)
    with progress_bar() as on_progress:
        results = dict(
            zip(matches, play_matches([*matches.values()], options.jobs, on_progress), strict=True)
        )
    for key, result in results.items():
        for warning in result.warnings:
            warnings.warn(f"{key.match}: {warning}", stacklevel=2)
    tables = tournament_tables(results)
    return Tournament(tables["ratings"], tables["win_matrix"], seed)
