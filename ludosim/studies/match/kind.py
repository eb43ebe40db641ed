"""The kind `match`, as the runs see it."""

from ludosim.runs.common_tables import tidy_tables, with_swept_columns
from ludosim.runs.kind import Kind
from ludosim.studies.match.config import MatchConfig
from ludosim.studies.match.plan import lineup_matches

MATCH = Kind(
    config=MatchConfig,
    plan=lineup_matches,
    tables=lambda results, config, _: with_swept_columns(tidy_tables(results), config),
)
