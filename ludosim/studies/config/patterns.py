"""A pattern in a sweep, such as "checkpoints/step-*.npz", as the files that it names."""

import glob
import os
import re
from pathlib import Path
from typing import Any

from ludosim.agents.option_files import looks_like_a_file
from ludosim.errors import InputError
from ludosim.studies.config.experiment import Config


def with_patterns_expanded(config: Config, base: Path) -> Config:
    """The manifest then lists the files, so that a run does not change when more of them appear."""
    sweep = _expanded(config.sweep, base)
    return config if sweep == config.sweep else config.replace(sweep=sweep)


def _expanded(value: Any, base: Path) -> Any:
    if isinstance(value, dict):
        return {key: _expanded(each, base) for key, each in value.items()}
    if isinstance(value, list):
        return [name for each in value for name in (_files(each, base) if _is_pattern(each) else [each])]
    return _files(value, base) if _is_pattern(value) else value


def _is_pattern(value: object) -> bool:
    return isinstance(value, str) and "*" in value and looks_like_a_file(value)


def _files(pattern: str, base: Path) -> list[str]:
    """Only the star is special, since a folder's name may hold brackets."""
    escaped = "*".join(map(glob.escape, os.path.expanduser(pattern).split("*")))
    names = [Path(name).as_posix() for name in glob.glob(escaped, root_dir=base) if (base / name).is_file()]
    if not names:
        raise InputError(f"sweep: no file matches {pattern!r}; a pattern starts from {base.absolute()}")
    return sorted(names, key=_in_natural_order)


def _in_natural_order(name: str) -> list[tuple[str, int]]:
    """So that step-9 comes before step-10."""
    return [(words, int(digits or -1)) for words, digits in re.findall(r"(\D*)(\d*)", name)]
