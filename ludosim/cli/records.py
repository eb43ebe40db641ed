"""The options of the commands that show a game, and the game that they name."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import Option, Options, Purpose, as_path, switch

if TYPE_CHECKING:
    from ludosim.game.record import Record

Game = Annotated[str | None, Option("The game of a run, from 0.", "N")]
Match = Annotated[str | None, Option("That game's match, if not the first.", "LABEL")]
Save = Annotated[Path | None, Option("Write the game's record.", "FILE", as_path)]
Html = Annotated[Path | None, Option("Write a page with the boards.", "FILE", as_path)]
Overwrite = Annotated[bool, switch("Replace a file that exists.", "--overwrite", "--force")]


@dataclass
class RecordFlags(Options):
    purpose = Purpose.GAMES

    record: Annotated[
        Path, Option("A record's file, or a run folder with `game`.", "RECORD", as_path, is_argument=True)
    ]
    game: Game = None
    variant: Annotated[str | None, Option("That game's variant, if not the first.", "LABEL")] = None
    match: Match = None

    def load(self) -> "Record":
        from ludosim.game.record import Record

        if not self.record.is_dir():
            record = Record.load(self.record)
            if (self.game, self.variant, self.match) != (None, None, None):
                raise InputError(
                    f"{self.record} holds one game; `game`, `variant` and `match` are for a run folder"
                )
            return record
        from ludosim.runs.reproduce.recorded import game_of_run

        if self.game is None:
            raise InputError(f"{self.record} is a folder; name a game of its run, as in --game 0")
        return game_of_run(self.record, self.game, self.variant, self.match)
