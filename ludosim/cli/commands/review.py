"""`ludosim review`."""

from ludosim.cli.options import Depth, Evaluator, Json, option
from ludosim.cli.output import print_parts, print_result, write_file
from ludosim.cli.records import Html, Overwrite, RunGame, RunMatch, RunVariant, Source, record_from


def review(
    source: Source,
    game: RunGame = None,
    variant: RunVariant = None,
    match: RunMatch = None,
    depth: Depth = None,
    evaluator: Evaluator = None,
    throws: bool = option("--throws", "List the luck of every throw.", False),
    html: Html = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Judge a game: the chances of winning, each player's errors, and the luck of each throw."""
    from ludosim.analysis.replay_page import replay_page
    from ludosim.analysis.review import review

    record = record_from(source, game, variant, match)
    found = review(record, depth, evaluator)  # type: ignore[arg-type]
    if html:
        write_file(html, replay_page(record, found), overwrite)
    print_result(found, json)
    if throws and not json:
        print_parts(["", found._table_of_all_throws()])
