"""Tables for the terminal."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rich.text import Text

from ludosim.arena.result import MatchResult
from ludosim.report.terminal import console, table
from ludosim.report.wording import mean_with_margin, number, percent, rate_interval, rate_with_interval

if TYPE_CHECKING:  # a match on the command line is over sooner than pandas is imported
    import pandas as pd


def print_match(result: MatchResult) -> None:
    out, stats = console(), result.stats
    out.print(Text(result.lineup, "bold"))
    out.print(f"Rules: {result.rules}")
    for label, agent in result._fixture.lineup.entries:
        if basis := agent.basis(result.rules):
            out.print(f"{label} uses the {basis}")
    out.print(f"Seed {result.seed}; {stats['games']:,} games in {stats['seconds']:.2f} s")
    standings = [
        (
            row["agent"],
            row["seats"],
            f"{row['wins']:,}",
            percent(row["win_rate"]),
            rate_interval(row),
            percent(row["even_rate"]),
            mean_with_margin(row, "mean_place", 3),
        )
        for row in result._rows["standings"]
    ]
    out.print(
        table(["agent"], ["seats", "wins", "win rate", "95% interval", "if even", "mean place"], standings)
    )
    turns = zip(result._rows["by_order"], result._rows["by_seat"], strict=True)
    rows = [
        (order["order"], rate_with_interval(order), seat["seat"], rate_with_interval(seat))
        for order, seat in turns
    ]
    out.print(table([], ["order of play", "win rate (95%)", "seat", "win rate (95%)"], rows))
    quantiles = "median {median_rolls:,}; 90% of games take {rolls_p05:,} to {rolls_p95:,}".format_map(stats)
    out.print(f"Throws a game:   {mean_with_margin(stats, 'mean_rolls', 1)}; {quantiles}")
    out.print(f"Captures a game: {mean_with_margin(stats, 'mean_captures')}")
    out.print(f"Unfinished:      {stats['unfinished']:,}")


def print_matches(tables: Mapping[str, "pd.DataFrame"]) -> None:
    """Each line-up of an experiment, under each variant."""
    for name, stats in tables["stats"].groupby("match", sort=False):
        standings = tables["standings"]
        _print_variants(str(name), standings[standings["match"] == name], stats)
    console().print("Rates are for each seat held; ± is a 95% margin.")


def _print_variants(name: str, standings: "pd.DataFrame", stats: "pd.DataFrame") -> None:
    out, fewest, most = console(), stats["games"].min(), stats["games"].max()
    games = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    out.print(Text(f"{name}: {games} games in each variant", "bold"))
    rates = [
        (
            "" if repeated else row["variant"],
            row["agent"] if row["seats"] == 1 else f"{row['seats']} x {row['agent']}",
            percent(row["win_rate"]),
            rate_interval(row),
            percent(row["even_rate"]),
            number(row["mean_place"]),
        )
        for row, repeated in zip(standings.to_dict("records"), standings.duplicated("variant"), strict=True)
    ]
    out.print(table(["variant", "agent"], ["win rate", "95% interval", "if even", "place"], rates))
    counters = [
        (
            row["variant"],
            mean_with_margin(row, "mean_rolls", 1),
            mean_with_margin(row, "mean_captures"),
            rate_with_interval(row, "first_player_win_rate"),
        )
        for row in stats.to_dict("records")
    ]
    out.print(table(["variant"], ["throws", "captures", "first player wins"], counters))
