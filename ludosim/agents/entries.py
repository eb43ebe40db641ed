"""From what a user names to labelled agents."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ludosim.agents.base import Agent
from ludosim.agents.built_ins import BUILT_INS
from ludosim.agents.python_bot import PythonBot
from ludosim.errors import InputError, located
from ludosim.inputs import one_of, read_settings, unique_label, whole_number


class Entry(NamedTuple):
    label: str
    agent: Agent


def load_entries(given: object) -> tuple[Entry, ...]:
    """Entries from one, a list of them, or a dict by label."""
    entries: list[Entry] = []
    for label, item in _labelled(given):
        default_label, agent = _load(item)
        entries.append(Entry(unique_label(label or default_label, [entry.label for entry in entries]), agent))
    return tuple(entries)


def _labelled(given: object) -> Iterator[tuple[str, Any]]:
    is_list = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    for item in given if is_list else [given]:  # type: ignore[attr-defined]
        if isinstance(item, Mapping):
            yield from ((str(label).strip(), entry) for label, entry in item.items())
        elif isinstance(item, str) and "=" in item.partition(":")[0]:
            label, _, entry = item.partition("=")
            yield label.strip(), entry
        else:
            yield "", item


def _load(item: Any) -> tuple[str, Agent]:
    """An agent, and the label that it gets if it is given none."""
    if isinstance(item, str):
        return _load_built_in(item)
    if isinstance(item, Agent):
        return type(item).__name__.lower(), item
    if isinstance(item, type):
        raise InputError(f"{item.__name__} is a class; pass an object of it, {item.__name__}()")
    if not callable(getattr(item, "choose", None)):
        raise InputError(f"{item!r} is no agent; give a name, or an object with choose(state, rng)")
    return type(item).__name__, PythonBot(item)


def _load_built_in(text: str) -> tuple[str, Agent]:
    versioned_name, _, options = (part.strip() for part in text.partition(":"))
    typed_name, at, version = versioned_name.partition("@")
    name = one_of("agent", typed_name, BUILT_INS)
    versions = BUILT_INS[name]
    with located(f"the version of {name}"):
        kind = versions[whole_number(version, 1, len(versions)) - 1] if at else versions[-1]
    with located(name):
        settings = read_settings(options.split(",") if options else [])
        agent = kind.from_options(settings)
    spelled_options = ",".join(f"{key}={value}" for key, value in settings.items()).lower()
    return f"{name}{at}{version}{':' * bool(settings)}{spelled_options}", agent
