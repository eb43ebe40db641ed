"""A comparison's verdict in words, from its data."""

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from ludosim.report.parts import Part, Table
from ludosim.report.wording import (
    count_or_parts,
    counted,
    listed,
    number,
    percent,
    rounded_down,
    rounded_up,
    shared_first_words,
)
from ludosim.rules.rules import Rules
from ludosim.stats.sequential import EVEN, Verdict

Data = dict[str, Any]

_MOST_DECIMALS = 10
_OPENINGS = {
    Verdict.BETTER: "{new} is better than {old}",
    Verdict.WORSE: "{new} is worse than {old}",
    Verdict.WITHIN_MARGIN: "{new} is within the margin ({band}) of {old}",
    Verdict.UNDECIDED: "{new} against {old} is undecided at the limit of games",
}
_PAIRED_OPENINGS = _OPENINGS | {Verdict.UNDECIDED: "{new} and {old} are not told apart at the limit of games"}


def comparison_parts(data: Data) -> Iterator[Part]:
    yield data["sentence"]
    if "against" in data:
        yield comparison_table(data)
    yield f"Rules: {Rules(**data['rules'])}. Seed {data['seed']}. {data['lineup']}."
    yield (
        f'Error rates: at most {100 * data["alpha"]:g}% for a wrong "better" or "worse", '
        f'and {100 * data["beta"]:g}% for a wrong "within the margin".'
    )
    if not math.isnan(data.get("saving", math.nan)):
        plain = "two plain matches with dice of their own" if "against" in data else "a plain match"
        yield f"Game for game, {plain} would have about {data['saving']:.1f} times the variance."
    if data.get("shared_first"):
        yield shared_first_words(data["shared_first"], data["games"])
    if data["no_winner"]:
        yield "The verdict and the interval hold whoever would have won the games that had no winner."


def comparison_table(data: Data) -> Table:
    games, adjusted = (
        f"{data.get('pairs', data['games']):,}",
        ", luck-adjusted" if data.get("luck_adjusted") else "",
    )
    share = percent(data["win_share"]), _bounds(data, "win_share", EVEN)
    headings = ["Games", "Wins", "Share of wins", f"{_level(data)} interval"]
    if "against" not in data:
        names = f"{data['new']}{adjusted}", data["old"]
        return _table(headings, [(*names, games, count_or_parts(data["wins"]), *share)])
    against, old_share = listed(data["against"]), percent(data["old_win_share"])
    difference = number(100 * data["difference"], signed=True), _bounds(data, "difference", 0)
    rows = [
        (data["new"], against, games, count_or_parts(data["wins"]), *share),
        (
            data["old"],
            against,
            games,
            count_or_parts(data["old_wins"]),
            old_share,
            _bounds(data, "old_win_share", EVEN),
        ),
        (f"Difference in points{adjusted}", "", "", "", *difference),
    ]
    return _table(headings, rows)


def _table(headings: list[str], rows: Sequence[Sequence[str]]) -> Table:
    figures = {heading: itemgetter(column) for column, heading in enumerate(headings, 2)}
    return Table(rows, {"Agent": itemgetter(0), "Against": itemgetter(1)}, figures)


def verdict_sentence(data: Data) -> str:
    sentence = _paired_sentence(data) if "against" in data else _head_to_head_sentence(data)
    if data["verdict"] in (Verdict.BETTER, Verdict.WORSE):
        return f"{sentence} An early stop tends to overstate the gap; the interval allows for that."
    return sentence


def _head_to_head_sentence(data: Data) -> str:
    points, decided = 100 * data["margin"], data["games"] - data["no_winner"]
    opening = _OPENINGS[data["verdict"]].format(**data, band=f"{50 - points:g}% to {50 + points:g}%")
    games = f"{decided:,} games with a winner" if data["no_winner"] else f"{decided:,} games"
    plain_share = data["plain_win_share" if data.get("luck_adjusted") else "win_share"]
    record = f"it won {percent(plain_share)} of {games}"
    if data.get("luck_adjusted"):
        record += f", or {percent(data['win_share'])} with luck taken out"
    bounds = _bounds(data, "win_share", EVEN)
    return f"{opening}: {record if decided else 'no game had a winner'} ({_level(data)} interval {bounds})."


def _paired_sentence(data: Data) -> str:
    opening = _PAIRED_OPENINGS[data["verdict"]].format(**data, band=f"±{100 * data['margin']:g} points")
    shares = data["win_share"], data["old_win_share"]
    record = "no game had a winner" if all(map(math.isnan, shares)) else "no game of one of them had a winner"
    if not math.isnan(data["difference"]):
        gap, adjusted = 100 * data["difference"], ", with luck taken out" if data["luck_adjusted"] else ""
        record = (
            f"its share of wins differed by {number(gap, signed=True)} points "
            f"in {counted(data['pairs'], 'pair')} of games{adjusted}"
        )
    bounds = _bounds(data, "difference", 0)
    return f"Against {listed(data['against'])}, {opening}: {record} ({_level(data)} interval {bounds})."


def _level(data: Data) -> str:
    return f"{100 * data['confidence']:.10g}%"


def _bounds(data: Data, name: str, even: float) -> str:
    """Rounded outwards, so that they still hold, but not onto a figure that they rule out for a verdict."""
    low, high = 100 * data[f"{name}_low"], 100 * data[f"{name}_high"]
    limits = (round(100 * (even + side * data["margin"]), _MOST_DECIMALS) for side in (-1, 0, 1))
    ruled_out = [limit for limit in limits if not low <= limit <= high]
    for decimals in range(2, _MOST_DECIMALS + 1):
        least, most = rounded_down(low, decimals), rounded_up(high, decimals)
        if not any(least <= limit <= most for limit in ruled_out):
            break
    if even:
        return f"{least:z.{decimals}f}% to {most:z.{decimals}f}%"
    return f"{least:+z.{decimals}f} to {most:+z.{decimals}f}"
