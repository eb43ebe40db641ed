"""The command that made a file, for the file to carry."""

import os
from collections.abc import Iterator, Mapping

from ludosim.learn.options import LadderOptions, TrainOptions, TuneOptions
from ludosim.plumbing.options import declared
from ludosim.plumbing.shell import shell_line
from ludosim.plumbing.version import VERSION
from ludosim.rules.in_commands import rule_flags
from ludosim.rules.rules import as_rules

_NOT_PART_OF_THE_RESULT = ("jobs", "device", "out", "force")


def made_by(command: str, options: TuneOptions | LadderOptions | TrainOptions) -> str:
    """Return a line for a written file to carry, with the command that makes the file again."""
    opponents = list(_entry_texts(() if options.against is None else options.against))
    words = rule_flags(as_rules(options.rules))
    words += [word for text in opponents if text is not None for word in ("--against", text)]
    for name, each in declared(type(options)).items():
        if name in ("rules", "against", *_NOT_PART_OF_THE_RESULT):
            continue
        value = getattr(options, name)
        # An evaluator's file always says how long and how fast it was trained.
        is_always_spelled = command == "train" and name in ("games", "rate")
        if value != each.default or is_always_spelled:
            text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
            words += [f"--{name.replace('_', '-')}", text]
    maker, arguments = f"Made by ludosim {VERSION}", shell_line(words)
    if None in opponents:
        return f"{maker} in Python, against an agent that no command can name: {arguments}"
    return f"{maker}: ludosim {command} {arguments}"


def _entry_texts(agents: object) -> Iterator[str | None]:
    """Spell each agent as a command takes it. An agent that no command can name gives None."""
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
