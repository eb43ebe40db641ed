"""`ludosim review`."""

from dataclasses import asdict

from ludosim.cli.options import Depth, Evaluator, Json, option
from ludosim.cli.output import print_json, print_parts, print_warnings, write_file
from ludosim.cli.records import Html, Overwrite, RunGame, RunMatch, RunVariant, Source, record_from
from ludosim.plumbing.version import versions
from ludosim.report.display import Heading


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
    from ludosim.analysis.parts import chances_graph, review_parts
    from ludosim.analysis.replay_page import replay_page
    from ludosim.analysis.review import review

    record = record_from(source, game, variant, match)
    found = review(record, depth, evaluator)  # type: ignore[arg-type]
    if html:
        write_file(html, replay_page(record, found), overwrite)
    if json:
        print_json(asdict(found) | {"rules": dict(record.rules), "versions": versions()})
        return
    heading = Heading("Chance of winning, by seat (# where seats meet)")
    print_parts([heading, chances_graph(found.chances), "", *review_parts(found, throws)])
    print_warnings(found.warnings)
