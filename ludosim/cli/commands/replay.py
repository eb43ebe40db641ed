"""`ludosim replay`."""

from ludosim.cli.options import Json, option
from ludosim.cli.output import print_json, write_file
from ludosim.cli.records import Html, Overwrite, RunGame, RunMatch, RunVariant, Save, Source, record_from


def replay(
    source: Source,
    game: RunGame = None,
    variant: RunVariant = None,
    match: RunMatch = None,
    boards: bool = option("--boards --board", "Draw the board after each move.", False),
    save: Save = None,
    html: Html = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Show a record, or a game of a run, step by step.

    A run's game is played again, by the plug-ins that the folder names, so use folders that you trust.
    """
    from ludosim.analysis.replay_page import replay_page
    from ludosim.cli.record_output import print_record, record_data

    record = record_from(source, game, variant, match)
    if save:
        write_file(save, record.to_text(), overwrite)
    if html:
        write_file(html, replay_page(record), overwrite)
    if json:
        print_json(record_data(record))
    elif boards or not (save or html):
        print_record(record, boards)
