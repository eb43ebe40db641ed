"""From the options of `ludosim.balance` that name rules to the tables of a config."""

from collections.abc import Iterable, Mapping
from typing import Any

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, read_settings, split_list
from ludosim.rules.rules import Rules
from ludosim.studies.balance.variants import label_of

Settings = Mapping[str, Any] | list[str] | str | None


def rule_tables(rules: Rules, base: Settings, house_rule: Settings, sweep: Settings) -> dict[str, Any]:
    """The config's `rules`, `variants` and `sweep`."""
    with located("--base"):
        rules = rules.replace(**as_settings(base))
    with located("--set"):
        variants = _one_variant(rules, as_settings(house_rule))
    with located("--sweep"):
        swept = {field: swept_values(field, values) for field, values in as_settings(sweep).items()}
    return {"rules": rules, "variants": variants, "sweep": swept}


def as_settings(settings: object) -> dict[str, Any]:
    if isinstance(settings, Mapping):
        return {str(field): value for field, value in settings.items()}
    texts = [settings] if isinstance(settings, str) else [] if settings is None else settings
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise InputError(f'must be a dict, such as {{"pairs": "walls"}}, not {settings!r}')
    return read_settings(texts)


def _one_variant(base: Rules, settings: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    changes = {field: value for field, value in base.replace(**settings) if field in map(folded, settings)}
    return {label_of(changes): changes} if changes else {}


def swept_values(field: str, given: object) -> Iterable[Any]:
    """In text, the faces of one `entry` have commas between them, so its values need a slash."""
    if not isinstance(given, str):
        return given if isinstance(given, Iterable) else [given]
    values = given.split("/") if folded(field) == "entry" else split_list(given.replace("/", ","))
    if not any(values):
        raise InputError(f"{field} has no values; write them as FIELD=A,B")
    return values
