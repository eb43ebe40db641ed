"""The kind `tournament`, and `ludosim.tournament`."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.report.parts import Part
from ludosim.runs.common_tables import with_swept_columns
from ludosim.runs.kind import Kind
from ludosim.runs.study import StudyResult, play_study
from ludosim.studies.tournament.options import TournamentOptions
from ludosim.studies.tournament.output import parts
from ludosim.studies.tournament.plan import tournament_plan
from ludosim.studies.tournament.tables import tournament_tables

KIND = Kind(tournament_plan, lambda results, _: tournament_tables(results), has_swept_columns=True)


@dataclass(frozen=True, repr=False, eq=False)
class Tournament(StudyResult):
    """What `ludosim.tournament` returns. docs/tasks/benchmark-a-bot.md defines every column.

    `ratings` has a row for each agent, best first, with its Elo rating and that rating's 95% interval.
    `win_matrix` has a row for each agent against each other one.
    """

    ratings: pd.DataFrame
    win_matrix: pd.DataFrame

    def _own_parts(self) -> Iterable[Part]:
        return parts({"ratings": self.ratings, "win_matrix": self.win_matrix})


@public_function(TournamentOptions)
def tournament(options: TournamentOptions) -> Tournament:
    """Rate agents by playing every line-up that they can make.

    For example:

        ludosim.tournament(["heuristic", "fast", "random"], games=10_000, seed=1).ratings
    """
    played = play_study(options)
    tables = with_swept_columns(tournament_tables(played.results), played.plan.config)
    warn_caller(warnings := played.faults())
    return Tournament(
        tables["ratings"],
        tables["win_matrix"],
        seed=played.plan.seed,
        warnings=warnings,
        folder=played.folder,
    )
