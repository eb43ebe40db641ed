"""The kind `design`, as the runs see it."""

from ludosim.report.page_tables import PageTable
from ludosim.report.wording import capitalised
from ludosim.runs.kind import Chart, Kind
from ludosim.studies.balance.modes import figure_cells
from ludosim.studies.design.config import DesignConfig
from ludosim.studies.design.findings import design_findings, design_title
from ludosim.studies.design.search import design_stages
from ludosim.studies.design.tables import design_tables
from ludosim.studies.design.terminal import design_parts

_DESIGNS = PageTable(
    "designs",
    "The finalists, the best first",
    {},
    {"Mode": lambda row: f"{row['rank']}. {capitalised(row['in_words'])}"},
    {"Fits": lambda row: "yes" if row["meets"] else "no"},
    figure_cells("minutes", "throws", "first_edge", "skill", "comebacks", "hopeless_share", "decided_at"),
    sortable=True,
)
_STYLES = PageTable(
    "styles",
    "The finalists under other styles of play",
    {"Mode": "variant"},
    {"Style": "style"},
    {},
    figure_cells("minutes", "throws", "first_edge", "captures", "comebacks"),
)


def _charts() -> list[Chart]:
    from ludosim.studies.design.plots import trade_off

    caption = "Each dot is a mode. One may miss a range that you want of a measure that is not shown."
    return [Chart(trade_off, "candidates", "The trade-off", caption, more_tables=["wishes"])]


DESIGN = Kind(
    config=DesignConfig,
    plan=lambda config, _, seed, agents: next(design_stages(config, seed, agents)),
    stages=design_stages,
    tables=lambda results, config, _: design_tables(results, config),
    parts=design_parts,
    title=design_title,
    findings=design_findings,
    method="The players are bots. Strong play is expectimax:depth=1, once it has learned the rules.",
    page_tables=(_DESIGNS, _STYLES),
    charts=_charts,
)
