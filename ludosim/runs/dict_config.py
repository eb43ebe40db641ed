"""A config that is given as a Python dict, brought to the plain values that a file and a manifest hold."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ludosim.game.state import State
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded
from ludosim.rules.rules import Rules, changes_between
from ludosim.runs.config.experiment import MAX_DEPTH, Config, rules_table
from ludosim.runs.config.variants import base_rules


def config_from_dict(given: Mapping[str, Any]) -> Config:
    """None stands for a key that is left out."""
    table = {folded(key): value for key, value in given.items() if value is not None}
    if len(table) < sum(value is not None for value in given.values()):
        raise InputError("a key is given twice, in two spellings; keep one")
    rules, variants = table.pop("rules", {}), table.pop("variants", {})
    if isinstance(rules, Rules):
        rules = rules_table(rules)
    config = Config(**_plain(table | {"rules": rules}))
    if isinstance(variants, Mapping) and any(isinstance(each, Rules) for each in variants.values()):
        # A variant is laid over the base, so it must also undo the base's changes that it does not share.
        base = base_rules(config)
        variants = {
            name: changes_between(base, each) if isinstance(each, Rules) else each
            for name, each in variants.items()
        }
    return config.replace(**_plain({"variants": variants}))


def _plain(value: object, depth: int = MAX_DEPTH) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, State):
        return str(value)
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), depth)
    if isinstance(value, os.PathLike):
        path = Path(value).expanduser()
        return str(path) if path.suffix else os.path.join(os.curdir, path)  # "fast" would be the built-in
    if not isinstance(value, Mapping | list | tuple | range):
        raise InputError(
            f"a run folder cannot keep a {type(value).__name__} object, so the run could be neither resumed "
            "nor reproduced; give text, numbers, paths, lists and dicts. Put a bot in a .py file and give "
            "its path, or play the object with ludosim.match or ludosim.tournament"
        )
    if not depth:
        raise InputError(f"lists or tables are nested deeper than the limit of {MAX_DEPTH}")
    if not isinstance(value, Mapping):
        return [_plain(each, depth - 1) for each in value]
    table = {}
    for key, each in value.items():
        with located(key):
            table[str(key)] = _plain(each, depth - 1)
    return table
