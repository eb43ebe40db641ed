"""`ludosim dice`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ludosim.cli.options import Json
from ludosim.cli.output import print_result


def dice(
    file: Annotated[Path, Argument(help="A record, a list of faces, or a CSV file with players and throws.")],
    json: Json = False,
) -> None:
    """Are the dice rigged? Audit some throws: consistent, suspicious or too few."""
    from ludosim.studies.dice.api import audit_dice

    audit = audit_dice(file)
    print_result(audit, audit._data(), json)
