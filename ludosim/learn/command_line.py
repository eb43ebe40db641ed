"""The command that made a file, for the file to carry."""

import os
from collections.abc import Iterator, Mapping

from ludosim.plumbing.shell import shell_line
from ludosim.plumbing.version import VERSION
from ludosim.rules.rules import Rules, nearest_preset, spelled


def made_by(command: str, rules: Rules, options: Mapping[str, object], against: object = ()) -> str:
    """A line with the command that makes the file again. An option that is None is left out."""
    preset, changes = nearest_preset(rules)
    opponents = list(_entry_texts(against))
    flags: list[tuple[str, object]] = [("rules", preset)]
    flags += [("set", f"{name}={spelled(value)}") for name, value in changes.items()]
    flags += [("against", text) for text in opponents]
    words = []
    for name, value in [*flags, *options.items()]:
        if value is not None:
            text = spelled(value) if isinstance(value, tuple) else str(value)
            words += [f"--{name.replace('_', '-')}", text]
    maker, arguments = f"Made by ludosim {VERSION}", shell_line(words)
    if None in opponents:
        return f"{maker} in Python, against an agent that no command can name: {arguments}"
    return f"{maker}: ludosim {command} {arguments}"


def _entry_texts(agents: object) -> Iterator[str | None]:
    """Each as a command takes it, or None if none can."""
    if isinstance(agents, str | os.PathLike):
        yield os.fspath(agents)
    elif isinstance(agents, list | tuple):
        for agent in agents:
            yield from _entry_texts(agent)
    elif isinstance(agents, Mapping):
        for label, agent in agents.items():
            can_be_typed = isinstance(agent, str | os.PathLike) and not {":", "="} & set(str(label))
            yield f"{label}={os.fspath(agent)}" if can_be_typed else None
    else:
        yield None
