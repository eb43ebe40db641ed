"""From what a user names to labelled agents."""

import copy
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ludosim.agents.builtin.registry import BUILT_INS, AgentVersions, built_in, newest_versions
from ludosim.agents.builtin.responder import trained_agent
from ludosim.agents.contract import Agent, Place
from ludosim.agents.loading.loaded import Installed, Loaded, installed_agents
from ludosim.agents.loading.ludopy_file import LUDOPY, LudopyFile
from ludosim.agents.loading.objects import agent_of, has_evaluator, plays
from ludosim.agents.loading.python_file import PythonFile
from ludosim.agents.option_files import OptionFiles
from ludosim.agents.plugins.program import Program
from ludosim.agents.plugins.search_level import names_an_agent, read_level
from ludosim.agents.plugins.source import Source
from ludosim.agents.plugins.weights import WeightsAgent
from ludosim.agents.spec import AgentSpec, split_label
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import one_of, read_toml, unique_label
from ludosim.rules.rules import Rules

_LOOKS_LIKE_A_PATH = re.compile(r"(?:[A-Za-z]:)?[^:]*(?:[/\\]|\.[A-Za-z])[^:]*")


class Entry(NamedTuple):
    label: str
    agent: Agent

    def warnings(self, rules: Rules) -> list[str]:
        return [f"{self.label} may play badly. {words}" for words in self.agent.warnings(rules)]


class Unloaded(Agent):
    """Stands in for a user's code that has not run yet, since a sweep may still add options that it needs."""

    is_plug_in = True

    def __init__(self, spec: AgentSpec, named_as: object, make: Callable[[], Agent]) -> None:
        self._spec, self._named_as, self._make = spec, named_as, make

    def spec(self) -> AgentSpec:
        return self._spec

    def load(self) -> Agent:
        with located(self._named_as):
            return self._make()


def load_entries(
    given: object,
    base: Path | None = None,
    versions: AgentVersions | None = None,
    place: Place = Place.WORKER,
) -> tuple[Entry, ...]:
    """Entries from one, a list of them, or a dict by label.

    Relative paths start from `base`. A built-in's bare name means its version in `versions`, or the newest.
    Python files are loaded in `place`. Beside an object they are loaded in the caller's process, because
    the games are played there, and asking a worker for each move would take several times as long.
    """
    return tuple(map(with_code_loaded, prepare_entries(given, base, versions, place)))


def with_code_loaded(entry: Entry) -> Entry:
    return Entry(entry.label, entry.agent.load()) if isinstance(entry.agent, Unloaded) else entry


def prepare_entries(
    given: object, base: Path | None, versions: AgentVersions | None, place: Place = Place.WORKER
) -> tuple[Entry, ...]:
    """Return the entries of `load_entries`, but leave each agent that runs a user's Python `Unloaded`."""
    entries: list[Entry] = []
    folder = base or Path()
    versions = {**newest_versions(), **(versions or {})}
    items = list(_labelled(given, folder))
    if not all(isinstance(item, str | os.PathLike | Agent) for _, item in items):
        place = Place.CALLER
    for label, item in items:
        default_label, agent = _load(item, folder, versions, place)
        entries.append(Entry(unique_label(label or default_label, [entry.label for entry in entries]), agent))
    return tuple(entries)


def load_entry(given: object, place: Place = Place.WORKER) -> Entry:
    entries = load_entries(given, place=place)
    if len(entries) != 1:
        raise InputError(f"give one agent, not {len(entries)}")
    return entries[0]


def copy_of(agent: Agent) -> Agent:
    """A copy that shares no memory. A file is loaded again, which gives it global variables of its own."""
    if isinstance(agent, Loaded):
        return load_entry({"copy": agent.spelling()}, agent.place).agent
    return copy.deepcopy(agent)


def _labelled(given: object, folder: Path) -> Iterator[tuple[str, Any]]:
    if isinstance(given, set | frozenset):
        raise InputError("a set has no order, so the line-up would vary; give the agents as a list")
    if isinstance(given, np.ndarray):  # An array has a method `choose`, but is no bot.
        given = given.tolist()
    is_one = isinstance(given, str | Mapping) or plays(given) or has_evaluator(given)
    is_list = isinstance(given, Iterable) and not is_one
    for item in given if is_list else [given]:  # type: ignore[attr-defined]
        if isinstance(item, Mapping):
            yield from ((str(label).strip(), entry) for label, entry in item.items())
        elif isinstance(item, str):
            yield split_label(item, folder)
        else:
            yield "", item


def _load(item: Any, folder: Path, versions: AgentVersions, place: Place) -> tuple[str, Agent]:
    """An agent, and the label that it gets if it is given none."""
    if isinstance(item, str):
        return _load_text(item.strip(), folder, versions, place)
    if isinstance(item, os.PathLike):
        spec = AgentSpec.of_file(os.fspath(item), folder) or AgentSpec(folder / item)
        return _load_file(spec, folder, place)
    if isinstance(item, Agent):
        return type(item).__name__.lower(), item
    return getattr(item, "__name__", type(item).__name__), agent_of(item)


def _load_text(text: str, folder: Path, versions: AgentVersions, place: Place) -> tuple[str, Agent]:
    spec = AgentSpec.parse(text, folder, [*BUILT_INS, LUDOPY])
    if isinstance(spec.name, Path):
        return _load_file(spec, folder, place)
    if spec.name in BUILT_INS:
        return _load_built_in(spec, folder, versions)
    if spec.name == LUDOPY:
        if spec.version is not None:
            raise InputError(f"{LUDOPY} has no versions; leave out @{spec.version}")
        return str(spec), Unloaded(spec, LUDOPY, partial(LudopyFile.of, spec, folder, place))
    if spec.is_command:
        with located(text):
            program = Program.of_command(spec, folder)
        return program.name, program
    installed = installed_agents()
    if spec.name not in installed and (path := _LOOKS_LIKE_A_PATH.match(text)):
        return _load_file(AgentSpec(folder / path[0]), folder, place)
    name = one_of("agent", spec.name, [*BUILT_INS, LUDOPY, *installed])
    make = partial(Installed, installed[name], spec.options, folder, place)
    return spec.text_as(name), Unloaded(AgentSpec(name, spec.options), name, make)


def _load_file(spec: AgentSpec, folder: Path, place: Place) -> tuple[str, Agent]:
    path = Path(spec.name)
    label, suffix = spec.text_as(path.stem), path.suffix.lower()
    if not os.path.isfile(path):
        raise InputError(f"{path}: there is no such file; check the path, or write a command as 'cmd:...'")
    if suffix == ".toml":
        if names_an_agent(table := read_toml(path)):
            return label, read_level(path, table, spec.options)
        return label, WeightsAgent(path, spec.options)
    if suffix == ".npz":
        return label, trained_agent(path, spec.options)
    with located(path):
        can_run = os.access(path, os.X_OK)
        if suffix == ".py":
            source = Source.read(path)
            if not (can_run and source.content.startswith(b"#!") and os.name != "nt"):
                spec = AgentSpec(source.path, spec.options)
                return label, Unloaded(spec, path, partial(PythonFile, source, spec, folder, place))
        if not can_run:
            raise InputError(
                "the file is not .py, .toml or .npz, and cannot be run; make it executable (chmod +x), "
                f"or name what runs it, as in 'cmd:node {path.name}'"
            )
        return label, Program.of_file(spec, folder)


def _load_built_in(spec: AgentSpec, folder: Path, versions: AgentVersions) -> tuple[str, Agent]:
    name = str(spec.name)
    kind = built_in(name, versions[name] if spec.version is None else spec.version)
    with located(name):
        settings = spec.settings()
        agent = kind.from_options(OptionFiles.of(spec, folder).given.settings())
    return str(spec.with_arguments(f"{key}={value}".lower() for key, value in settings.items())), agent
