"""Which rules to play, and what each is compared with."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from ludosim.errors import InputError, located
from ludosim.inputs import folded
from ludosim.rules.fields import Need
from ludosim.rules.rules import FACES, FIELDS, RefusedCombination, Rules, changes_between, spelled
from ludosim.studies.config.experiment import Config
from ludosim.studies.config.variants import BASE, Variant, expand_variants

Changes = dict[str, Any]


def label_of(changes: Changes) -> str:
    return ", ".join(
        f"{field}={'any' if value == FACES else spelled(value)}" for field, value in changes.items()
    )


def balance_variants(config: Config, named: Mapping[str, Variant]) -> dict[str, Rules]:
    """The base, the variants named or else the survey's, and whatever else they must be compared with."""
    start = expand_variants(config.replace(variants={}, sweep={})).played[BASE]
    base = start.rules
    if options := [key for variant in (start, *named.values()) for key, _ in variant.options]:
        raise InputError(f"{options[0]}: the kind 'balance' varies rules alone; give that option in agents")
    if config.sweep:
        wanted = [(_swept_label(label, base, rules), rules) for label, (rules, _) in named.items()]
    elif config.variants:
        wanted = [(label, _with_its_need(base, rules)) for label, (rules, _) in named.items()]
    else:
        wanted = list(_survey(base))
    needed = (
        each
        for _, own in wanted
        for each in (reference_rules(base, own), *single_changes(base, own, config.sweep))
    )
    known = {base, *(rules for _, rules in wanted)}
    wanted += [(label_of(changes_between(base, rules)), rules) for rules in needed if rules not in known]
    variants = {BASE: base}
    for label, rules in wanted:
        if variants.setdefault(label, rules) != rules:
            raise InputError(f"two variants would be labelled {label!r}; rename one")
    if len(variants) == 1:
        raise InputError("sweep: it holds only the base's own values; add another")
    return variants


def _swept_label(label: str, base: Rules, rules: Rules) -> str:
    """A sweep's "base, dice=1, pairs=walls" becomes "pairs=walls"."""
    if rules == base and label.startswith(f"{BASE}, "):
        return BASE
    if label.startswith(f"{BASE}, ") and "preset=" not in label:
        return label_of(changes_between(base, rules))
    return label.removeprefix(f"{BASE}, ")


def _survey(base: Rules) -> Iterator[tuple[str, Rules]]:
    for field, own in base:
        for value in FIELDS[field].surveyed:
            with suppress(RefusedCombination):
                if value != own:
                    rules = _with_its_need(base, base.replace(**{field: value}))
                    yield label_of(changes_between(base, rules)), rules


def _need(base: Rules, rules: Rules) -> Need | None:
    """The one need that all the other changes share, if the base does not meet it."""
    needs = {field: FIELDS[field].needs for field in changes_between(base, rules)}
    for need in filter(None, needs.values()):
        is_shared = all(other == need for field, other in needs.items() if field != need.field)
        if is_shared and getattr(base, need.field) not in need.values:
            return need
    return None


def _with_its_need(base: Rules, rules: Rules) -> Rules:
    if (need := _need(base, rules)) and getattr(rules, need.field) == getattr(base, need.field):
        added = {need.field: need.values[0]}
        with located(f"{label_of(changes_between(base, rules))} needs {label_of(added)}"):
            return rules.replace(**added)
    return rules


def reference_rules(base: Rules, rules: Rules) -> Rules:
    """What `rules` is compared with: the base, or the base with just the rule that its changes need."""
    if (need := _need(base, rules)) and getattr(rules, need.field) in need.values:
        return base.replace(**{need.field: getattr(rules, need.field)})
    return base


def single_changes(base: Rules, rules: Rules, swept: Collection[str]) -> list[Rules]:
    """If `rules` combines changes, each alone: one for each swept field, and one for all the rest."""
    groups: dict[str, Changes] = {}
    for field, value in changes_between(base, rules).items():
        groups.setdefault(field if field in map(folded, swept) else "", {})[field] = value
    try:
        return [base.replace(**changes) for changes in groups.values()] if len(groups) > 1 else []
    except RefusedCombination:
        return []
