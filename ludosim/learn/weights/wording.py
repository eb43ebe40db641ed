"""What tuning and the ladder say of the matches that measure their weights."""

from collections.abc import Mapping

from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import result_warnings
from ludosim.learn.weights.candidates import measured_rate
from ludosim.report.wording import rate_with_interval


def named_rate(result: MatchResult) -> dict[str, float]:
    return measured_rate(result).named("win_rate")


def lineup_words(result: MatchResult) -> str:
    return result.lineup.rpartition(", in ")[0]


def seed_and_games(seed: int, games: int) -> str:
    return f"Seed {seed}; {games:,} games a figure, on dice that the search never saw"


def warnings_of(results: Mapping[str, MatchResult]) -> tuple[str, ...]:
    """Each warning begins with the key of its match."""
    return tuple(result_warnings(result._figures._replace(name=name) for name, result in results.items()))


def win_rate_comment(result: MatchResult) -> str:
    no_winner, games = result.stats["no_winner"], result.stats["games"]
    counted = f"{games:,} fresh games"
    if no_winner:
        counted = f"the {games - no_winner:,} that had a winner, of {counted}"
    return (
        f"Wins {rate_with_interval(named_rate(result))} of {counted}: {lineup_words(result)}; {result.rules}."
    )
