"""`ludosim review`."""

from dataclasses import dataclass
from typing import Annotated

import ludosim
from ludosim.analysis.options import Depth, Evaluator
from ludosim.arena.options import Jobs
from ludosim.cli.flags import Json
from ludosim.cli.output import print_parts, print_result, write_file
from ludosim.cli.records import Game, Html, Match, Overwrite, RecordFlags
from ludosim.logs.options import GamesOptions, ReviewGamesOptions
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import as_path, switch


@dataclass(kw_only=True)
class ReviewFlags(GamesOptions):
    """Judge one game or many: the chances of winning, each player's mistakes, and the luck.

    One record, or one game of a run, is reviewed step by step. A log, a run folder or several records give
    each player's loss, luck and rating, and the kinds of their mistakes. Their depth is 1 by default.
    """

    game: Game = None
    match: Match = None
    depth: Depth = None
    evaluator: Evaluator = None
    throws: Annotated[bool, switch("List the luck of every throw of one game.")] = False
    html: Html = None
    force: Overwrite = False
    jobs: Jobs = None
    json: Json = False


def review(flags: ReviewFlags) -> None:
    from ludosim.logs.sources import is_a_log

    first, *others = map(as_path, flags.games)
    if others or is_a_log(first, flags) or (first.is_dir() and flags.game is None):
        _refuse(flags, ("game", "match", "throws"), "one game")
        keywords = flags.keywords_of(ReviewGamesOptions)
        print_result(ludosim.review_games(**keywords), flags.json)
    else:
        _review_one(flags, RecordFlags(first, flags.game, flags.variant, flags.match))


def _refuse(flags: ReviewFlags, names: tuple[str, ...], purpose: str) -> None:
    for name in names:
        if getattr(flags, name):
            raise InputError(f"{name}: this is for the review of {purpose}; leave it out")


def _review_one(flags: ReviewFlags, game: RecordFlags) -> None:
    from ludosim.analysis.replay_page import replay_page

    record = game.load()
    _refuse(flags, ("first", "players"), "many games")
    found = ludosim.review(record, flags.depth, flags.evaluator)
    if flags.html:
        write_file(flags.html, replay_page(record, found), flags.force)
    print_result(found, flags.json)
    if flags.throws and not flags.json:
        print_parts(["", found._table_of_all_throws()])
