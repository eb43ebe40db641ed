"""The tables of a balance study. docs/tasks/judge-a-house-rule.md defines them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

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

_MEASURES_COLUMNS = ["variant", "player", "topic", "measure", "value", "value_low", "value_high", "rules"]


def balance_tables(results: Mapping[Key, MatchResult], options: BalanceOptions) -> Tables:
    played, clock = gathered(results), options.clock()
    estimates_of = cache(lambda each, tail: measure(each.self_play, each.against_others, clock, tail))
    measures = [
        (each.variant, each.player, MEASURES[name].topic, name, *estimate, str(each.self_play.rules))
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
    tail = TAIL / len(questions)  # This is Bonferroni's correction.
    rows: dict[str, list[Difference]] = {"differences": [], "interactions": [], "cross_checks": []}
    for comparison, name in questions:
        estimates = [estimates_of(each, tail)[name] for each in (*comparison[:2], *comparison.others)]
        table = "differences" if len(comparison.others) == 1 else "interactions"
        row = difference_of(comparison, name, estimates, tail, options)
        rows["cross_checks" if comparison.subject.only_checks else table].append(row)
    checks = defaultdict(list)
    for row in rows["cross_checks"]:
        checks[row.question].append(row)
    for table in ("differences", "interactions"):
        rows[table] = [cross_checked(row, checks[row.question]) for row in rows[table]]
    tables = {"measures": pd.DataFrame(measures, columns=_MEASURES_COLUMNS)}
    tables["modes"] = pd.DataFrame(_modes(played, clock, options))
    tables |= {name: pd.DataFrame(own, columns=Difference._fields) for name, own in rows.items()}
    tables["cross_checks"] = tables["cross_checks"].drop(columns=["difference_least", "difference_most"])
    return finite_tables(tables)


def _modes(played: Sequence[Played], clock: Clock, options: BalanceOptions) -> Iterator[dict[str, Any]]:
    tail = TAIL / len(played)  # All the verdicts on fairness must hold at once.
    for each in (each for each in played if not each.only_checks):
        figures = mode_figures(each.self_play, each.against_others, clock, TAIL)
        checks = [other.self_play for other in played if other.only_checks and other.variant == each.variant]
        row: dict[str, Any] = {
            "variant": each.variant,
            "player": each.player,
            "rules": str(each.self_play.rules),
            "fairness": fairness([each.self_play, *checks], options.threshold / 100, tail),
            "skill_player": best_player(each.against_others[1:]),
        }
        for name in HEADINGS:
            row |= figures[name].named(name) if name in figures else {}
        yield row | clock._asdict()


def _comparisons(played: Sequence[Played], options: BalanceOptions) -> Iterator[Comparison]:
    # Where two variants have the same rules, the first stands for them.
    by_rules = {(each.player, each.self_play.rules): each for each in reversed(played)}
    for each in played:
        if each.variant != BASE:
            rules, base_rules = each.self_play.rules, played[0].self_play.rules
            base = by_rules[each.player, base_rules]
            yield Comparison(each, base, (by_rules[each.player, reference_rules(base_rules, rules)],))
            alone = [(each.player, single) for single in single_changes(base_rules, rules, options.sweep)]
            if alone and all(key in by_rules for key in alone):
                yield Comparison(each, base, tuple(by_rules[key] for key in alone))
