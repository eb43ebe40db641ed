"""`ludosim dice`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ludosim.cli.options import Json, option
from ludosim.cli.output import print_result


def dice(
    file: Annotated[Path, Argument(help="A record, a list of faces, or a CSV file of throws or a tally.")],
    columns: list[str] | None = option(
        "--column ROLE=HEADING", "The column that has the dice, player or count; may be given many times."
    ),
    json: Json = False,
) -> None:
    """Are the dice rigged? Audit some throws: consistent, suspicious or too few."""
    from ludosim.analysis.dice.api import audit_dice
    from ludosim.game.log_table import choices_of_flags

    audit = audit_dice(file, columns=choices_of_flags(columns or []))
    print_result(audit, json)
