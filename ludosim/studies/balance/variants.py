"""Which rules to play, and what each is compared with."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded
from ludosim.rules.fields import Need
from ludosim.rules.rules import FIELDS, RefusedCombination, Rules, changes_between, spelled
from ludosim.rules.values import FACES
from ludosim.runs.config.keys import Config
from ludosim.runs.config.variants import BASE, Variant, expand_variants

Changes = dict[str, Any]


def label_of(changes: Changes) -> str:
    return ", ".join(
        f"{field}={'any' if value == FACES else spelled(value)}" for field, value in changes.items()
    )


def balance_variants(options: Config, named: Mapping[str, Variant]) -> dict[str, Rules]:
    """Return the base, the named variants or else the survey's, and all that they are compared with."""
    start = expand_variants(options.replace(variants={}, sweep={})).played[BASE]
    base = start.rules
    if of_agents := [key for variant in (start, *named.values()) for key, _ in variant.options]:
        raise InputError(
            f"{of_agents[0]}: the kind 'balance' varies rules alone; give that option in `agent`"
        )
    if options.sweep:
        wanted = [(_swept_label(label, base, rules), rules) for label, (rules, _) in named.items()]
    elif options.variants:
        wanted = [
            (label, _with_its_needs(base, changes_between(base, rules)))
            for label, (rules, _) in named.items()
        ]
    else:
        wanted = list(_survey(base))
    needed = (
        each
        for _, own in wanted
        for each in (reference_rules(base, own), *single_changes(base, own, options.sweep))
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
                    rules = _with_its_needs(base, {field: value})
                    yield label_of(changes_between(base, rules)), rules


def _unmet_needs(base: Rules, changes: Changes) -> list[Need]:
    """Find the other rules that all the changes need in order to have an effect, and that the base lacks."""
    by_field = {field: FIELDS[field].needs_to_be_tried(value) for field, value in changes.items()}
    for needs in by_field.values():
        needed = {need.field for need in needs}
        is_shared = all(other == needs for field, other in by_field.items() if field not in needed)
        if is_shared and (unmet := [need for need in needs if getattr(base, need.field) not in need.values]):
            return unmet
    return []


def _with_its_needs(base: Rules, changes: Changes) -> Rules:
    added = {need.field: need.values[0] for need in _unmet_needs(base, changes) if need.field not in changes}
    with located(f"{label_of(changes)} needs {label_of(added)}"):
        return base.replace(**changes, **added)


def reference_rules(base: Rules, rules: Rules) -> Rules:
    """`rules` is compared with the base, plus just the rules that its changes need to have an effect."""
    changes = changes_between(base, rules)
    if any(FIELDS[field].is_one_rule_with_its_need for field in changes):
        return base
    needs = _unmet_needs(base, changes)
    if needs and all(getattr(rules, need.field) in need.values for need in needs):
        return base.replace(**{need.field: getattr(rules, need.field) for need in needs})
    return base


def single_changes(base: Rules, rules: Rules, swept: Collection[str]) -> list[Rules]:
    """Take a combination of changes apart: one for each swept field, and one for all the rest."""
    groups: dict[str, Changes] = {}
    for field, value in changes_between(base, rules).items():
        groups.setdefault(field if field in map(folded, swept) else "", {})[field] = value
    try:
        return [base.replace(**changes) for changes in groups.values()] if len(groups) > 1 else []
    except RefusedCombination:
        return []
