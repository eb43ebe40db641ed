"""`ludosim init`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.shell import shell_line
from ludosim.plumbing.storage import explaining_write_errors, write_whole

_USUAL_NAME = Path("experiment.toml")
_STARTER = Path(__file__).parents[2] / "runs" / "config" / "starter.toml"


def init(file: Annotated[Path, Argument(help="The file to write.")] = _USUAL_NAME) -> None:
    """Write a commented starter config for `ludosim run`."""
    if os.path.isdir(file):
        file /= _USUAL_NAME
    elif not file.suffix:
        file = file.with_suffix(".toml")
    if os.path.lexists(file):
        raise InputError(f"{file} exists, and is left alone; give another name")
    with explaining_write_errors(file):
        write_whole(file, _STARTER.read_bytes())
    print(f"Wrote {file}. Edit it, and then: {shell_line(['ludosim', 'run', str(file)])}")
