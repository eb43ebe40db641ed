"""The command that made a file, for the file to carry."""

import os
from collections.abc import Iterator, Mapping

from ludosim.learn.options import LadderOptions, TrainOptions, TuneOptions
from ludosim.plumbing.options import declared
from ludosim.plumbing.shell import shell_line
from ludosim.plumbing.version import VERSION
from ludosim.rules.rules import as_rules, nearest_preset, spelled

_NOT_PART_OF_THE_RESULT = ("jobs", "device", "out", "force")


def made_by(command: str, options: TuneOptions | LadderOptions | TrainOptions) -> str:
    """A line with the command that makes the file again."""
    preset, changes = nearest_preset(as_rules(options.rules))
    opponents = list(_entry_texts(getattr(options, "against", ())))
    words = ["--rules", preset]
    words += [word for name, value in changes.items() for word in ("--set", f"{name}={spelled(value)}")]
    words += [word for text in opponents if text is not None for word in ("--against", text)]
    for name, each in declared(type(options)).items():
        value = getattr(options, name)
        if value != each.default and name not in ("rules", "against", *_NOT_PART_OF_THE_RESULT):
            text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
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
