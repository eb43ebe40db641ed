"""The tables `measures`, `differences` and `interactions`. See docs/reference/balance.md."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import pandas as pd

from ludosim.arena.result import MatchResult
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import TAIL, UNDEFINED, Estimate, are_many, z_quantile
from ludosim.studies.balance.config import BalanceConfig
from ludosim.studies.balance.measures import POWER, measure, strong_wins
from ludosim.studies.balance.variants import reference_rules, single_changes
from ludosim.studies.balance.wording import MEASURES, POINTS, Verdict
from ludosim.studies.common_tables import tidy_tables
from ludosim.studies.config.variants import BASE
from ludosim.studies.plan import Key, Tables

_DEPEND_ON_SIDES = ("strong_wins", "comebacks")


class _Measurement(NamedTuple):
    """A row of `measures`."""

    variant: str
    player: str
    topic: str
    measure: str
    value: float
    value_low: float
    value_high: float
    rules: str


class _Difference(NamedTuple):
    """A row of `differences` or of `interactions`."""

    variant: str
    player: str
    compared_with: str
    topic: str
    measure: str
    value: float
    base_value: float
    difference: float
    difference_low: float
    difference_high: float
    real: bool
    threshold: float
    matters: bool
    detectable: float
    verdict: str


class _Played(NamedTuple):
    """One player's two matches in one variant."""

    variant: str
    player: str
    self_play: MatchResult
    against_weak: MatchResult

    def games_cut_short(self) -> list[tuple[int, int]]:
        """For each match, the games that lack what it measures, and all its games."""
        own, other = self.self_play.stats, self.against_weak.stats
        return [(own["unfinished"], own["games"]), (other["no_winner"], other["games"])]

    def loses_to_weak(self, tail: float) -> bool:
        """Then fewer wins do not mean more luck."""
        return strong_wins(self.against_weak, tail).high < Sides.of(self.self_play.rules).even_rate


class _Comparison(NamedTuple):
    """`subject` against what the `others` lead one to expect: with one other, just its value."""

    subject: _Played
    base: _Played
    others: tuple[_Played, ...]


def balance_tables(results: Mapping[Key, MatchResult], config: BalanceConfig) -> Tables:
    keys = list(results)  # the plan puts each self-play before its match against the weak player
    played = [
        _Played(*own, results[own], results[other]) for own, other in zip(keys[::2], keys[1::2], strict=True)
    ]
    estimates_of = cache(
        lambda each, tail: measure(each.self_play, each.against_weak, config.seconds_a_throw(), tail)
    )
    measures = [
        _Measurement(
            each.variant, each.player, MEASURES[name].topic, name, *estimate, str(each.self_play.rules)
        )
        for each in played
        for name, estimate in estimates_of(each, TAIL).items()
    ]
    questions = [
        (comparison, name)
        for comparison in _comparisons(played, config)
        for name in estimates_of(comparison.subject, TAIL)
        if all(name in estimates_of(other, TAIL) for other in (comparison.base, *comparison.others))
    ]
    tail = TAIL / len(questions)  # Bonferroni's correction
    rows: dict[str, list[_Difference]] = {"differences": [], "interactions": []}
    for comparison, name in questions:
        estimates = [estimates_of(each, tail)[name] for each in (*comparison[:2], *comparison.others)]
        table = "differences" if len(comparison.others) == 1 else "interactions"
        rows[table].append(_difference(comparison, name, estimates, tail, config))
    tables = {"measures": pd.DataFrame(measures)} | {
        name: pd.DataFrame(own, columns=_Difference._fields) for name, own in rows.items()
    }
    # JSON has no infinity, so a bound that does not exist is left empty.
    finite = {name: table.replace([math.inf, -math.inf], math.nan) for name, table in tables.items()}
    return {**finite, **tidy_tables(results)}


def _comparisons(played: Sequence[_Played], config: BalanceConfig) -> Iterator[_Comparison]:
    by_rules = {(each.player, each.self_play.rules): each for each in reversed(played)}  # the first wins
    for each in played:
        if each.variant != BASE:
            rules, base_rules = each.self_play.rules, played[0].self_play.rules
            base = by_rules[each.player, base_rules]
            yield _Comparison(each, base, (by_rules[each.player, reference_rules(base_rules, rules)],))
            alone = [(each.player, single) for single in single_changes(base_rules, rules, config.sweep)]
            if alone and all(key in by_rules for key in alone):
                yield _Comparison(each, base, tuple(by_rules[key] for key in alone))


def _difference(
    comparison: _Comparison, name: str, estimates: Sequence[Estimate], tail: float, config: BalanceConfig
) -> _Difference:
    subject, base, others = comparison
    involved = [subject, *others, base] if len(others) > 1 else [subject, *others]
    cut_short = [pair for each in involved for pair in each.games_cut_short()]
    in_points = MEASURES[name].unit in POINTS
    expected, difference = _excess(
        estimates, multiply=not in_points and len(others) > 1, add_errors=any(count for count, _ in cut_short)
    )
    threshold = config.change_that_matters(in_points, expected)
    evens = {Sides.of(each.self_play.rules).even_rate for each in involved}
    if name in _DEPEND_ON_SIDES and len(evens) > 1:
        verdict = Verdict.NOT_COMPARABLE
    elif MEASURES[name].topic == "skill" and any(each.loses_to_weak(tail) for each in involved):
        verdict = Verdict.TOO_WEAK
    else:
        verdict = _verdict(difference, threshold, by_bounds=any(are_many(*pair) for pair in cut_short))
    return _Difference(
        variant=subject.variant,
        player=subject.player,
        compared_with=" + ".join(other.variant for other in others),
        topic=MEASURES[name].topic,
        measure=name,
        value=estimates[0].value,
        base_value=expected,
        **difference.named("difference"),
        real=verdict in (Verdict.MATTERS, Verdict.SMALL),
        threshold=threshold,
        matters=verdict == Verdict.MATTERS,
        detectable=(difference.high - difference.low) / 2 * (1 + z_quantile(1 - POWER) / z_quantile(tail)),
        verdict=verdict.value,
    )


def _excess(estimates: Sequence[Estimate], multiply: bool, add_errors: bool) -> tuple[float, Estimate]:
    """What the others' changes to the base would make together, and how far the subject is above that.

    The errors of independent estimates add in squares (Zou's MOVER), but what unfinished games hide does not.
    """
    if multiply:
        if not all(0 < each.value < math.inf for each in estimates):
            return math.nan, UNDEFINED
        logs = [Estimate(*(math.log(end) if end else -math.inf for end in each)) for each in estimates]
        expected, excess = _excess(logs, False, add_errors)
        return math.exp(expected), Estimate(*map(math.expm1, excess)).scaled(math.exp(expected))
    subject, base, *others = estimates
    added = [subject, base.scaled(len(others) - 1)] if len(others) > 1 else [subject]
    expected = math.fsum(each.value for each in others) - sum(each.value for each in added[1:])
    below = [each.value - each.low for each in added] + [each.high - each.value for each in others]
    above = [each.high - each.value for each in added] + [each.value - each.low for each in others]
    down, up = (sum(errors) if add_errors else math.hypot(*errors) for errors in (below, above))
    difference = subject.value - expected
    return expected, Estimate(difference, difference - down, difference + up)


def _verdict(difference: Estimate, threshold: float, by_bounds: bool) -> Verdict:
    """Where many games were cut short, the estimate may be far out, so the bounds must show the size too."""
    within = -threshold <= difference.low and difference.high <= threshold
    if not (difference.low > 0 or difference.high < 0):
        return Verdict.NO_DIFFERENCE if within else Verdict.NOT_KNOWN
    if not by_bounds:
        return Verdict.MATTERS if abs(difference.value) >= threshold else Verdict.SMALL
    if difference.low >= threshold or difference.high <= -threshold:
        return Verdict.MATTERS
    return Verdict.SMALL if within else Verdict.NOT_KNOWN
