"""The few lines with which a balance study opens."""

from collections.abc import Iterator, Sequence

from ludosim.report.wording import Row, capitalised, counted, listed, quoted
from ludosim.studies.balance.verdicts import RuleVerdict, changes_in, unknown_topics
from ludosim.studies.balance.wording import MEASURES, Verdict, scale_of

MOST_NAMED = 3  # Of more rules, the lead only counts those that do each thing.
_COUNTED_MEASURES = ("largest_edge", "minutes", "skill_edge")
_EXAMPLES = 2


def lead(verdicts: Sequence[RuleVerdict], interactions: Sequence[RuleVerdict]) -> Iterator[str]:
    """The first player gives the verdicts. A player that confirms them is heard where it does not."""
    player = verdicts[0].rows[0]["player"]
    rules = [each for each in verdicts if each.rows[0]["player"] == player]
    together = [each for each in interactions if each.rows[0]["player"] == player and each.main]
    doubts = [each for each in verdicts if each.not_borne_out]
    if len(rules) == 1:
        yield from rules[0].sentences
    elif len(rules) <= MOST_NAMED:
        yield from (f"{each.name}. {each.verdict}" for each in rules)
    else:
        yield _tally(rules)
        yield from _chief_effects(rules)
    if together:
        which = _examples(_variants(together), "combination")
        yield f"Rules that do more or less together than apart: {which}."
    if doubts:
        which = ", ".join(doubts[0].not_borne_out) if len(rules) == 1 else _examples(_variants(doubts))
        yield f"Not borne out by {doubts[0].rows[0]['player']}, which played as well: {which}."


def _tally(rules: Sequence[RuleVerdict]) -> str:
    unchanged = [each for each in rules if not (each.is_judged and each.main)]
    unknown = sum(map(_is_open, unchanged))
    others = {"showed little or no change": len(unchanged) - unknown, "could not be judged yet": unknown}
    found = [f"{len(rules) - len(unchanged) or 'none'} showed a change that matters"]
    found += [f"{count} {words}" for words, count in others.items() if count]
    return f"Of the {len(rules)} house rules, {listed(found)}."


def _is_open(rule: RuleVerdict) -> bool:
    too_weak = any(row["verdict"] == Verdict.TOO_WEAK for row in rule.rows)
    return not rule.is_judged or too_weak or bool(unknown_topics(rule.rows))


def _chief_effects(rules: Sequence[RuleVerdict]) -> Iterator[str]:
    changes = [row for each in rules if each.is_judged for row in changes_in(each.rows) if row["matters"]]
    changes.sort(key=_size, reverse=True)
    for measure in _COUNTED_MEASURES:
        for effect in (MEASURES[measure].more, MEASURES[measure].less):
            if variants := [row["name"] for row in changes if row["meaning"] == effect]:
                yield f"{capitalised(effect)}: {_examples(variants)}."


def _size(row: Row) -> float:
    return float(abs(row["difference"]) * scale_of(row)[0])


def _variants(verdicts: Sequence[RuleVerdict]) -> list[str]:
    return [each.rows[0]["variant"] for each in verdicts]


def _examples(variants: Sequence[str], noun: str = "rule") -> str:
    names = listed(map(quoted, variants[:_EXAMPLES]))
    return f"{counted(len(variants), noun)}, such as {names}" if len(variants) > _EXAMPLES else names
