"""Tables for the terminal."""

from collections.abc import Mapping

from rich.text import Text

from ludosim.arena.result import MatchResult
from ludosim.report.layout import console, table
from ludosim.report.wording import mean_with_margin, number, percent, rate_interval, rate_with_interval


def print_match(result: MatchResult) -> None:
    out, stats = console(), result.stats
    out.print(Text(result.lineup, "bold"))
    out.print(f"Rules: {result.rules}")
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
        for row in result.standings.to_dict("records")
    ]
    out.print(
        table(["agent"], ["seats", "wins", "win rate", "95% interval", "if even", "mean place"], standings)
    )
    turns = zip(result.by_order.to_dict("records"), result.by_seat.to_dict("records"), strict=True)
    rows = [
        (order["order"], rate_with_interval(order), seat["seat"], rate_with_interval(seat))
        for order, seat in turns
    ]
    out.print(table([], ["order of play", "win rate (95%)", "seat", "win rate (95%)"], rows))
    quantiles = "median {median_rolls:,}; 90% of games take {rolls_p05:,} to {rolls_p95:,}".format_map(stats)
    out.print(f"Throws a game:   {mean_with_margin(stats, 'mean_rolls', 1)}; {quantiles}")
    out.print(f"Captures a game: {mean_with_margin(stats, 'mean_captures')}")
    out.print(f"Unfinished:      {stats['unfinished']:,}")


def print_variants(title: str, results: Mapping[str, MatchResult]) -> None:
    """One line-up, under each variant."""
    out = console()
    out.print(Text(title, "bold"))
    standings = [
        (
            "" if index else variant,
            row["agent"] if row["seats"] == 1 else f"{row['seats']} x {row['agent']}",
            percent(row["win_rate"]),
            rate_interval(row),
            percent(row["even_rate"]),
            number(row["mean_place"]),
        )
        for variant, result in results.items()
        for index, row in enumerate(result.standings.to_dict("records"))
    ]
    out.print(table(["variant", "agent"], ["win rate", "95% interval", "if even", "place"], standings))
    courses = [
        (
            variant,
            mean_with_margin(result.stats, "mean_rolls", 1),
            mean_with_margin(result.stats, "mean_captures"),
            rate_with_interval(result.stats, "first_player_win_rate"),
        )
        for variant, result in results.items()
    ]
    out.print(table(["variant"], ["throws", "captures", "first player wins"], courses))
