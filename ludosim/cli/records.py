"""The options of the commands that show a game, and the game that they name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ludosim.plumbing.errors import InputError

if TYPE_CHECKING:
    from ludosim.game.record import Record

Source = Annotated[Path, Argument(metavar="RECORD", help="A record file, or a run folder with --game.")]
RunGame = Annotated[str | None, Option("--game", metavar="N", help="The game of a run, from 0.")]
RunVariant = Annotated[
    str | None, Option("--variant", metavar="LABEL", help="Its variant; the first by default.")
]
RunMatch = Annotated[str | None, Option("--match", metavar="LABEL", help="Its match; the first by default.")]
Save = Annotated[Path | None, Option(metavar="FILE", help="Write the game's record.")]
Html = Annotated[Path | None, Option(metavar="FILE", help="Write a page on which to step through the game.")]
Overwrite = Annotated[bool, Option("--overwrite", "--force", help="Replace a file that exists.")]


def record_from(source: Path, game: str | None, variant: str | None, match: str | None) -> "Record":
    from ludosim.game.record import Record

    if not source.is_dir():
        record = Record.load(source)
        if (game, variant, match) != (None, None, None):
            raise InputError(f"{source} holds one game; --game, --variant and --match are for a run folder")
        return record
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.runs.reproduce.recorded import game_of_run

    if game is None:
        raise InputError(f"{source} is a folder; name a game of its run, as in --game 0")
    with prints_to_stderr():
        return game_of_run(source, game, variant, match)
