"""What a tournament shows: its tables, and its findings in sentences."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import pandas as pd

from ludosim.arena.result_tables import FINAL_FIGURES, WIN_RATE, stats_table
from ludosim.report.parts import Chart, Column, Detail, Excerpt, Findings, Heading, Paragraph, Part, Table
from ludosim.report.wording import (
    Row,
    counted,
    interval,
    number,
    percent,
    rate_with_interval,
    shared_first_words,
)
from ludosim.runs.store.tables import Tables
from ludosim.runs.sweep.columns import grouped_by_sweep
from ludosim.stats.intervals import are_many

_PLOTS = "ludosim.studies.tournament.plots"
_MOST_SENTENCES = 30
_MATRIX_AGENTS = 12  # More columns do not fit in a terminal.
_RATINGS: dict[str, Column] = {
    "Rank": lambda row: "" if math.isnan(row["rating"]) else row["rank"],
    "Rating": lambda row: _whole_points(row["rating"]),
    "95% interval": lambda row: _rating_interval(row, "rating"),
    "Games": "games",
    "Won (95%)": partial(rate_with_interval, name="win_share"),
    **FINAL_FIGURES,
}

_VARIANTS_IN_FULL = 6
_EXAMPLES = 4

Pairs = Mapping[tuple[str, str], Row]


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
    if ratings["variant"].nunique() <= _VARIANTS_IN_FULL:
        yield from map(Excerpt, _matrices(tables))
    findings = tournament_findings(tables)
    if left_out := len(findings[_MOST_SENTENCES:]):
        findings[_MOST_SENTENCES:] = [
            f"The tables have what {counted(left_out, 'further sentence')} would say."
        ]
    yield Findings("", findings)
    yield Paragraph(
        "Points are those of the ratings. Agents that are too close to order need not be equal: more games "
        "may part them."
    )
    caption = "Higher is stronger. Only gaps within a variant have a meaning."
    yield Chart("Ratings", caption, f"{_PLOTS}:ratings", [ratings])
    caption = "Of the games that one of the two won, the share that went to the row's agent."
    yield Chart("Head to head", caption, f"{_PLOTS}:win_matrix", [pairs])


def _matrices(tables: Tables) -> Iterator[Table | Paragraph]:
    variants = _by_variant(tables)
    for variant, (ranked, pairs) in variants.items():
        yield _matrix(ranked[:_MATRIX_AGENTS], pairs, f" in {variant}" if len(variants) > 1 else "")
    words = "Of the games that one of the two won, that is the % that the row's agent won."
    are_more = tables["ratings"]["agent"].nunique() > _MATRIX_AGENTS
    which = f"all agents, not only the first {_MATRIX_AGENTS}, and " if are_more else ""
    yield Paragraph(f"{words} The table win_matrix has {which}the intervals.")


def _matrix(ranked: Sequence[Row], pairs: Pairs, where: str) -> Table:
    def share(opponent: str, agent: str) -> str:
        return "-" if agent == opponent else _whole_points(100 * pairs[agent, opponent]["win_rate"])

    numbers = {row["agent"]: str(number) for number, row in enumerate(ranked, 1)}
    shares = {number: partial(share, opponent) for opponent, number in numbers.items()}
    return Table(list(numbers), {"": numbers.get, "Agent": str}, shares, title=f"Head to head{where}")


def _by_variant(tables: Tables) -> dict[str, tuple[list[Row], Pairs]]:
    """Give each variant's agents, best first, and its pairs."""
    variants: dict[str, tuple[list[Row], Any]] = {}
    for row in tables["ratings"].to_dict("records"):
        variants.setdefault(row["variant"], ([], {}))[0].append(row)
    for row in tables["win_matrix"].to_dict("records"):
        variants[row["variant"]][1][row["agent"], row["opponent"]] = row
    return variants


def tournament_findings(tables: Tables) -> list[str]:
    """Say in plain sentences what the tables show."""
    variants, findings = _by_variant(tables), list[str]()
    if len(variants) > 1:
        findings += _across_variants(tables["ratings"], tables["rank_changes"].to_dict("records"))
    for variant, (ranked, pairs) in variants.items():
        sentences = [*_within_variant(ranked, pairs)] if len(variants) <= _VARIANTS_IN_FULL else []
        sentences += _games_without_winner(ranked)
        findings += [f"{variant}: {sentence}" if len(variants) > 1 else sentence for sentence in sentences]
    if "stats" in tables and "shared_first" in (stats := tables["stats"]) and stats["shared_first"].any():
        findings.append(shared_first_words(stats["shared_first"].sum(), stats["games"].sum()))
    return findings


def _within_variant(ranked: Sequence[Row], pairs: Pairs) -> Iterator[str]:
    if math.isnan(ranked[0]["rating"]):
        yield "Too few games had a winner to rate the agents."
        return
    top, *lower = (pairs[above["agent"], below["agent"]] for above, below in pairwise(ranked))
    many_without_winner = any(are_many(row["no_winner"], row["games"]) for row in ranked)
    yield _at_the_top(top, many_without_winner)
    if close := [f"{row['agent']} and {row['opponent']}" for row in lower if row["rating_gap_low"] <= 0]:
        why = "cannot be ordered" if many_without_winner else "are too close to order"
        yield f"These neighbours {why}: {_some(close)}."
    upsets = [row for row in pairs.values() if row["win_rate_low"] > 0.5 and row["rating_gap_high"] < 0]
    if upsets:
        cases = _some([f"{row['agent']} beats {row['opponent']}" for row in upsets])
        yield f"One number for each agent does not tell all. Though rated lower, {cases}."


def _at_the_top(top: Row, many_without_winner: bool) -> str:
    """Games that end early favour some agents, so where many did not end, only the bounds are given."""
    bounds = _rating_interval(top, "rating_gap")
    gap = f"{_whole_points(top['rating_gap'])} points (95% interval {bounds})"
    if many_without_winner:
        gap = f"{bounds} points, with 95% confidence and whoever would have won the games with no winner"
    if top["rating_gap_low"] > 0:
        return f"{top['agent']} is first, ahead of {top['opponent']} by {gap}."
    return f"{top['agent']} and {top['opponent']} cannot be told apart at the top: the gap is {gap}."


def _games_without_winner(ranked: Sequence[Row]) -> Iterator[str]:
    cases = [
        f"{row['agent']} won {percent(row['win_share_worst'])} at worst "
        f"and {percent(row['win_share_best'])} at best"
        for row in sorted(ranked, key=lambda row: -row["no_winner"])
        if row["no_winner"]
    ]
    if cases:
        yield (
            "Some games had no winner. The estimates leave them out, and the intervals allow for them. "
            f"With them, {_some(cases)}."
        )


def _across_variants(ratings: pd.DataFrame, changes: Sequence[Row]) -> Iterator[str]:
    rated = ratings.dropna(subset="rating")["variant"].nunique()
    real = [row for row in changes if row["real"]]
    if rated < 2:
        return
    if real:
        yield f"The ranking does not hold across the variants: {_pairs(len(real))} places beyond noise."
    elif are_many(ratings["no_winner"], ratings["games"]).any():
        yield "Too many games had no winner to say whether the ranking holds across the variants."
    elif changes:
        yield (
            f"The ranking holds across the {rated} variants as far as these games tell: "
            f"{_pairs(len(changes))} places, but within noise."
        )
    else:
        yield f"The ranking holds across the {rated} variants: no two agents change places."
    real.sort(key=lambda row: max(-row["rating_gap_low"], row["other_rating_gap_high"]))
    for row in real[:_EXAMPLES]:
        ahead, behind = _whole_points(row["rating_gap"]), _whole_points(-row["other_rating_gap"])
        yield (
            f"{row['agent']} is {ahead} points ahead of {row['opponent']} in {row['variant']!r}, "
            f"and {behind} behind in {row['other_variant']!r}."
        )


def _pairs(count: int) -> str:
    return "one pair of agents changes" if count == 1 else f"{count:,} pairs of agents change"


def _some(cases: Sequence[str]) -> str:
    more = [f"and {len(cases) - _EXAMPLES:,} more"] if len(cases) > _EXAMPLES else []
    return "; ".join([*cases[:_EXAMPLES], *more])


def _whole_points(value: float) -> str:
    return number(value, 0).replace(",", "")  # Ratings are written without commas.


def _rating_interval(row: Row, name: str) -> str:
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    decimals = 1 if min(abs(low), abs(high), high - low) < 2 else 0  # A near miss of 0 must show.
    return interval(row, name, decimals).replace(",", "")
