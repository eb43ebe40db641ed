"""`ludosim init`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import Option, Options, Purpose, as_path
from ludosim.plumbing.shell import shell_line

_USUAL_NAME = "experiment.toml"
_STARTER = Path(__file__).parents[2] / "runs" / "config" / "starter.toml"


@dataclass
class InitFlags(Options):
    """Write a commented starter config for `ludosim run`."""

    purpose = Purpose.EXPERIMENTS

    file: Annotated[str, Option("The file to write.", "FILE", is_argument=True)] = _USUAL_NAME


def init(flags: InitFlags) -> None:
    from ludosim.plumbing.storage import explaining_write_errors, write_whole

    file = as_path(flags.file)
    if os.path.isdir(file):
        file /= _USUAL_NAME
    elif not file.suffix:
        file = file.with_suffix(".toml")
    if os.path.lexists(file):
        raise InputError(f"{file} exists, and is left alone; give another name")
    with explaining_write_errors(file):
        write_whole(file, _STARTER.read_bytes())
    print(f"Wrote {file}. Edit it, and then: {shell_line(['ludosim', 'run', str(file)])}")
