"""`ludosim verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from ludosim.cli.options import Json, option

EXIT_WRONG = 1


def verify(
    path: Annotated[Path, Argument(metavar="RECORD", help="The record of a game with a person.")],
    commitment: str | None = option("HASH", "The commitment that was shown before the game."),
    json: Json = False,
) -> None:
    """Check a record's commitment, opening draw, throws and moves (exit 0), or name the first wrong (exit 1).

    A simulated game has no secret seed, so its dice cannot be checked here (exit 2).
    """
    from json import dumps

    from ludosim.game.record import Record
    from ludosim.game.record_check import WrongRecord

    try:
        record = Record.load(path)
        record.verify(commitment)
    except WrongRecord as wrong:
        print(dumps({"verified": False, "wrong": str(wrong)}) if json else f"Wrong: {wrong}")
        raise Exit(EXIT_WRONG) from None
    throws = sum(isinstance(step, tuple) for step in record.steps)
    moves, finished = len(record.steps) - throws, 0 not in record.places
    if json:
        counts = {"throws": throws, "moves": moves, "finished": finished}
        print(dumps({"verified": True, "commitment": record.commitment, **counts}))
        return
    print(f"Verified: the commitment, the opening draw, {throws:,} throws and {moves:,} moves are right.")
    if not finished:
        print("The game is unfinished.")
    if commitment is None:
        print(f"The dice were fixed in advance only if this was shown before the game:\n{record.commitment}")
