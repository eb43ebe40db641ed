"""The files that an entry's options name, such as a model's checkpoint."""

import os
import re
from pathlib import Path
from typing import NamedTuple, Self

from ludosim.agents.spec import AgentSpec
from ludosim.errors import InputError
from ludosim.storage import file_hash

_SLASH_OR_SUFFIX = re.compile(r"[/\\]|\.[A-Za-z]\w*$")


class OptionFiles(NamedTuple):
    given: AgentSpec  # what the agent gets: as typed, but for a path that it would not find from here
    stored: AgentSpec  # with every file's absolute path
    hashes: dict[Path, str]  # by that path

    @classmethod
    def of(cls, spec: AgentSpec, folder: Path) -> Self:
        """A file is looked for in `folder`, in the working folder, and last beside the agent's own."""
        given, stored = dict[Path, Path](), dict[Path, Path]()
        for typed in filter(looks_like_a_file, spec.values()):
            path = Path(os.path.expanduser(typed))
            if os.path.isfile(found := _path_from(folder, path)):
                stored[Path(typed)] = found.absolute()
                if found != path:
                    given[Path(typed)] = found.absolute()
            elif isinstance(spec.name, Path) and os.path.isfile(beside := spec.name.parent / path):
                stored[Path(typed)] = beside.absolute()
        hashes = {path: _hash(path) for path in stored.values()}
        return cls(spec.with_paths(given), spec.with_paths(stored), hashes)


def looks_like_a_file(value: str) -> bool:
    """So that `style=fast` stays a word, even beside a file of that name."""
    return bool(_SLASH_OR_SUFFIX.search(value))


def _path_from(folder: Path, path: Path) -> Path:
    """`folder / path` if only that is a file, and else `path` itself."""
    there = folder / path
    if not os.path.isfile(path):
        return there if os.path.isfile(there) else path
    if os.path.isfile(there) and not there.samefile(path) and _hash(there) != _hash(path):
        raise InputError(f"{path} may mean {there.absolute()} or {path.absolute()}; write the whole path")
    return path


def _hash(path: Path) -> str:
    try:
        return file_hash(path) or ""
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}); check its permissions") from None
