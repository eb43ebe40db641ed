"""Tables for the terminal."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from ludosim.arena.devices import CPU
from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import seating_warnings
from ludosim.arena.rows import ADJUSTED
from ludosim.report.display import Heading, Part, TextTable
from ludosim.report.wording import (
    Row,
    count_or_parts,
    mean_of_games,
    number,
    percent,
    rate_interval,
    rate_with_interval,
    shared_first_words,
    with_margin,
)
from ludosim.runs.final_figures import figure_tables, figure_text, rankings_in
from ludosim.stats.intervals import are_many
from ludosim.studies.match.start import given_start, start_words

if TYPE_CHECKING:  # a match on the command line is over sooner than pandas is imported
    import pandas as pd

_NARROW_PLACES = 0.05  # a narrower interval needs a third decimal


def match_parts(result: MatchResult) -> Iterator[Part]:
    stats = result.stats
    yield Heading(result.lineup)
    yield f"Rules: {result.rules}"
    if "start" in stats:
        yield start_words(stats["start"])
    for label, agent in result._fixture.lineup.entries:
        if basis := agent.basis(result.rules):
            yield f"{label} uses the {basis}"
    place = "" if stats["device"] == CPU else f" on the {stats['device']}"
    yield f"Seed {result.seed}; {stats['games']:,} games in {stats['seconds']:.2f} s{place}"
    standings = [
        (
            row["agent"],
            row["seats"],
            count_or_parts(row["wins"]),
            percent(row["win_rate"]),
            rate_interval(row),
            percent(row["even_rate"]),
            _mean_place(row),
        )
        for row in result._rows["standings"]
    ]
    yield TextTable(
        ["agent"], ["seats", "wins", "win rate", "95% interval", "if even", "mean place"], standings
    )
    yield from seating_warnings(result._fixture.lineup.seatings)
    yield from figure_tables(result._rows["standings"])
    turns = zip(result._rows["by_order"], result._rows["by_seat"], strict=True)
    rows = [
        (order["order"], rate_with_interval(order), seat["seat"], rate_with_interval(seat))
        for order, seat in turns
    ]
    yield TextTable([], ["order of play", "win rate (95%)", "seat", "win rate (95%)"], rows)
    yield f"Throws a game:   {mean_of_games(stats, 'mean_rolls', 1)}{_spread_of_throws(stats)}"
    yield f"Captures a game: {mean_of_games(stats, 'mean_captures')}"
    yield f"Unfinished:      {stats['unfinished']:,}"
    if stats.get("shared_first"):
        yield shared_first_words(stats["shared_first"], stats["games"])
    if result._fixture.luck_adjusted:
        yield _luck_adjusted_table(result._rows["standings"], ["agent"])


def _spread_of_throws(stats: Row) -> str:
    if are_many(stats["unfinished"], stats["games"]):
        return ""
    return "; median {median_rolls:,}; 90% of games take {rolls_p05:,} to {rolls_p95:,}".format_map(stats)


def _mean_place(row: Row) -> str:
    is_narrow = row["mean_place_high"] - row["mean_place_low"] < _NARROW_PLACES
    return with_margin(row, "mean_place", 3 if is_narrow else 2)


def _luck_adjusted_table(standings: Iterable[Row], names: list[str]) -> TextTable:
    rows = [
        (
            *(row[name] for name in names),
            rate_with_interval(row),
            rate_with_interval(row, ADJUSTED),
            number(row["luck_adjusted_saving"], 1),
        )
        for row in standings
    ]
    return TextTable(names, ["win rate (95%)", "luck-adjusted (95%)", "times fewer games"], rows)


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
    yield TextTable(["variant", "agent"], ["win rate", "95% interval", "if even", "place", *rankings], rates)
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
    yield TextTable(["variant"], ["throws", "captures", "first player wins", *shared], counters)
