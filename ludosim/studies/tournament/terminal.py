"""A tournament's tables in the terminal."""

import math
from collections.abc import Iterator, Sequence

from ludosim.report.page_tables import text_table
from ludosim.report.parts import Heading, Part, Table
from ludosim.report.wording import Row, percent, rate_interval
from ludosim.runs.final_figures import figure_tables
from ludosim.runs.plan import Tables
from ludosim.studies.tournament.findings import (
    VARIANTS_IN_FULL,
    Pairs,
    by_variant,
    rating_interval,
    tournament_findings,
    whole_points,
)

_MATRIX_AGENTS = 12  # more columns do not fit in a terminal


def tournament_parts(tables: Tables) -> Iterator[Part]:
    variants = by_variant(tables)
    for variant, (ranked, pairs) in variants.items():
        if len(variants) > 1:
            yield Heading(variant)
        yield _leaderboard(ranked)
        if len(variants) <= VARIANTS_IN_FULL:
            yield from figure_tables(ranked)
            yield "Of the games that one of the two won, the % that the row's agent won:"
            yield _matrix(ranked[:_MATRIX_AGENTS], pairs)
            if len(ranked) > _MATRIX_AGENTS:
                yield f"Those are the first {_MATRIX_AGENTS}; the table win_matrix has all."
    yield from tournament_findings(tables)


def _leaderboard(ranked: Sequence[Row]) -> Table:
    rows = [
        (
            "" if math.isnan(row["rating"]) else row["rank"],
            row["agent"],
            whole_points(row["rating"]),
            rating_interval(row, "rating"),
            f"{row['games']:,}",
            percent(row["win_share"]),
            rate_interval(row, "win_share"),
        )
        for row in ranked
    ]
    return text_table(["#", "agent"], ["rating", "95% interval", "games", "won", "95% interval"], rows)


def _matrix(ranked: Sequence[Row], pairs: Pairs) -> Table:
    def cell(agent: str, opponent: str) -> str:
        return "-" if agent == opponent else whole_points(100 * pairs[agent, opponent]["win_rate"])

    agents = [row["agent"] for row in ranked]
    numbers = [str(rank) for rank in range(1, len(agents) + 1)]
    rows = [
        (rank, agent, *(cell(agent, opponent) for opponent in agents))
        for rank, agent in zip(numbers, agents, strict=True)
    ]
    return text_table(["", "agent"], numbers, rows)
