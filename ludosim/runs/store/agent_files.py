"""The plug-in and weights files that a run played by, and the copies that it keeps of them."""

import hashlib
import json
import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ludosim.agents.builtin.weights_files import SHIPPED_WEIGHTS
from ludosim.agents.contract import Agent
from ludosim.agents.loading.entries import load_entries
from ludosim.agents.self_play.recipe import VERSIONS, shipped_folder
from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.storage import drafted, file_hash, text_hash, write_whole
from ludosim.rules.rules import Rules
from ludosim.runs.store.manifest import StoredFile, StoredMatch

FILES = "files"

# Stored manifests name shipped files by these prefixes, so they stay wherever the folders move.
_SHIPPED_FOLDERS = {
    **{f"evaluator/shipped-{version}": shipped_folder(version) for version in VERSIONS},
    "weights": SHIPPED_WEIGHTS,
}


def shipped_weights() -> dict[str, str]:
    return {name: hashes[0] for name, hashes in _shipped_hashes().items()}


def changed_shipped_weights(recorded: Mapping[str, str]) -> list[str]:
    """The names of the shipped files whose hashes differ from a manifest's.

    A file that is no longer shipped does not count, since the agent that needed it is refused by name.
    """
    shipped = _shipped_hashes()
    return [name for name, digest in recorded.items() if name in shipped and digest not in shipped[name]]


def _shipped_hashes() -> dict[str, list[str]]:
    return {
        f"{prefix}/{path.name}": _possible_hashes(path)
        for prefix, folder in _SHIPPED_FOLDERS.items()
        for path in sorted(folder.iterdir())
        if path.suffix in (".toml", ".npz")
    }


def _possible_hashes(path: Path) -> list[str]:
    """The hash to record comes first. Some manifests have the other, of the text with CRLF line ends."""
    forms = [path.read_bytes()]
    if path.suffix == ".toml":
        lines = forms[0].replace(b"\r\n", b"\n")
        forms = [lines, lines.replace(b"\n", b"\r\n")]
    return [hashlib.sha256(form).hexdigest() for form in forms]


def option_file_hashes(agent: Agent, rules: Rules) -> dict[str, str]:
    """The files that the agent's options name. A name that is taken goes in a numbered folder."""
    own, hashes = agent.file_hashes(rules), dict[str, str]()
    for path, digest in agent.option_files().items():
        if own.get(path.name) != digest:
            names = (f"{repeat}/{path.name}" if repeat > 1 else path.name for repeat in count(1))
            hashes[next(name for name in names if name not in own | hashes)] = digest
    return hashes


def describe_files(matches: Sequence[StoredMatch]) -> list[StoredFile]:
    """The files that the matches' entries name by their paths, and the modules beside those files."""
    used = {match.entries[label]: hashes for match in matches for label, hashes in match.files.items()}
    return [file for entry, hashes in used.items() if entry for file in _files_of(entry, hashes)]


def _files_of(entry: str, hashes: Mapping[str, str]) -> Iterator[StoredFile]:
    home = f"{FILES}/{text_hash(json.dumps(hashes).encode())[:12]}"
    named, found = [path for path in AgentSpec.parse(entry).paths() if path.is_absolute()], set[Path]()
    for name, digest in hashes.items():
        places = [path for path in named if path.name == Path(name).name]
        places += [path.parent / name for path in named]
        if path := next((each for each in places if each not in found and file_hash(each) == digest), None):
            found.add(path)
            yield StoredFile(entry=entry, name=name, sha256=digest, path=str(path), copy=f"{home}/{name}")


def keep_copies(folder: Path, files: Sequence[StoredFile]) -> None:
    for file in files:
        original, copy = Path(file.path), folder / file.kept_at
        if file_hash(copy) != file.sha256:
            with original.open("rb") as source, drafted(copy) as draft:
                shutil.copyfileobj(source, draft)
            copy.chmod(original.stat().st_mode & 0o777)


def mark_changed_files(files: Sequence[StoredFile]) -> None:
    """Mark the files that changed while the run played. A bot may write to such a file, as to a log."""
    for file in files:
        if file_hash(Path(file.path)) not in (file.sha256, None):
            file.changed = "while the run played"


def entry_for_copies(entry: str, folder: Path, files: Sequence[StoredFile]) -> str:
    """The same entry, with the copies in `folder` in place of its files."""
    copies = {Path(file.path): (folder / file.kept_at).absolute() for file in files}
    return str(AgentSpec.parse(entry, is_file=lambda path: path in copies).with_paths(copies))


class PackedAgent:
    """An agent of several files, on its way to a worker. It unpickles as the agent, loaded from copies."""

    def __init__(self, entry: str, hashes: Mapping[str, str]) -> None:
        self._entry, self._files = entry, list(_files_of(entry, hashes))
        self._contents = [Path(file.path).read_bytes() for file in self._files]

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self._entry, self._files, self._contents)


class _Unpacked(threading.local):
    """Each of a worker's threads has its own agents."""

    def __init__(self) -> None:
        self.agents: dict[tuple[str, str], tuple[Agent, TemporaryDirectory[str]]] = {}


_unpacked = _Unpacked()


def _unpack(entry: str, files: Sequence[StoredFile], contents: Sequence[bytes]) -> Agent:
    key = entry, repr(files)
    if key not in _unpacked.agents:
        folder = TemporaryDirectory(prefix="ludosim-")
        for file, content in zip(files, contents, strict=True):
            write_whole(Path(folder.name, file.kept_at), content, durable=False)
        (loaded,) = load_entries({"agent": entry_for_copies(entry, Path(folder.name), files)})
        _unpacked.agents[key] = loaded.agent, folder
    return _unpacked.agents[key][0]
