"""From a config's base rules, named variants and sweep to labelled Rules."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

from ludosim.errors import InputError, located
from ludosim.inputs import folded, one_of, with_known_keys
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import RefusedCombination, Rules, field_value, spelled

BASE = "base"
MAX_VARIANTS = 10_000
_KEYS = ("preset", *Rules.model_fields)

Changes = dict[str, Any]


class Variants(NamedTuple):
    rules: dict[str, Rules]  # by label
    skipped: dict[str, str]  # why each refused combination of the sweep is refused


def expand_variants(
    base: Mapping[str, Any], named: Mapping[str, Mapping[str, Any]], sweep: Mapping[str, list[Any]]
) -> Variants:
    with located("rules"):
        base = _checked(base)
        _rules_of(base)
    starts: dict[str, Changes] = {BASE: {}, **_checked_variants(base, named)}
    with located("sweep"):
        values = _checked_sweep(sweep)
        count = len(starts) * math.prod(map(len, values.values()))
        if count > MAX_VARIANTS:
            raise InputError(f"that makes {count:,} variants, and the limit is {MAX_VARIANTS:,}; sweep less")
    variants = Variants({}, {})
    for name, own in starts.items():
        swept = {key: options for key, options in values.items() if key not in own}
        for combination in product(*swept.values()):
            changes = dict(zip(swept, combination, strict=True))
            label = ", ".join([name, *(f"{key}={spelled(value)}" for key, value in changes.items())])
            if label in variants.rules:
                raise InputError(f"two variants would be labelled {label!r}; rename one")
            try:
                variants.rules[label] = _rules_of(base | changes | own)
            except RefusedCombination as refusal:
                variants.skipped[label] = str(refusal)
    if not variants.rules:
        raise InputError(f"sweep: every combination is refused: {next(iter(variants.skipped.values()))}")
    return variants


def _checked_variants(base: Changes, named: Mapping[str, Mapping[str, Any]]) -> dict[str, Changes]:
    checked = {}
    for name, changes in named.items():
        with located(f"variants.{name}"):
            if folded(name) in (BASE, ""):
                raise InputError(f"a variant needs a name, and {BASE!r} is that of [rules]; choose another")
            checked[name] = _checked(changes)
            _rules_of(base | checked[name])
    return checked


def _checked_sweep(sweep: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    values = {}
    for key, options in with_known_keys("field", sweep, _KEYS).items():
        if not options:
            raise InputError(f"{key}: the list is empty; give it values or take it out")
        values[key] = list(dict.fromkeys(_checked({key: option})[key] for option in options))
    return values


def _checked(changes: Mapping[str, Any]) -> Changes:
    return {
        key: one_of("preset", value, PRESETS) if key == "preset" else field_value(key, value)
        for key, value in with_known_keys("field", changes, _KEYS).items()
    }


def _rules_of(table: Changes) -> Rules:
    changes = dict(table)
    return Rules.preset(changes.pop("preset", "classic"), **changes)
