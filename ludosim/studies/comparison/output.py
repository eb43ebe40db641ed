"""A comparison's verdict: as data for JSON, and as parts made from that."""

import math
from collections.abc import Iterator
from typing import Any

from ludosim.arena.fixture import describe_fixture
from ludosim.arena.result_warnings import MatchFigures, result_warnings
from ludosim.report.display import Part
from ludosim.report.wording import percent, rounded_down, rounded_up, shared_first_words
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.stats.sequential import EVEN, Verdict
from ludosim.studies.comparison.play import NEW, OLD, Comparison
from ludosim.version import versions

_MOST_DECIMALS = 10
_OPENINGS = {
    Verdict.BETTER: "{new} is better than {old}",
    Verdict.WORSE: "{new} is worse than {old}",
    Verdict.WITHIN_MARGIN: "{new} is within the margin ({least:g}% to {most:g}%) of {old}",
    Verdict.UNDECIDED: "{new} against {old} is undecided at the limit of games",
}


def comparison_data(comparison: Comparison) -> dict[str, Any]:
    fixture, test, score = comparison.fixture, comparison.test, comparison.score
    new, old = (entry.label for entry in fixture.lineup.entries)
    decided, (low, high) = score.decided, test.interval(score)
    data = {
        "verdict": comparison.verdict.value,
        "new": new,
        "old": old,
        **score._asdict(),
        "no_winner": score.games - decided,
        **({"shared_first": comparison.shared_first} if Sides.of(fixture.rules).may_share_a_win else {}),
        "win_share": score.wins / decided if decided else math.nan,
        "win_share_low": low,
        "win_share_high": high,
        "confidence": test.confidence,
        **dict(test),
        "warnings": tuple(_warnings(comparison)),
        "seed": fixture.seed,
        **describe_fixture(fixture),
        "lineup": f"The two share the seats evenly, in {len(fixture.lineup.seatings)} seatings",
        "versions": versions(),
    }
    return {"sentence": _verdict_sentence(data), **data}


def comparison_parts(data: dict[str, Any]) -> Iterator[Part]:
    yield data["sentence"]
    yield f"Rules: {Rules(**data['rules'])}. Seed {data['seed']}. {data['lineup']}."
    yield (
        f'Error rates: at most {100 * data["alpha"]:g}% for a wrong "better" or "worse", '
        f'and {100 * data["beta"]:g}% for a wrong "within the margin".'
    )
    if data.get("shared_first"):
        yield shared_first_words(data["shared_first"], data["games"])
    if data["no_winner"]:
        yield "The verdict and the interval hold whoever would have won the games that had no winner."


def _verdict_sentence(data: dict[str, Any]) -> str:
    points, decided = 100 * data["margin"], data["games"] - data["no_winner"]
    opening = _OPENINGS[data["verdict"]].format(**data, least=50 - points, most=50 + points)
    games = f"{decided:,} games with a winner" if data["no_winner"] else f"{decided:,} games"
    record = f"it won {percent(data['win_share'])} of {games}" if decided else "no game had a winner"
    sentence = f"{opening}: {record} ({100 * data['confidence']:.10g}% interval {_bounds(data)})."
    if data["verdict"] in (Verdict.BETTER, Verdict.WORSE):
        return f"{sentence} An early stop tends to overstate the gap; the interval allows for that."
    return sentence


def _bounds(data: dict[str, Any]) -> str:
    """Rounded outwards, so that they still hold, but not onto a share that they rule out for a verdict."""
    low, high = 100 * data["win_share_low"], 100 * data["win_share_high"]
    limits = (round(100 * (EVEN + side * data["margin"]), _MOST_DECIMALS) for side in (-1, 0, 1))
    ruled_out = [limit for limit in limits if not low <= limit <= high]
    for decimals in range(2, _MOST_DECIMALS + 1):
        least, most = rounded_down(low, decimals), rounded_up(high, decimals)
        if not any(least <= limit <= most for limit in ruled_out):
            break
    return f"{least:.{decimals}f}% to {most:.{decimals}f}%"


def _warnings(comparison: Comparison) -> list[str]:
    fixture, (games, wins, losses) = comparison.fixture, comparison.score
    standings = [
        {
            "agent": fixture.lineup.entries[entry].label,
            "timeouts": comparison.timeouts[entry],
            "win_rate_worst": won / games,
            "win_rate_best": 1 - lost / games,
        }
        for entry, won, lost in ((NEW, wins, losses), (OLD, losses, wins))
    ]
    # Only winners count here, so a game that was cut short after it had one is as good as finished.
    stats = {"games": games, "unfinished": 0, "no_winner": games - comparison.score.decided}
    return result_warnings([MatchFigures(stats, standings, fixture.max_rolls, fixture.agent_warnings)])
