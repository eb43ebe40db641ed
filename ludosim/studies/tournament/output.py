"""What a tournament shows."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from ludosim.arena.result_tables import FINAL_FIGURES, WIN_RATE, stats_table
from ludosim.report.parts import Chart, Column, Detail, Excerpt, Findings, Heading, Paragraph, Part, Table
from ludosim.report.wording import Row, counted, rate_with_interval
from ludosim.runs.store.tables import Tables
from ludosim.runs.sweep.columns import grouped_by_sweep
from ludosim.studies.tournament.findings import (
    VARIANTS_IN_FULL,
    Pairs,
    by_variant,
    rating_interval,
    tournament_findings,
    whole_points,
)

_PLOTS = "ludosim.studies.tournament.plots"
_MOST_SENTENCES = 30
_MATRIX_AGENTS = 12  # more columns do not fit in a terminal
_RATINGS: dict[str, Column] = {
    "Rank": lambda row: "" if math.isnan(row["rating"]) else row["rank"],
    "Rating": lambda row: whole_points(row["rating"]),
    "95% interval": partial(rating_interval, name="rating"),
    "Games": "games",
    "Won (95%)": partial(rate_with_interval, name="win_share"),
    **FINAL_FIGURES,
}


def parts(tables: Tables) -> Iterator[Part]:
    ratings, pairs = tables["ratings"], tables["win_matrix"]
    yield Heading(f"{counted(ratings['agent'].nunique(), 'agent')} in a tournament")
    yield grouped_by_sweep(
        Table(ratings, {"Agent": "agent"}, _RATINGS, {"Variant": "variant"}, "ratings", "Ratings")
    )
    groups, figures = {"Variant": "variant", "Agent": "agent"}, {"Games": "games", **WIN_RATE}
    head_to_head = Table(pairs, {"Opponent": "opponent"}, figures, groups, "win_matrix", "Head to head")
    yield Detail(grouped_by_sweep(head_to_head))
    if "stats" in tables:
        yield Detail(grouped_by_sweep(stats_table(tables["stats"])))
    if ratings["variant"].nunique() <= VARIANTS_IN_FULL:
        yield from map(Excerpt, _matrices(tables))
    yield Findings("", tournament_findings(tables)[:_MOST_SENTENCES])
    yield Paragraph(
        "Points are those of the ratings. Agents that are too close to order need not be equal: more games "
        "may part them."
    )
    caption = "Higher is stronger. Only gaps within a variant have a meaning."
    yield Chart("Ratings", caption, f"{_PLOTS}:ratings", [ratings])
    caption = "Of the games that one of the two won, the share that went to the row's agent."
    yield Chart("Head to head", caption, f"{_PLOTS}:win_matrix", [pairs])


def _matrices(tables: Tables) -> Iterator[Table | Paragraph]:
    variants = by_variant(tables)
    for variant, (ranked, pairs) in variants.items():
        yield _matrix(ranked[:_MATRIX_AGENTS], pairs, f" in {variant}" if len(variants) > 1 else "")
    words = "Of the games that one of the two won, that is the % that the row's agent won."
    are_more = tables["ratings"]["agent"].nunique() > _MATRIX_AGENTS
    which = f"all agents, not only the first {_MATRIX_AGENTS}, and " if are_more else ""
    yield Paragraph(f"{words} The table win_matrix has {which}the intervals.")


def _matrix(ranked: Sequence[Row], pairs: Pairs, where: str) -> Table:
    def share(opponent: str, agent: str) -> str:
        return "-" if agent == opponent else whole_points(100 * pairs[agent, opponent]["win_rate"])

    numbers = {row["agent"]: str(number) for number, row in enumerate(ranked, 1)}
    shares = {number: partial(share, opponent) for opponent, number in numbers.items()}
    return Table(list(numbers), {"": numbers.get, "Agent": str}, shares, title=f"Head to head{where}")
