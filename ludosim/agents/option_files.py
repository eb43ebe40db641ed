"""The files that an entry's options name, such as a model's checkpoint."""

import os
import re
from pathlib import Path
from typing import NamedTuple, Self

from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.storage import file_hash

_SLASH_OR_SUFFIX = re.compile(r"[/\\]|\.[A-Za-z]\w*$")


class OptionFiles(NamedTuple):
    given: AgentSpec  # what the agent gets: as typed, but with whole paths where it needs them
    stored: AgentSpec  # with every file's absolute path
    hashes: dict[Path, str]  # by that path

    @classmethod
    def of(cls, spec: AgentSpec, folder: Path, own_file: Path | None = None) -> Self:
        """A file may be in the working folder, in `folder`, or beside the agent's `own_file`."""
        given, stored = dict[Path, Path](), dict[Path, Path]()
        own_folder = [own_file.parent] if own_file else []
        for typed in map(Path, filter(looks_like_a_file, spec.values())):
            path = Path(os.path.expanduser(typed))
            if found := _only_file(path, [Path(), folder, *own_folder]):
                stored[typed] = found
                if not os.path.isfile(path) and os.path.isfile(folder / path):
                    given[typed] = found
        hashes = {path: _hash(path) for path in stored.values()}
        return cls(spec.with_paths(given), spec.with_paths(stored), hashes)


def looks_like_a_file(value: str) -> bool:
    """A file's name needs a slash or a suffix, so `style=fast` stays a word beside a file named fast."""
    return bool(_SLASH_OR_SUFFIX.search(value))


def _only_file(path: Path, folders: list[Path]) -> Path | None:
    """Find a file in these folders, and refuse if two differ. Copies with the same content count as one."""
    found = list(dict.fromkeys((each / path).absolute() for each in folders if os.path.isfile(each / path)))
    for other in found[1:]:
        if not other.samefile(found[0]) and _hash(other) != _hash(found[0]):
            raise InputError(f"{path} could be {found[0]} or {other}, which differ; write the whole path")
    return found[0] if found else None


def _hash(path: Path) -> str:
    try:
        return file_hash(path) or ""
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}); check its permissions") from None
