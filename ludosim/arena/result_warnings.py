"""What a reader of a result must know: the one wording, and the one test, of each fault.

Describe each match as a `MatchFigures`, and pass them all to `result_warnings`.
A fault that several matches have is told once, for the worst of them. `widest_margin` is also the test by
which a run stops, so a run warns of its precision exactly when it could not stop.

Users' warning filters match "were unfinished", "had no winner", "was late" and "may play badly".
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ludosim.arena.rows import ADJUSTED, EntryFaults, GameCounts, OrderWins
from ludosim.report.wording import Row

MOST_WARNINGS = 20


class MatchFigures(NamedTuple):
    stats: GameCounts
    standings: Sequence[EntryFaults]  # With a precision, each must be a whole `Standing`.
    max_rolls: int
    agent_warnings: Sequence[str] = ()
    by_order: Sequence[OrderWins] = ()  # read only for the precision of an agent that plays itself
    precision: float | None = None
    name: str = ""  # which of several matches it is


class _Finding(NamedTuple):
    fault: str  # findings of one fault are told once
    severity: float
    words: str


def result_warnings(matches: Iterable[MatchFigures]) -> list[str]:
    by_fault: defaultdict[str, list[tuple[_Finding, str]]] = defaultdict(list)
    for match in matches:
        for finding in _findings(match):
            by_fault[finding.fault].append((finding, match.name))
    warnings = list(map(_summed_up, by_fault.values()))
    if left_out := len(warnings[MOST_WARNINGS:]):
        return [*warnings[:MOST_WARNINGS], f"And {left_out:,} more like these."]
    return warnings


def seating_warnings(seatings: Sequence[Sequence[int]]) -> list[str]:
    """Fixed seats are no fault, so a result lists this warning and a function does not issue it."""
    if len(seatings) > 1 or len(set(seatings[0])) == 1:
        return []
    return ["Seats were fixed, so a lead may be the seat's and not the agent's, or the other way round."]


def _summed_up(found: list[tuple[_Finding, str]]) -> str:
    worst, name = max(found, key=lambda each: each[0].severity)
    words = f"{name}: {worst.words}" if name else worst.words
    return f"{words} No match is worse, of the {len(found):,} with this fault." if len(found) > 1 else words


def _findings(match: MatchFigures) -> Iterator[_Finding]:
    games, unfinished, no_winner = match.stats["games"], match.stats["unfinished"], match.stats["no_winner"]
    if unfinished:
        yield _Finding(
            "unfinished",
            unfinished / games,
            f"{unfinished:,} of {games:,} games were unfinished at {match.max_rolls:,} throws, "
            "so lengths and captures are understated. Raise max_rolls to finish them.",
        )
    if no_winner:
        cases = "; ".join(
            f"{row['agent']} {row['win_rate_worst']:.2%} at worst and {row['win_rate_best']:.2%} at best"
            for row in match.standings
        )
        yield _Finding(
            "no winner",
            no_winner / games,
            f"{no_winner:,} of {games:,} games had no winner within max_rolls ({match.max_rolls:,} throws), "
            f"and the rates leave them out. With them: {cases}.",
        )
    for row in match.standings:
        if row["timeouts"]:
            yield _Finding(
                f"late {row['agent']}",
                row["timeouts"] / games,
                f"{row['agent']} was late {row['timeouts']:,} times, and had a random move played each time. "
                "Its results depend on the machine's speed.",
            )
    yield from (_Finding(words, 0, words) for words in match.agent_warnings)
    if match.precision and (margin := widest_margin(match.standings, match.by_order)) > match.precision:
        yield _Finding(
            "precision",
            margin / match.precision,
            f"The precision {match.precision} was not reached in {games:,} games; raise games.",
        )


def widest_margin(standings: Sequence[Row], by_order: Sequence[Row]) -> float:
    """The furthest that an interval reaches from its (luck-adjusted) win rate; infinite with no winner.

    An agent that plays itself has no uncertain rate of its own, so those by order of play stand in.
    """
    rows = by_order if len(standings) == 1 else standings
    name = ADJUSTED if ADJUSTED in rows[0] else "win_rate"
    margins = [abs(row[name + end] - row[name]) for row in rows for end in ("_low", "_high")]
    return math.inf if math.isnan(margins[0]) else float(max(margins))
