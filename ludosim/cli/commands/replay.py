"""`ludosim replay`."""

from dataclasses import dataclass
from typing import Annotated

from ludosim.cli.flags import Json
from ludosim.cli.output import print_json, write_file
from ludosim.cli.records import Html, Overwrite, RecordFlags, Save
from ludosim.plumbing.options import switch


@dataclass
class ReplayFlags(RecordFlags):
    """Show a record, or a game of a run, step by step.

    A run's game is played again, by the plug-ins that the folder names, so use folders that you trust.
    """

    boards: Annotated[bool, switch("Draw the board after each move.", "--boards", "--board")] = False
    save: Save = None
    html: Html = None
    overwrite: Overwrite = False
    json: Json = False


def replay(flags: ReplayFlags) -> None:
    from ludosim.analysis.replay_page import replay_page
    from ludosim.cli.record_output import print_record, record_data

    record = flags.load()
    if flags.save:
        write_file(flags.save, record.to_text(), flags.overwrite)
    if flags.html:
        write_file(flags.html, replay_page(record), flags.overwrite)
    if flags.json:
        print_json(record_data(record))
    elif flags.boards or not (flags.save or flags.html):
        print_record(record, flags.boards)
