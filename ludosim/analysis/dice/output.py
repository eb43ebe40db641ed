"""An audit of dice, in words."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ludosim.report.display import Heading, Paragraph, Part, TextTable
from ludosim.report.wording import Row, counted, percent, printable, rate_with_interval
from ludosim.rules.rules import FACES

if TYPE_CHECKING:
    from ludosim.analysis.dice.api import DiceAudit

CONSISTENT, SUSPICIOUS, TOO_FEW = "consistent", "suspicious", "too few"
EVERYONE = "all"
_HEADLINES = {
    CONSISTENT: "Consistent: these throws look like those of fair dice.",
    SUSPICIOUS: "Suspicious: fair dice seldom give throws like these.",
    TOO_FEW: "Too few: so few throws can hardly tell fair dice from loaded ones.",
}
_RAREST_NAMED = 1e-9
_MOST_SHOWN = 20  # players


def audit_parts(audit: "DiceAudit") -> Iterator[Part]:
    yield Heading(_HEADLINES[audit.verdict])
    yield Paragraph(" ".join(audit.reading))
    shown = _most_unusual(audit)
    rows = [
        (
            printable(row["player"]),
            *(f"{row[name]:,}" for name in ("throws", *(f"face_{face}" for face in FACES))),
            rate_with_interval(row, "six_rate", 1),
        )
        for row in shown
    ]
    yield TextTable(["player"], ["throws", *map(str, FACES), "sixes (95%)"], rows)
    if len(shown) < len(audit.faces):
        yield Paragraph(
            f"Those are the most unusual of {len(audit.faces) - 1:,} players; --json lists them all."
        )
    yield Paragraph(f"The most unusual of {counted(len(audit.tests), 'test')}: {audit.worst}.")
    yield Paragraph(_how_unusual(audit.p_value))
    yield Paragraph(_hidden_bias(audit.faces.to_dict("records")))
    if audit.verdict == SUSPICIOUS:
        yield Paragraph(
            "That holds only if every throw was noted, from a moment chosen beforehand. A game that was "
            "picked because it felt unfair will look unfair, so note fresh throws and audit those."
        )


def _most_unusual(audit: "DiceAudit") -> list[Row]:
    everyone, *players = audit.faces.to_dict("records")
    if len(players) > _MOST_SHOWN:
        ranks = {name: rank for rank, name in enumerate(audit.tests["player"].unique())}
        players = sorted(players, key=lambda row: ranks[row["player"]])[:_MOST_SHOWN]
    return [everyone, *players]


def _how_unusual(chance: float) -> str:
    if chance > 0.5:
        return "Among so many tests, that is ordinary for fair dice."
    if chance < _RAREST_NAMED:
        often = "less than once in a billion"
    elif chance > 0.1:
        often = f"up to {math.ceil(100 * chance)} times in 100"
    else:
        often = f"at most once in {_one_digit(1 / chance):,}"
    return f"Allowing for all the tests, fair dice give something so unusual {often} such audits."


def _one_digit(number: float) -> int:
    """Rounded down."""
    unit = 10 ** int(math.log10(number))
    return int(number // unit * unit)


def _hidden_bias(rows: Sequence[Row]) -> str:
    fewest = min(rows, key=lambda row: row["throws"])
    whose = f"{printable(fewest['player'])}'s " if len(rows) > 1 else ""
    opening = f"A fair die gives a 6 in 16.7% of throws. In {whose}{counted(fewest['throws'], 'throw')},"
    if math.isnan(fewest["hidden_rate"]):
        return f"{opening} even a die that always gave a 6 would have passed."
    hidden = percent(fewest["hidden_rate"], 1)
    return f"{opening} one that gave up to {hidden} could have passed. More is caught nine times in ten."
