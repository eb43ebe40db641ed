"""The kind `balance`, as the runs see it."""

from ludosim.report.page_tables import PageTable
from ludosim.report.wording import Row
from ludosim.runs.common_tables import BY_ORDER, BY_SEAT, STATS
from ludosim.runs.kind import Chart, Kind
from ludosim.studies.balance.config import BalanceConfig
from ludosim.studies.balance.findings import balance_findings, balance_title
from ludosim.studies.balance.modes import HEADINGS, PLAYERS_HEADINGS, figure_cells
from ludosim.studies.balance.plan import balance_matches
from ludosim.studies.balance.tables import balance_tables
from ludosim.studies.balance.terminal import balance_parts
from ludosim.studies.balance.wording import MEASURES, Verdict, change, measure_text, players_range


def _verdict(row: Row) -> str:
    return (
        f"{row['verdict']}: {players_range(row)}"
        if row["verdict"] == Verdict.DEPENDS
        else str(row["verdict"])
    )


_DIFFERENCES = PageTable(
    "differences",
    "Differences",
    {"Variant": "variant", "Against": "compared_with", "Player": "player"},
    {"Measure": lambda row: MEASURES[row["measure"]].words},
    {
        "Base": lambda row: measure_text(row["measure"], row["base_value"]),
        "Value": lambda row: measure_text(row["measure"], row["value"]),
        "Change": change,
        "Verdict": _verdict,
    },
)
_CROSS_CHECKS = _DIFFERENCES._replace(name="cross_checks", title="The same changes with other players")
_MODES = PageTable(
    "modes",
    "Each set of rules by itself",
    {"Variant": "variant", "Player": "player"},
    {},
    {"Fairness": lambda row: str(row["fairness"])},
    figure_cells(*(name for name in HEADINGS if name != "largest_edge"), headings=PLAYERS_HEADINGS),
    sortable=True,
)


def _charts() -> list[Chart]:
    from ludosim.studies.balance.plots import amount_changes, rate_changes

    return [
        Chart(
            rate_changes,
            "differences",
            "Edges and comebacks",
            "A change is real if its interval misses 0, and matters beyond the shaded band.",
        ),
        Chart(
            amount_changes,
            "differences",
            "Length, choices and captures",
            "Each change is a percentage of the figure in the base.",
        ),
    ]


BALANCE = Kind(
    config=BalanceConfig,
    plan=balance_matches,
    tables=lambda results, config, _: balance_tables(results, config),
    parts=balance_parts,
    title=balance_title,
    findings=balance_findings,
    method="The players are bots, so the figures show what a rule does to competent play, "
    "not what people do.",
    page_tables=(_DIFFERENCES, _MODES, _CROSS_CHECKS, STATS, BY_ORDER, BY_SEAT),
    charts=_charts,
)
