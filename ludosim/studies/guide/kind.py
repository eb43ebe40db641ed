"""The kind `guide`, as the runs see it."""

from ludosim.runs.kind import Kind
from ludosim.studies.guide.config import GuideConfig
from ludosim.studies.guide.plan import guide_matches, guide_tables

GUIDE = Kind(
    config=GuideConfig,
    plan=guide_matches,
    tables=lambda results, _, jobs: guide_tables(results, jobs),
)
