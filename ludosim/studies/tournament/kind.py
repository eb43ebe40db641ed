"""The kind `tournament`, as the runs see it."""

from ludosim.report.page_tables import PageTable, count_of
from ludosim.report.parts import Findings
from ludosim.report.wording import counted, interval, number
from ludosim.runs.common_tables import MEAN_FIGURES, STATS, WIN_RATE, tidy_tables
from ludosim.runs.config.experiment import Config
from ludosim.runs.kind import Chart, Kind
from ludosim.runs.sweep.columns import with_swept_columns
from ludosim.studies.tournament.findings import tournament_findings
from ludosim.studies.tournament.plan import tournament_plan
from ludosim.studies.tournament.tables import tournament_tables
from ludosim.studies.tournament.terminal import tournament_parts

_MOST_SENTENCES = 30

_RATINGS = PageTable(
    "ratings",
    "Ratings",
    {"Variant": "variant"},
    {"Agent": "agent"},
    {
        "Rank": count_of("rank"),
        "Rating": lambda row: number(row["rating"], 0),
        "95% interval": lambda row: interval(row, "rating", 0),
        "Games": count_of("games"),
    },
    MEAN_FIGURES,
)
_WIN_MATRIX = PageTable(
    "win_matrix",
    "Head to head",
    {"Variant": "variant"},
    {"Agent": "agent", "Opponent": "opponent"},
    {"Games": count_of("games"), **WIN_RATE},
)


class TournamentConfig(Config):
    """A tournament has no keys of its own."""


def _charts() -> list[Chart]:
    from ludosim.studies.tournament.plots import ratings, win_matrix

    return [
        Chart(
            ratings, "ratings", "Ratings", "Higher is stronger. Only gaps within a variant have a meaning."
        ),
        Chart(
            win_matrix,
            "win_matrix",
            "Head to head",
            "Of the games that one of the two won, the share that went to the row's agent.",
        ),
    ]


TOURNAMENT = Kind(
    config=TournamentConfig,
    plan=tournament_plan,
    tables=lambda results, config, _: with_swept_columns(
        {**tournament_tables(results), **tidy_tables(results)}, config
    ),
    parts=tournament_parts,
    title=lambda tables: counted(tables["ratings"]["agent"].nunique(), "agent") + " in a tournament",
    findings=lambda tables: [Findings("", tournament_findings(tables)[:_MOST_SENTENCES])],
    method="Points are those of the ratings. Agents that are too close to order need not be equal: more "
    "games may part them.",
    page_tables=(_RATINGS, _WIN_MATRIX, STATS),
    charts=_charts,
)
