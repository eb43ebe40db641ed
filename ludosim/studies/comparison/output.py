"""A comparison's verdict, in a sentence and as data."""

import math
from typing import Any

from ludosim.arena.fixture import describe_fixture
from ludosim.report.wording import percent
from ludosim.stats.sequential import Verdict
from ludosim.studies.comparison.play import Comparison
from ludosim.version import versions

_OPENINGS = {
    Verdict.BETTER: "{new} is better than {old}",
    Verdict.WORSE: "{new} is worse than {old}",
    Verdict.WITHIN_MARGIN: "{new} is within the margin ({least:g}% to {most:g}%) of {old}",
    Verdict.UNDECIDED: "{new} against {old} is undecided at the limit of games",
}


def print_comparison(comparison: Comparison) -> None:
    fixture, test = comparison.fixture, comparison.test
    print(verdict_sentence(comparison))
    print(f"Rules: {fixture.rules}. Seed {fixture.seed}. {_lineup(comparison)}.")
    print(
        f'Error rates: at most {100 * test.alpha:g}% for a wrong "better" or "worse", '
        f'and {100 * test.beta:g}% for a wrong "within the margin".'
    )


def _lineup(comparison: Comparison) -> str:
    return f"The two share the seats evenly, in {len(comparison.fixture.lineup.seatings)} seatings"


def verdict_sentence(comparison: Comparison) -> str:
    test, score = comparison.test, comparison.score
    new, old = (entry.label for entry in comparison.fixture.lineup.entries)
    points = 100 * test.margin
    opening = _OPENINGS[comparison.verdict].format(new=new, old=old, least=50 - points, most=50 + points)
    low, high = test.interval(score)
    # Rounded outwards, the bounds still hold.
    bounds = f"{percent(math.floor(low * 10_000) / 10_000)} to {percent(math.ceil(high * 10_000) / 10_000)}"
    decided = score.wins + score.losses
    counted = f"{decided:,} games" + (" with a winner" if decided < score.games else "")
    record = f"it won {percent(score.wins / decided)} of {counted}" if decided else "no game had a winner"
    return f"{opening}: {record} ({100 * test.confidence:.10g}% interval {bounds})."


def comparison_warnings(comparison: Comparison) -> list[str]:
    fixture, (games, wins, losses) = comparison.fixture, comparison.score
    labels = [entry.label for entry in fixture.lineup.entries]
    found = [
        f"{labels[entry]} was late {count:,} times, and had a random move played each time."
        for entry, count in sorted(comparison.timeouts.items())
    ]
    if no_winner := games - wins - losses:
        found.append(
            f"{no_winner:,} of {games:,} games had no winner at {fixture.max_rolls:,} throws, so "
            f"{labels[0]} won {percent(wins / games)} at worst and "
            f"{percent(1 - losses / games)} at best. The verdict and the interval allow for both. "
            "Raise max_rolls to finish them."
        )
    return found + fixture.agent_warnings


def comparison_data(comparison: Comparison) -> dict[str, Any]:
    fixture, test, score = comparison.fixture, comparison.test, comparison.score
    new, old = (entry.label for entry in fixture.lineup.entries)
    decided, (low, high) = score.wins + score.losses, test.interval(score)
    return {
        "verdict": comparison.verdict.value,
        "sentence": verdict_sentence(comparison),
        "new": new,
        "old": old,
        **score._asdict(),
        "no_winner": score.games - decided,
        "win_share": score.wins / decided if decided else math.nan,
        "win_share_low": low,
        "win_share_high": high,
        "confidence": test.confidence,
        **dict(test),
        "warnings": comparison_warnings(comparison),
        "seed": fixture.seed,
        **describe_fixture(fixture),
        "lineup": _lineup(comparison),
        "versions": versions(),
    }
