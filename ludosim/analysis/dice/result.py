"""The result of an audit of dice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ludosim.report.parts import Column, Heading, Paragraph, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import Row, counted, percent, printable, rate_with_interval
from ludosim.rules.rules import FACES

CONSISTENT, SUSPICIOUS, TOO_FEW = "consistent", "suspicious", "too few"
_HEADLINES = {
    CONSISTENT: "Consistent: these throws look like those of fair dice.",
    SUSPICIOUS: "Suspicious: fair dice seldom give throws like these.",
    TOO_FEW: "Too few: so few throws can hardly tell fair dice from loaded ones.",
}
_RAREST_NAMED = 1e-9
_MOST_SHOWN = 20  # players


@dataclass(frozen=True, repr=False, eq=False)
class DiceAudit(Result):
    """What `ludosim.audit_dice` returns.

    - `verdict` is "consistent", "suspicious" or "too few". Fair dice are suspicious at most 5 times in 100.
    - `throws` is the number of faces that were read, and `reading` says in sentences what was read as what.
    - `worst` is the most unusual finding, in words. `p_value` is at most how often fair dice give one so
      unusual, allowing for all the tests.
    - `tests` has a row for each, the most unusual first: `player`, `topic`, `finding`, its own `p_value`, and
      the `corrected` one.
    - `faces` has a row for all the throws, and then for each `player`: the `throws`, the counts `face_1` to
      `face_6`, and the `six_rate` with its 95% bounds. `hidden_rate` is the rate of sixes from which a loaded
      die is caught nine times in ten.
    """

    verdict: str
    throws: int
    worst: str
    p_value: float
    tests: pd.DataFrame
    faces: pd.DataFrame
    reading: tuple[str, ...]
    warnings = ()

    def _parts(self) -> Iterator[Part]:
        yield Heading(_HEADLINES[self.verdict])
        yield Paragraph(" ".join(self.reading))
        everyone, *players = self.faces.to_dict("records")
        figures: dict[str, Column] = {
            "Throws": "throws",
            **{str(face): f"face_{face}" for face in FACES},
            "Sixes (95%)": lambda row: rate_with_interval(row, "six_rate", 1),
        }
        shown = [everyone, *self._most_unusual(players)]
        yield Table(shown, {"Player": lambda row: printable(row["player"])}, figures)
        if len(players) > _MOST_SHOWN:
            yield f"Those are the most unusual of {len(players):,} players; the JSON and `faces` have all."
        yield Paragraph(f"The most unusual of {counted(len(self.tests), 'test')}: {self.worst}.")
        yield Paragraph(_how_unusual(self.p_value))
        yield Paragraph(_hidden_bias([everyone, *players]))
        if self.verdict == SUSPICIOUS:
            yield Paragraph(
                "That holds only if every throw was noted, from a moment chosen beforehand. A game that was "
                "picked because it felt unfair will look unfair, so note fresh throws and audit those."
            )

    def _most_unusual(self, players: Sequence[Row]) -> Sequence[Row]:
        if len(players) <= _MOST_SHOWN:
            return players
        ranks = {name: rank for rank, name in enumerate(self.tests["player"].unique())}
        return sorted(players, key=lambda row: ranks[row["player"]])[:_MOST_SHOWN]

    def _json(self) -> dict[str, Any]:
        return vars(self) | {"tests": self.tests.to_dict("records"), "faces": self.faces.to_dict("records")}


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
    """The number, rounded down to one significant digit."""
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
