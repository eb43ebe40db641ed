"""The kind `tournament`, as the runs see it."""

from ludosim.runs.common_tables import tidy_tables, with_swept_columns
from ludosim.runs.config.experiment import Config
from ludosim.runs.kind import Kind
from ludosim.studies.tournament.plan import tournament_plan
from ludosim.studies.tournament.tables import tournament_tables


class TournamentConfig(Config):
    """A tournament has no keys of its own."""


TOURNAMENT = Kind(
    config=TournamentConfig,
    plan=tournament_plan,
    tables=lambda results, config, _: with_swept_columns(
        {**tournament_tables(results), **tidy_tables(results)}, config
    ),
)
