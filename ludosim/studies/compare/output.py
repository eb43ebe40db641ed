"""A comparison's verdict in words, from the rows of the table `comparison`."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING

from ludosim.report.parts import Column, Heading, Paragraph, Part, Table
from ludosim.report.wording import (
    Row,
    count_or_parts,
    counted,
    number,
    percent,
    rate_with_interval,
    rounded_down,
    rounded_up,
    shared_first_words,
    with_interval,
)
from ludosim.stats.sequential import EVEN, Verdict

if TYPE_CHECKING:  # A comparison is often over sooner than pandas is imported.
    from ludosim.runs.store.tables import Tables


ON_AVERAGE = "on average"  # in place of an opponent

_MOST_DECIMALS = 10
_OPENINGS = {
    Verdict.BETTER: "{new} is better than {old}",
    Verdict.WORSE: "{new} is worse than {old}",
    Verdict.WITHIN_MARGIN: "{new} is within the margin ({band}) of {old}",
    Verdict.UNDECIDED: "{new} against {old} is undecided at the limit of games",
}
_PAIRED_OPENINGS = _OPENINGS | {Verdict.UNDECIDED: "{new} and {old} are not told apart at the limit of games"}


def parts(tables: "Tables") -> Iterator[Part]:
    *_, row = rows = tables["comparison"].to_dict("records")
    yield Heading(f"{row['new']} compared with {row['old']}: {row['verdict']}")
    yield from comparison_parts(rows)


def comparison_parts(rows: Sequence[Row]) -> Iterator[Part]:
    row = rows[-1]
    yield from _estimate_parts(rows) if row.get("fixed_length") else _test_parts(row)
    if row["no_winner"]:
        yield "The verdict and the interval hold whoever would have won the games that had no winner."


def _estimate_parts(rows: Sequence[Row]) -> Iterator[Part]:
    row, adjusted = rows[0], ", luck-adjusted" if rows[0]["luck_adjusted"] else ""
    figures: dict[str, Column]
    if "against" in row:
        names: dict[str, Column] = {"Against": "against"}
        figures = {
            f"New: {row['new']}": partial(rate_with_interval, name="win_share"),
            f"Old: {row['old']}": partial(rate_with_interval, name="old_win_share"),
            f"Difference in points{adjusted}": partial(
                with_interval, name="difference", scale=100, signed=True
            ),
        }
        games = f"Both played {counted(row['pairs'], 'game')} against each opponent, on the same dice."
    else:
        names = {"Agent": "new", "Against": "old"}
        figures = {f"Share of wins{adjusted}": partial(rate_with_interval, name="win_share")}
        games = f"The two took turns in the seats for {counted(row['games'], 'game')}."
    yield Table(rows, names, figures | {"New is": "verdict"}, name="comparison")
    yield Paragraph(
        f"Rules: {row['rules']}. {games} Each 95% interval holds by itself, and no match stopped early."
    )


def _test_parts(row: Row) -> Iterator[Part]:
    yield row["sentence"]
    yield _comparison_table(row)
    yield f"Rules: {row['rules']}. {row['lineup']}."
    yield (
        f'Error rates: at most {100 * row["alpha"]:g}% for a wrong "better" or "worse", '
        f'and {100 * row["beta"]:g}% for a wrong "within the margin".'
    )
    if not math.isnan(row.get("saving", math.nan)):
        plain = "two plain matches with dice of their own" if "against" in row else "a plain match"
        yield f"Game for game, {plain} would have about {row['saving']:.1f} times the variance."
    if row.get("shared_first"):
        yield shared_first_words(row["shared_first"], row["games"])


def _comparison_table(row: Row) -> Table:
    games, adjusted = row.get("pairs", row["games"]), ", luck-adjusted" if row.get("luck_adjusted") else ""

    def line(agent: str, against: str, prefix: str = "") -> tuple[object, ...]:
        share = percent(row[f"{prefix}win_share"]), _bounds(row, f"{prefix}win_share", EVEN)
        return agent, against, f"{games:,}", count_or_parts(row[f"{prefix}wins"]), *share

    if "against" in row:
        lines = [line(row["new"], row["against"]), line(row["old"], row["against"], "old_")]
        difference = number(100 * row["difference"], signed=True), _bounds(row, "difference", 0)
        lines.append((f"Difference in points{adjusted}", "", "", "", *difference))
    else:
        lines = [line(f"{row['new']}{adjusted}", row["old"])]
    headings = "Games", "Wins", "Share of wins", f"{_level(row)} interval"
    figures = {heading: itemgetter(column) for column, heading in enumerate(headings, 2)}
    return Table(lines, {"Agent": itemgetter(0), "Against": itemgetter(1)}, figures, name="comparison")


def verdict_sentence(row: Row) -> str:
    sentence = _paired_sentence(row) if "against" in row else _head_to_head_sentence(row)
    if row["verdict"] in (Verdict.BETTER, Verdict.WORSE):
        return f"{sentence} An early stop tends to overstate the gap; the interval allows for that."
    return sentence


def _head_to_head_sentence(row: Row) -> str:
    points, decided = 100 * row["margin"], row["games"] - row["no_winner"]
    opening = _OPENINGS[row["verdict"]].format(**row, band=f"{50 - points:g}% to {50 + points:g}%")
    games = f"{decided:,} games with a winner" if row["no_winner"] else f"{decided:,} games"
    plain_share = row["plain_win_share" if row.get("luck_adjusted") else "win_share"]
    record = f"it won {percent(plain_share)} of {games}"
    if row.get("luck_adjusted"):
        record += f", or {percent(row['win_share'])} with luck taken out"
    bounds = _bounds(row, "win_share", EVEN)
    return f"{opening}: {record if decided else 'no game had a winner'} ({_level(row)} interval {bounds})."


def _paired_sentence(row: Row) -> str:
    opening = _PAIRED_OPENINGS[row["verdict"]].format(**row, band=f"±{100 * row['margin']:g} points")
    shares = row["win_share"], row["old_win_share"]
    record = "no game had a winner" if all(map(math.isnan, shares)) else "no game of one of them had a winner"
    if not math.isnan(row["difference"]):
        gap, adjusted = 100 * row["difference"], ", with luck taken out" if row["luck_adjusted"] else ""
        record = (
            f"its share of wins differed by {number(gap, signed=True)} points "
            f"in {counted(row['pairs'], 'pair')} of games{adjusted}"
        )
    bounds = _bounds(row, "difference", 0)
    return f"Against {row['against']}, {opening}: {record} ({_level(row)} interval {bounds})."


def _level(row: Row) -> str:
    return f"{100 * row['confidence']:.10g}%"


def _bounds(row: Row, name: str, even: float) -> str:
    """Round the bounds outwards, so that they still hold, but not onto a figure that a verdict rules out."""
    low, high = 100 * row[f"{name}_low"], 100 * row[f"{name}_high"]
    limits = (round(100 * (even + side * row["margin"]), _MOST_DECIMALS) for side in (-1, 0, 1))
    ruled_out = [limit for limit in limits if not low <= limit <= high]
    for decimals in range(2, _MOST_DECIMALS + 1):
        least, most = rounded_down(low, decimals), rounded_up(high, decimals)
        if not any(least <= limit <= most for limit in ruled_out):
            break
    if even:
        return f"{least:z.{decimals}f}% to {most:z.{decimals}f}%"
    return f"{least:+z.{decimals}f} to {most:+z.{decimals}f}"
