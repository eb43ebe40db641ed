"""What a reader needs to play a run again."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

_MOST_LISTED = 100


class Listing(NamedTuple):
    rows: list[tuple[str, str]]
    left_out: int


def agents(manifest: Mapping[str, Any]) -> Listing:
    """Each label with what played under it, which may differ by variant."""
    return _listing([pair for match in manifest["matches"] for pair in match["agents"].items()])


def file_hashes(manifest: Mapping[str, Any]) -> Listing:
    used = (hashes for match in manifest["matches"] for hashes in match["files"].values())
    return _listing([pair for hashes in used for pair in hashes.items()])


def _listing(pairs: list[tuple[str, str]]) -> Listing:
    distinct = sorted(set(pairs))
    return Listing(distinct[:_MOST_LISTED], len(distinct[_MOST_LISTED:]))


def config_as_toml(config: Mapping[str, Any]) -> str:
    given = {key: value for key, value in config.items() if value not in (None, [], {})}
    lines = [_setting(key, value) for key, value in given.items() if not isinstance(value, dict)]
    for name, table in given.items():
        if isinstance(table, dict):
            lines += ["", f"[{name}]", *map(_setting, table, table.values())]
    return "\n".join(lines)


def _setting(key: str, value: object) -> str:
    return f"{key if key.isascii() and key.isidentifier() else _value(key)} = {_value(value)}"


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(_setting(key, each) for key, each in value.items() if each is not None) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")  # TOML escapes one more than JSON
