"""`ludosim init`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from ludosim.errors import InputError

_USUAL_NAME = Path("experiment.toml")
_STARTER = Path(__file__).parents[2] / "studies" / "config" / "starter.toml"


def init(file: Annotated[Path, Argument(help="The file to write.")] = _USUAL_NAME) -> None:
    """Write a commented starter config for `ludosim run`."""
    if file.is_dir():
        file /= _USUAL_NAME
    elif not file.suffix:
        file = file.with_suffix(".toml")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as written:
            written.write(_STARTER.read_bytes())
    except FileExistsError as error:
        raise InputError(f"{error.filename} exists, and is left alone; give another name") from None
    except OSError as error:
        raise InputError(f"cannot write {file} ({error.strerror}); give another name") from None
    print(f"Wrote {file}. Edit it, and then: ludosim run {shlex.quote(str(file))}")
