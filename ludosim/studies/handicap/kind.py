"""The kind `handicap`, and `ludosim.handicap`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ludosim.arena.result import MatchResult
from ludosim.game.state import State
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.report.parts import Part
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.runs.kind import Kind
from ludosim.runs.plan import Key
from ludosim.runs.study import StudyResult, play_study
from ludosim.stats.intervals import TAIL, Estimate
from ludosim.studies.balance.skill import strong_wins
from ludosim.studies.handicap.options import HandicapOptions
from ludosim.studies.handicap.output import EVEN, EVEN_WITHIN, NOT_EVEN, NOT_KNOWN, handicap_parts, surprises
from ludosim.studies.handicap.search import CONFIRMING, UNAIDED, handicap_stages

KIND = Kind(handicap_stages, lambda results, _: {"handicap": pd.DataFrame([_figures(results)])})


@dataclass(frozen=True, repr=False, eq=False)
class HandicapResult(StudyResult):
    """What `ludosim.handicap` returns. Each rate has its 95% bounds as `_low` and `_high`.

    - `start` is the position to begin in, with `strong` in seat 0, or in that seat's team.
    - `head_start` says in words what it gives, and `given_to` has the label of who gets it.
    - If no head start is clearly nearer to even than none, `head_start` is "none", `start` and `given_to`
      are None, and `win_rate` is `win_rate_before`.
    - `win_rate` is that of `strong` from `start`, in `games` games on fresh dice.
    - `win_rate_before` is that with no handicap, and `even_rate` is what equals would win.
    - `verdict` is "even" if `win_rate` is surely within 2 points of that, "not even" if it is surely not,
      and else "not known yet".
    - `strong` and `weak` are the players' labels.
    """

    start: State | None
    head_start: str
    given_to: str | None
    verdict: str
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    win_rate_before: float
    win_rate_before_low: float
    win_rate_before_high: float
    even_rate: float
    games: int
    strong: str
    weak: str
    rules: Rules

    def _own_parts(self) -> Iterable[Part]:
        return handicap_parts(self._json())

    def _json(self) -> dict[str, Any]:
        return super()._json() | {"start": self.start and str(self.start), "rules": str(self.rules)}


@public_function(HandicapOptions)
def handicap(options: HandicapOptions) -> HandicapResult:
    """Find the simplest head start that makes two players most nearly even, and confirm it on fresh dice.

    There is no handicap unless one is clearly nearer to even than playing without.

        ludosim.handicap("heuristic", "fast", rules=ludosim.Rules(players=2), seed=1).start
    """
    played = play_study(options)
    figures = _figures(played.results)
    warnings = (*played.faults(), *surprises(figures))
    figures["start"] = State.parse(figures["start"]) if figures["start"] else None
    figures["given_to"] = figures["given_to"] or None
    figures["rules"] = played.results[UNAIDED].rules
    warn_caller(warnings)
    return HandicapResult(**figures, seed=played.plan.seed, warnings=warnings, folder=played.folder)


def _figures(results: Mapping[Key, MatchResult]) -> dict[str, Any]:
    """Make the one row of the table `handicap`. Without a handicap, `start` and `given_to` are empty."""
    unaided = results[UNAIDED]
    strong, weak = (entry.label for entry in unaided._fixture.lineup.entries)
    before, even = strong_wins(unaided, TAIL), Sides.of(unaided.rules).even_rate
    chosen = next((key for key in results if key.variant == CONFIRMING), UNAIDED)
    if not _is_clearly_nearer(strong_wins(results[chosen], TAIL), before, even):
        chosen = UNAIDED
    start, after = results[chosen]._fixture.start, strong_wins(results[chosen], TAIL)
    return {
        "start": str(start or ""),
        "head_start": chosen.match,
        "given_to": "" if not start else strong if before.value < even else weak,
        "verdict": _verdict(after, even),
        **after.named("win_rate"),
        **before.named("win_rate_before"),
        "even_rate": even,
        "games": unaided.stats["games"],
        "strong": strong,
        "weak": weak,
        "rules": str(unaided.rules),
    }


def _is_clearly_nearer(rate: Estimate, other: Estimate, even: float) -> bool:
    """Say whether `rate` is nearer to even than `other`, by more than the 95% margin of their difference."""
    margin = math.hypot(rate.high - rate.low, other.high - other.low) / 2
    return abs(other.value - even) - abs(rate.value - even) > margin


def _verdict(rate: Estimate, even: float) -> str:
    if even - EVEN_WITHIN <= rate.low and rate.high <= even + EVEN_WITHIN:
        return EVEN
    return NOT_EVEN if rate.high < even - EVEN_WITHIN or rate.low > even + EVEN_WITHIN else NOT_KNOWN
