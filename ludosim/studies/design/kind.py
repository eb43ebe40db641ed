"""The kind `design`, as the runs see it."""

from ludosim.runs.kind import Kind
from ludosim.studies.design.config import DesignConfig
from ludosim.studies.design.search import design_stages
from ludosim.studies.design.tables import design_tables

DESIGN = Kind(
    config=DesignConfig,
    plan=lambda config, _, seed, agents: next(design_stages(config, seed, agents)),
    stages=design_stages,
    tables=lambda results, config, _: design_tables(results, config),
)
