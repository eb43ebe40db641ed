"""`ludosim verify`."""

import sys
from dataclasses import dataclass
from json import dumps
from pathlib import Path
from typing import Annotated

from ludosim.cli.flags import Json
from ludosim.plumbing.options import Option, Options, Purpose, as_path

_EXIT_WRONG = 1


@dataclass
class VerifyFlags(Options):
    """Check a record's commitment, opening draw, throws and moves.

    The exit status is 1 if one is wrong. A simulated game has no secret seed, so it is refused.
    """

    purpose = Purpose.GAMES

    record: Annotated[
        Path, Option("The record of a game with a person.", "RECORD", as_path, is_argument=True)
    ]
    commitment: Annotated[str | None, Option("The commitment that was shown before the game.", "HASH")] = None
    json: Json = False


def verify(flags: VerifyFlags) -> None:
    from ludosim.game.record import Record
    from ludosim.game.record_check import WrongRecord

    try:
        record = Record.load(flags.record)
        record.verify(flags.commitment)
    except WrongRecord as wrong:
        print(dumps({"verified": False, "wrong": str(wrong)}) if flags.json else f"Wrong: {wrong}")
        sys.exit(_EXIT_WRONG)
    throws = sum(isinstance(step, tuple) for step in record.steps)
    moves, finished = len(record.steps) - throws, 0 not in record.places
    if flags.json:
        counts = {"throws": throws, "moves": moves, "finished": finished}
        print(dumps({"verified": True, "commitment": record.commitment, **counts}))
        return
    print(f"Verified: the commitment, the opening draw, {throws:,} throws and {moves:,} moves are right.")
    if not finished:
        print("The game is unfinished.")
    if flags.commitment is None:
        print(f"The dice were fixed in advance only if this was shown before the game:\n{record.commitment}")
