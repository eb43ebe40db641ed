"""`ludosim.tournament`, which plays in memory and writes no folder."""

from typing import Any, NamedTuple

import pandas as pd

from ludosim.agents.loading.entries import load_entries
from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS
from ludosim.arena.match import MatchOptions, draw_seed, play_matches
from ludosim.arena.result_warnings import result_warnings
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.progress import progress_bar
from ludosim.report.html import as_html
from ludosim.report.parts import Part
from ludosim.rules.rules import Rules, as_rules
from ludosim.runs.config.variants import BASE
from ludosim.studies.tournament.output import parts
from ludosim.studies.tournament.plan import tournament_matches
from ludosim.studies.tournament.tables import tournament_tables


class Tournament(NamedTuple):
    """What `ludosim.tournament` returns. Jupyter shows it as the command does.

    `ratings` has a row for each agent, best first, with its Elo rating and that rating's 95% interval.
    `win_matrix` has a row for each agent against each other one. `seed` plays the same games again.
    docs/tasks/benchmark-a-bot.md defines every column.
    """

    ratings: pd.DataFrame
    win_matrix: pd.DataFrame
    seed: int

    def _parts(self) -> list[Part]:
        return [*parts({"ratings": self.ratings, "win_matrix": self.win_matrix}), f"Seed {self.seed}."]

    def _repr_html_(self) -> str:
        return as_html(self._parts())


def tournament(
    agents: Any,
    rules: Rules | str = "classic",
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    max_rolls: int = DEFAULT_MAX_ROLLS,
    device: str = "auto",
) -> Tournament:
    """Rate agents by playing every line-up that they can make. The arguments are those of `match`.

    The line-ups share `games` evenly, rounded up so that each agent has each seat equally often.
    It uses all cores by default, but one if an agent is a Python object, which other processes would copy.
    Nothing is saved: for a run folder, give `ludosim.run` a config of the kind "tournament".

        ludosim.tournament(["heuristic", "fast", "random"], games=10_000, seed=1).ratings
    """
    options = MatchOptions(games=games, seed=seed, jobs=jobs, device=device, max_rolls=max_rolls)
    seed = draw_seed() if options.seed is None else options.seed
    variants = {BASE: as_rules(rules)}
    entries = load_entries(agents)
    matches = tournament_matches(entries, variants, seed, options.games, options.max_rolls)
    executor = Executor(options.jobs or default_jobs(entries), options.device)
    with progress_bar() as on_progress:
        played = play_matches([*matches.values()], executor, on_progress)
    results = dict(zip(matches, played, strict=True))
    warn_caller(result_warnings(each._figures._replace(name=key.match) for key, each in results.items()))
    tables = tournament_tables(results)
    return Tournament(tables["ratings"], tables["win_matrix"], seed)
