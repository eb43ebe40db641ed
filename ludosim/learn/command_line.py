"""The command that made a file, for the file to carry."""

import shlex
from collections.abc import Mapping

from ludosim.version import VERSION


def made_by(command: str, options: Mapping[str, object]) -> str:
    """A line that names the command. A list repeats its option, and None leaves it out."""
    words = ["ludosim", command]
    for name, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None:
                words += [f"--{name.replace('_', '-')}", str(value)]
    return f"Made by ludosim {VERSION}: {shlex.join(words)}"
