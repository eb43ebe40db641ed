"""From a config's base rules, named variants and sweep to labelled Rules and agents' options."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from ludosim.agents.spec import as_value
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, one_of
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import RefusedCombination, Rules, changes_between, field_value, spelled
from ludosim.runs.config.keys import Config
from ludosim.runs.kinds import all_keys

BASE = "base"
MAX_VARIANTS = 10_000
_KEYS = ("preset", *Rules.model_fields)

Changes = dict[str, Any]  # by a rule's name, or by AGENT.OPTION


class Variant(NamedTuple):
    rules: Rules
    options: tuple[tuple[str, str], ...]  # such as ("heuristic.epsilon", "0.1")


class Variants(NamedTuple):
    played: dict[str, Variant]  # by label
    skipped: dict[str, str]  # why each refused combination of the sweep is refused
    settings: dict[str, Changes]  # all that each was made from


def expand_variants(config: Config) -> Variants:
    base = _checked_base(config)
    starts: dict[str, Changes] = {BASE: {}, **_checked_variants(base, config.variants or {})}
    with located("sweep"):
        values = _checked_sweep(config.sweep)
        count = len(starts) * math.prod(map(len, values.values()))
        if count > MAX_VARIANTS:
            raise InputError(f"that makes {count:,} variants, and the limit is {MAX_VARIANTS:,}; sweep less")
    variants = Variants({}, {}, {})
    for name, own in starts.items():
        swept = {key: options for key, options in values.items() if key not in own}
        for combination in product(*swept.values()):
            changes = dict(zip(swept, combination, strict=True))
            label = ", ".join([name, *(_in_a_label(key, value) for key, value in changes.items())])
            if label in variants.played:
                raise InputError(f"two variants would be labelled {label!r}; rename one")
            try:
                variants.played[label] = _variant_of(settings := base | changes | own)
                variants.settings[label] = settings
            except RefusedCombination as refusal:
                variants.skipped[label] = str(refusal)
    if not variants.played:
        raise InputError(f"sweep: every combination is refused: {next(iter(variants.skipped.values()))}")
    return variants


def swept_values(config: Config) -> dict[str, dict[str, Any]]:
    """By swept key and variant: the value that it plays with."""
    keys, settings = _flattened(config.sweep), expand_variants(config).settings
    return {key: {label: own[key] for label, own in settings.items()} for key in keys}


def base_rules(config: Config) -> Rules:
    """Before any sweep."""
    return _variant_of(_checked_base(config)).rules


def with_variants_as_changes(config: Config) -> Config:
    """A variant that is a `Rules` must also undo the base's changes that it does not share."""
    variants = config.variants or {}
    if not any(isinstance(each, Rules) for each in variants.values()):
        return config
    base = base_rules(config)
    return config.replace(
        variants={
            name: changes_between(base, each) if isinstance(each, Rules) else each
            for name, each in variants.items()
        }
    )


def _checked_base(config: Config) -> Changes:
    table = config.base_table()
    with located("rules"):
        base = _checked(table)
        _variant_of(base)
    return base


def _checked_variants(base: Changes, named: Mapping[str, Mapping[str, Any]]) -> dict[str, Changes]:
    if len(named) >= MAX_VARIANTS:
        raise InputError(f"that makes {len(named) + 1:,} variants, and the limit is {MAX_VARIANTS:,}")
    checked = {}
    for name, changes in named.items():
        with located(f"variants.{name}"):
            if folded(name) in (BASE, ""):
                raise InputError(f"a variant needs a name, and {BASE!r} is that of [rules]; choose another")
            checked[name] = _checked(changes)
            _variant_of(base | checked[name])
    return checked


def _checked_sweep(sweep: Mapping[str, Any]) -> dict[str, list[Any]]:
    values = {}
    for key, options in _flattened(sweep).items():
        if not isinstance(options, list):
            raise InputError(f"{key}: must be a list in [brackets], not {options!r}")
        if not options:
            raise InputError(f"{key}: the list is empty; give it values or take it out")
        values[key] = list(dict.fromkeys(_checked_value(key, option) for option in options))
    return values


def _checked(changes: Mapping[str, Any]) -> Changes:
    return {key: _checked_value(key, value) for key, value in _flattened(changes).items()}


def _flattened(table: Mapping[str, Any]) -> Changes:
    flat: Changes = {}
    for typed, value in _dotted(table):
        agent, dot, option = typed.rpartition(".")
        key = f"{agent.removeprefix('agents.')}.{option}" if dot else _rule_name(typed)
        if folded(key) in map(folded, flat):
            raise InputError(f"{key} is given twice; keep one")
        flat[key] = value
    return flat


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads heuristic.epsilon as a table within a table, unless it is in quotes."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _rule_name(typed: str) -> str:
    if folded(typed) not in _KEYS and folded(typed) in all_keys():
        raise InputError(f"{typed} belongs at the top of the file; move it above the first [table]")
    try:
        return one_of("field", typed, _KEYS)
    except InputError as error:
        raise InputError(f"{error} (an agent's option is written AGENT.{typed})") from None


def _checked_value(key: str, value: object) -> Any:
    if key == "preset":
        return one_of("preset", value, PRESETS)
    if key in _KEYS:
        return field_value(key, value)
    if not isinstance(value, str | int | float):
        raise InputError(f"{key}: an agent's option takes one number or word, not {value!r}")
    return _as_text(value)


def _in_a_label(key: str, value: object) -> str:
    return f"{key}={_as_text(value) if key in _KEYS else as_value(str(value))}"


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else spelled(value)


def _variant_of(changes: Changes) -> Variant:
    rules = {key: value for key, value in changes.items() if key in _KEYS}
    options = tuple((key, value) for key, value in changes.items() if key not in _KEYS)
    return Variant(Rules.preset(rules.pop("preset", "classic"), **rules), options)
