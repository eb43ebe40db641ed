"""From what a user names to labelled agents."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ludosim.agents.builtin.expectimax import TrainedExpectimax
from ludosim.agents.builtin.registry import BUILT_INS, AgentVersions, newest_versions
from ludosim.agents.contract import Agent
from ludosim.agents.loading.loaded import Installed, installed_agents
from ludosim.agents.loading.objects import agent_of, plays
from ludosim.agents.loading.python_file import PythonFile
from ludosim.agents.plugins.program import Program
from ludosim.agents.plugins.source import Source, with_options
from ludosim.agents.plugins.weights import WeightsAgent
from ludosim.errors import InputError, located
from ludosim.inputs import folded, one_of, read_settings, unique_label, whole_number

_COMMAND = "cmd"
_LOOKS_LIKE_A_PATH = re.compile(r"(?:[A-Za-z]:)?[^:]*(?:[/\\]|\.[A-Za-z])[^:]*")


class Entry(NamedTuple):
    label: str
    agent: Agent


def load_entries(
    given: object, base: Path | None = None, versions: AgentVersions | None = None
) -> tuple[Entry, ...]:
    """Entries from one, a list of them, or a dict by label.

    Relative paths start from `base`. A built-in's bare name means its version in `versions`, or the newest.
    """
    entries: list[Entry] = []
    folder = base or Path()
    versions = {**newest_versions(), **(versions or {})}
    for label, item in _labelled(given, folder):
        default_label, agent = _load(item, folder, versions)
        entries.append(Entry(unique_label(label or default_label, [entry.label for entry in entries]), agent))
    return tuple(entries)


def _labelled(given: object, folder: Path) -> Iterator[tuple[str, Any]]:
    if isinstance(given, set | frozenset):
        raise InputError("a set has no order, so the line-up would vary; give the agents as a list")
    is_list = isinstance(given, Iterable) and not isinstance(given, str | Mapping) and not plays(given)
    for item in given if is_list else [given]:  # type: ignore[attr-defined]
        if isinstance(item, Mapping):
            yield from ((str(label).strip(), entry) for label, entry in item.items())
        elif isinstance(item, str) and "=" in item.partition(":")[0] and not _find_file(item, folder):
            label, _, entry = item.partition("=")
            yield label.strip(), entry
        else:
            yield "", item


def _load(item: Any, folder: Path, versions: AgentVersions) -> tuple[str, Agent]:
    """An agent, and the label that it gets if it is given none."""
    if isinstance(item, str):
        return _load_text(item.strip(), folder, versions)
    if isinstance(item, os.PathLike):
        text = os.fspath(item)
        return _load_file(*_find_file(text, folder) or (folder / text, ""))
    if isinstance(item, Agent):
        return type(item).__name__.lower(), item
    return getattr(item, "__name__", type(item).__name__), agent_of(item)


def _load_text(text: str, folder: Path, versions: AgentVersions) -> tuple[str, Agent]:
    name, colon, options = (part.strip() for part in text.partition(":"))
    if folded(name.partition("@")[0]) in BUILT_INS:
        return _load_built_in(name, options, versions)
    if colon and folded(name) == _COMMAND:
        with located(text):
            program = Program.of_command(options, folder)
        return program.name, program
    if file := _find_file(text, folder):
        return _load_file(*file)
    installed = installed_agents()
    if name not in installed and (path := _LOOKS_LIKE_A_PATH.match(text)):
        return _load_file(folder / path[0], "")
    name = one_of("agent", name, [*BUILT_INS, *installed])
    with located(name):
        return with_options(name, options), Installed(installed[name], options)


def _find_file(text: str, folder: Path) -> tuple[Path, str] | None:
    """A file and its options. A path may itself hold a colon, as one with a drive letter does."""
    for colon in re.finditer(":|$", text):
        path = folder / os.path.expanduser(text[: colon.start()].strip())
        if os.path.isfile(path):
            return path, text[colon.end() :].strip()
    return None


def _load_file(path: Path, options: str) -> tuple[str, Agent]:
    label, suffix = with_options(path.stem, options), path.suffix.lower()
    if not os.path.isfile(path):
        raise InputError(f"{path}: there is no such file; check the path, or write a command as 'cmd:...'")
    if suffix == ".toml":
        return label, WeightsAgent(path, options)
    if suffix == ".npz":
        return label, TrainedExpectimax.read(path, options)
    with located(path):
        can_run = os.access(path, os.X_OK)
        if suffix == ".py":
            source = Source.read(path)
            if not (can_run and source.content.startswith(b"#!") and os.name != "nt"):
                return label, PythonFile(source, options)
        if not can_run:
            raise InputError(
                "the file is not .py, .toml or .npz, and cannot be run; make it executable (chmod +x), "
                f"or name what runs it, as in 'cmd:node {path.name}'"
            )
        return label, Program.of_file(path, options)


def _load_built_in(versioned_name: str, options: str, versions: AgentVersions) -> tuple[str, Agent]:
    typed_name, at, version = versioned_name.partition("@")
    name = one_of("agent", typed_name, BUILT_INS)
    released = BUILT_INS[name]
    with located(f"the version of {name}"):
        kind = released[whole_number(version if at else versions[name], 1, len(released)) - 1]
    with located(name):
        settings = read_settings(options.split(",") if options else [])
        agent = kind.from_options(settings)
    spelled_options = ",".join(f"{key}={value}" for key, value in settings.items()).lower()
    return with_options(f"{name}{at}{version}", spelled_options), agent
