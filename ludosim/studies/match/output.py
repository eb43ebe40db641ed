"""What a run of line-ups shows."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ludosim.arena.result_tables import by_order_table, by_seat_table, standings_table, stats_table
from ludosim.report.parts import Chart, Detail, Excerpt, Heading, Paragraph, Part
from ludosim.report.wording import counted, listed
from ludosim.runs.store.tables import Tables
from ludosim.runs.sweep.columns import as_numbers, best_rate, grouped_by_sweep, has_rivals, numeric_sweeps
from ludosim.studies.match.findings import MOST_LINEUPS, match_findings

_PLOTS, _CURVE = "ludosim.studies.match.plots", "ludosim.runs.sweep.curves:curve"
_MOST_AGENTS_NAMED = 4


def parts(tables: Tables) -> Iterator[Part]:
    standings, stats, by_order = tables["standings"], tables["stats"], tables["by_order"]
    lineups = stats["match"].unique()
    yield Heading(_title(standings, stats))
    if 1 < len(lineups) <= MOST_LINEUPS:  # A terminal has no room for a column of line-ups.
        for lineup, own in standings.groupby("match", sort=False):
            yield Excerpt(grouped_by_sweep(standings_table(own))._replace(title=str(lineup)))
        yield Detail(grouped_by_sweep(standings_table(standings)))
    else:
        yield grouped_by_sweep(standings_table(standings))
    yield grouped_by_sweep(stats_table(stats))
    yield Detail(grouped_by_sweep(by_order_table(by_order)))
    yield Detail(grouped_by_sweep(by_seat_table(tables["by_seat"])))
    yield from match_findings(tables)
    yield Paragraph(
        "The chance that luck alone put any of these differences here is under 5%, however many were looked "
        "for. No clear difference does not mean none: more games may show one. In the tables, rates are for "
        "each seat held, and ± and brackets give 95% intervals."
    )
    yield from _curves(standings, stats)
    caption = "An agent to the right of the dashed line wins more than its share."
    yield Chart("Win rates", caption, f"{_PLOTS}:win_rates", [standings])
    caption = "The bands show how much single games vary. All players' throws count."
    yield Chart("Game length", caption, f"{_PLOTS}:game_length", [stats])
    caption = "If order did not matter, all would be near the dashed line."
    yield Chart("Wins by order of play", caption, f"{_PLOTS}:wins_by_order", [by_order])


def _title(standings: pd.DataFrame, stats: pd.DataFrame) -> str:
    """Say who plays, and in how many variants."""
    lineups, agents = stats["match"].unique(), standings["agent"].unique()
    variants = stats["variant"].nunique()
    who = listed(agents) if len(agents) <= _MOST_AGENTS_NAMED else counted(len(agents), "agent")
    who = str(lineups[0]) if len(lineups) == 1 else f"Win rates of {who}"
    return f"{who}, in {variants:,} variants" if variants > 1 else who


def _curves(standings: pd.DataFrame, stats: pd.DataFrame) -> Iterator[Chart]:
    swept = numeric_sweeps(stats)
    if swept and has_rivals(standings).any():
        caption = "The lines only join the values that were played." + _of_words(stats[swept[0]])
        yield Chart("Win rate along the sweep", caption, _CURVE, [standings, swept[0], best_rate(standings)])
    if rules := [name for name in swept if "." not in name]:
        caption = "All players' throws count." + _of_words(stats[rules[0]])
        yield Chart("Game length along the sweep", caption, _CURVE, [stats, rules[0], "mean_rolls"])


def _of_words(swept: "pd.Series[Any]") -> str:
    numbers = as_numbers(swept)
    has_words = numbers and numbers.values.isna().any()
    return " Values that are not numbers stand apart, to the right of the upright line." if has_words else ""
