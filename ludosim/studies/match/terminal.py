"""Tables for the terminal."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from ludosim.arena.result_tables import start_words
from ludosim.arena.rows import ADJUSTED
from ludosim.report.page_tables import text_table
from ludosim.report.parts import Heading, Part, Table
from ludosim.report.wording import (
    Row,
    mean_of_games,
    number,
    percent,
    rate_interval,
    rate_with_interval,
)
from ludosim.runs.final_figures import figure_text, rankings_in
from ludosim.studies.match.start import given_start

if TYPE_CHECKING:  # a match on the command line is over sooner than pandas is imported
    import pandas as pd


def _luck_adjusted_table(standings: Iterable[Row], names: list[str]) -> Table:
    rows = [
        (
            *(row[name] for name in names),
            rate_with_interval(row),
            rate_with_interval(row, ADJUSTED),
            number(row["luck_adjusted_saving"], 1),
        )
        for row in standings
    ]
    return text_table(names, ["win rate (95%)", "luck-adjusted (95%)", "times fewer games"], rows)


def lineup_parts(tables: Mapping[str, "pd.DataFrame"]) -> Iterator[Part]:
    """Each line-up of an experiment, under each variant."""
    for name, stats in tables["stats"].groupby("match", sort=False):
        standings = tables["standings"]
        yield from _variant_parts(str(name), standings[standings["match"] == name], stats)
    yield "Rates are for each seat held; ± and brackets give 95% intervals."


def _variant_parts(name: str, standings: "pd.DataFrame", stats: "pd.DataFrame") -> Iterator[Part]:
    fewest, most = stats["games"].min(), stats["games"].max()
    games = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    yield Heading(f"{name}: {games} games in each variant")
    if start := given_start(stats):
        yield start_words(start)
    records = standings.to_dict("records")
    rankings = rankings_in(records)
    rates = [
        (
            "" if repeated else row["variant"],
            row["agent"] if row["seats"] == 1 else f"{row['seats']} x {row['agent']}",
            percent(row["win_rate"]),
            rate_interval(row),
            percent(row["even_rate"]),
            number(row["mean_place"]),
            *(figure_text(row, ranking) for ranking in rankings),
        )
        for row, repeated in zip(records, standings.duplicated("variant"), strict=True)
    ]
    yield text_table(["variant", "agent"], ["win rate", "95% interval", "if even", "place", *rankings], rates)
    if ADJUSTED in standings:
        yield _luck_adjusted_table(records, ["variant", "agent"])
    shared = ["shared first"] if "shared_first" in stats else []
    counters = [
        (
            row["variant"],
            mean_of_games(row, "mean_rolls", 1),
            mean_of_games(row, "mean_captures"),
            rate_with_interval(row, "first_player_win_rate"),
            *(f"{row['shared_first']:,}" for _ in shared),
        )
        for row in stats.to_dict("records")
    ]
    yield text_table(["variant"], ["throws", "captures", "first player wins", *shared], counters)
