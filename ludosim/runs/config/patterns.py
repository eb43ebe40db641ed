"""A pattern in a sweep, such as "checkpoints/step-*.npz", as the files that it names."""

import glob
import os
import re
from pathlib import Path
from typing import Any, TypeGuard

from ludosim.agents.option_files import looks_like_a_file
from ludosim.plumbing.errors import InputError
from ludosim.runs.config.keys import NUMBER, Config


def with_patterns_expanded(config: Config, base: Path) -> Config:
    """The manifest then lists the files, so that a run does not change when more of them appear."""
    sweep = _expanded(dict(config.sweep), base)
    return config if sweep == config.sweep else config.replace(sweep=sweep)


def _expanded(value: Any, base: Path) -> Any:
    if isinstance(value, dict):
        return {key: _expanded(each, base) for key, each in value.items()}
    if isinstance(value, list):  # an item that matches nothing may be a word, such as "a*b/2"
        return [name for each in value for name in _files(each, base) or [each]]
    if _is_pattern(value) and not _files(value, base):
        raise InputError(f"sweep: no file matches {value!r}; a pattern starts from {base.absolute()}")
    return _files(value, base) or value


def _is_pattern(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and "*" in value and looks_like_a_file(value)


def _files(pattern: object, base: Path) -> list[str]:
    """Only the star is special, since a folder's name may hold brackets."""
    if not _is_pattern(pattern):
        return []
    escaped = "*".join(map(glob.escape, os.path.expanduser(pattern).split("*")))
    names = [Path(name).as_posix() for name in glob.glob(escaped, root_dir=base) if (base / name).is_file()]
    return sorted(sorted(names), key=_in_natural_order)


def _in_natural_order(name: str) -> list[float | str]:
    """So that step-9 comes before step-10. Words and numbers alternate."""
    return [float(piece) if at % 2 else piece for at, piece in enumerate(re.split(f"({NUMBER})", name))]
