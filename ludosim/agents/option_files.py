"""The files that an entry's options name, such as a model's checkpoint."""

import os
import re
from pathlib import Path
from typing import NamedTuple, Self

from ludosim.agents.spec import AgentSpec
from ludosim.errors import InputError
from ludosim.notices import log
from ludosim.storage import file_hash

_SLASH_OR_SUFFIX = re.compile(r"[/\\]|\.[A-Za-z]\w*$")


class OptionFiles(NamedTuple):
    given: AgentSpec  # what the agent gets: as typed, but for a path that it would not find from here
    stored: AgentSpec  # with every file's absolute path
    hashes: dict[Path, str]  # by that path

    @classmethod
    def of(cls, spec: AgentSpec, folder: Path) -> Self:
        """A file is looked for in the working folder, in `folder`, and last beside the agent's own."""
        given, stored = dict[Path, Path](), dict[Path, Path]()
        for typed in map(Path, filter(looks_like_a_file, spec.values())):
            path = Path(os.path.expanduser(typed))
            if os.path.isfile(path):
                stored[typed] = path.absolute()
                _warn_if_another(path, folder / path)
            elif os.path.isfile(folder / path):
                stored[typed] = given[typed] = (folder / path).absolute()
            elif isinstance(spec.name, Path) and os.path.isfile(beside := spec.name.parent / path):
                stored[typed] = beside.absolute()
        hashes = {path: _hash(path) for path in stored.values()}
        return cls(spec.with_paths(given), spec.with_paths(stored), hashes)

    def from_own_folder(self) -> AgentSpec:
        """With paths that start from the agent's own file, for one that puts its folder before them."""
        own = Path(self.given.name).parent
        inside = (path for path in self.hashes if path.is_relative_to(own))
        return self.given.with_paths({path: path.relative_to(own) for path in inside})


def looks_like_a_file(value: str) -> bool:
    """So that `style=fast` stays a word, even beside a file of that name."""
    return bool(_SLASH_OR_SUFFIX.search(value))


def _warn_if_another(path: Path, other: Path) -> None:
    if os.path.isfile(other) and not other.samefile(path) and _hash(other) != _hash(path):
        log.warning(f"{path} is taken to be {path.absolute()}, not {other.absolute()}, which differs")


def _hash(path: Path) -> str:
    try:
        return file_hash(path) or ""
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}); check its permissions") from None
