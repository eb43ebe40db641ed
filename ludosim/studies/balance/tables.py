"""The tables of a balance study. docs/tasks/judge-a-house-rule.md defines them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from ludosim.arena.result import MatchResult
from ludosim.runs.common_tables import finite_tables
from ludosim.runs.config.variants import BASE
from ludosim.runs.plan import Key
from ludosim.runs.store.tables import Tables
from ludosim.stats.intervals import TAIL
from ludosim.studies.balance.differences import (
    Comparison,
    Difference,
    Played,
    cross_checked,
    difference_of,
    gathered,
)
from ludosim.studies.balance.measures import fairness, measure, mode_figures
from ludosim.studies.balance.options import BalanceOptions, Clock
from ludosim.studies.balance.skill import best_player
from ludosim.studies.balance.variants import reference_rules, single_changes
from ludosim.studies.balance.wording import HEADINGS, MEASURES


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


def balance_tables(results: Mapping[Key, MatchResult], options: BalanceOptions) -> Tables:
    played, clock = gathered(results), options.clock()
    estimates_of = cache(lambda each, tail: measure(each.self_play, each.against_others, clock, tail))
    measures = [
        _Measurement(
            each.variant, each.player, MEASURES[name].topic, name, *estimate, str(each.self_play.rules)
        )
        for each in played
        if not each.only_checks
        for name, estimate in estimates_of(each, TAIL).items()
    ]
    questions = [
        (comparison, name)
        for comparison in _comparisons(played, options)
        for name in estimates_of(comparison.subject, TAIL)
        if all(name in estimates_of(other, TAIL) for other in (comparison.base, *comparison.others))
    ]
    tail = TAIL / len(questions)  # Bonferroni's correction
    rows: dict[str, list[Difference]] = {"differences": [], "interactions": [], "cross_checks": []}
    for comparison, name in questions:
        estimates = [estimates_of(each, tail)[name] for each in (*comparison[:2], *comparison.others)]
        rows[_table_of(comparison)].append(difference_of(comparison, name, estimates, tail, options))
    for name in ("differences", "interactions"):
        rows[name] = list(_with_cross_checks(rows[name], rows["cross_checks"]))
    tables = {"measures": pd.DataFrame(measures), "modes": pd.DataFrame(_modes(played, clock, options))} | {
        name: pd.DataFrame(own, columns=Difference._fields) for name, own in rows.items()
    }
    tables["cross_checks"] = tables["cross_checks"].drop(columns=["difference_least", "difference_most"])
    return finite_tables(tables)


def _modes(played: Sequence[Played], clock: Clock, options: BalanceOptions) -> Iterator[dict[str, Any]]:
    tail = TAIL / len(played)  # so that all the verdicts on fairness hold at once
    checks = [each for each in played if each.only_checks]
    for each in played:
        if each.only_checks:
            continue
        figures = mode_figures(
            measure(each.self_play, each.against_others, clock, TAIL), each.self_play, TAIL
        )
        self_plays = [each.self_play, *(check.self_play for check in checks if check.variant == each.variant)]
        row: dict[str, Any] = {
            "variant": each.variant,
            "player": each.player,
            "rules": str(each.self_play.rules),
            "fairness": fairness(self_plays, options.change_that_matters(True, 0), tail),
            "skill_player": best_player(each.against_others[1:]),
        }
        for name in HEADINGS:
            row |= figures[name].named(name) if name in figures else {}
        yield row | clock._asdict()


def _comparisons(played: Sequence[Played], options: BalanceOptions) -> Iterator[Comparison]:
    by_rules = {(each.player, each.self_play.rules): each for each in reversed(played)}  # the first wins
    for each in played:
        if each.variant != BASE:
            rules, base_rules = each.self_play.rules, played[0].self_play.rules
            base = by_rules[each.player, base_rules]
            yield Comparison(each, base, (by_rules[each.player, reference_rules(base_rules, rules)],))
            alone = [(each.player, single) for single in single_changes(base_rules, rules, options.sweep)]
            if alone and all(key in by_rules for key in alone):
                yield Comparison(each, base, tuple(by_rules[key] for key in alone))


def _table_of(comparison: Comparison) -> str:
    if comparison.subject.only_checks:
        return "cross_checks"
    return "differences" if len(comparison.others) == 1 else "interactions"


def _with_cross_checks(rows: Sequence[Difference], checks: Sequence[Difference]) -> Iterator[Difference]:
    by_question = defaultdict(list)
    for check in checks:
        by_question[check.variant, check.compared_with, check.measure].append(check)
    for row in rows:
        yield cross_checked(row, by_question[row.variant, row.compared_with, row.measure])
