"""The kind `match`, as the runs see it."""

from collections.abc import Iterator

from ludosim.report.parts import Heading, Paragraph, Part
from ludosim.report.wording import counted
from ludosim.runs.common_tables import BY_ORDER, BY_SEAT, STANDINGS, STATS, tidy_tables
from ludosim.runs.kind import Chart, Kind
from ludosim.runs.plan import Tables
from ludosim.runs.sweep.columns import with_swept_columns
from ludosim.studies.match.config import MatchConfig
from ludosim.studies.match.findings import match_findings
from ludosim.studies.match.plan import lineup_matches
from ludosim.studies.match.terminal import lineup_parts


def _parts(tables: Tables) -> Iterator[Part]:
    yield from lineup_parts(tables)
    for heading, sentences in match_findings(tables):
        yield Heading(heading or "Findings")
        yield from (Paragraph(f"  {sentence}") for sentence in sentences)


def _title(tables: Tables) -> str:
    lineups = tables["stats"]["match"].unique()
    return str(lineups[0]) if len(lineups) == 1 else counted(len(lineups), "line-up")


def _charts() -> list[Chart]:
    from ludosim.runs.sweep.curves import (
        has_length_curve,
        has_win_rate_curve,
        length_curve,
        win_rate_curve,
    )
    from ludosim.studies.match.plots import game_length, win_rates, wins_by_order

    return [
        Chart(
            win_rate_curve,
            "standings",
            "Win rate along the sweep",
            "The lines only join the values that were played.",
            is_wanted=has_win_rate_curve,
        ),
        Chart(
            length_curve,
            "stats",
            "Game length along the sweep",
            "All players' throws count.",
            is_wanted=has_length_curve,
        ),
        Chart(
            win_rates,
            "standings",
            "Win rates",
            "An agent to the right of the dashed line wins more than its share.",
        ),
        Chart(
            game_length,
            "stats",
            "Game length",
            "The bands show how much single games vary. All players' throws count.",
        ),
        Chart(
            wins_by_order,
            "by_order",
            "Wins by order of play",
            "If order did not matter, all would be near the dashed line.",
        ),
    ]


MATCH = Kind(
    config=MatchConfig,
    plan=lineup_matches,
    tables=lambda results, config, _: with_swept_columns(tidy_tables(results), config),
    parts=_parts,
    title=_title,
    findings=match_findings,
    method="The chance that luck alone put any of these differences here is under 5%, however many were "
    "looked for. No clear difference does not mean none: more games may show one.",
    page_tables=(STANDINGS, STATS, BY_ORDER, BY_SEAT),
    charts=_charts,
)
