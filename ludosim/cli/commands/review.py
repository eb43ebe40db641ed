"""`ludosim review`."""

from dataclasses import dataclass
from typing import Annotated

import ludosim
from ludosim.analysis.options import Depth, Evaluator, ReviewOptions
from ludosim.cli.flags import Json
from ludosim.cli.output import print_parts, print_result, write_file
from ludosim.cli.records import Html, Overwrite, RecordFlags
from ludosim.plumbing.options import switch


@dataclass
class ReviewFlags(RecordFlags):
    __doc__ = ReviewOptions.__doc__

    depth: Depth = None
    evaluator: Evaluator = None
    throws: Annotated[bool, switch("List the luck of every throw.")] = False
    html: Html = None
    overwrite: Overwrite = False
    json: Json = False


def review(flags: ReviewFlags) -> None:
    from ludosim.analysis.replay_page import replay_page

    record = flags.load()
    found = ludosim.review(record, flags.depth, flags.evaluator)
    if flags.html:
        write_file(flags.html, replay_page(record, found), flags.overwrite)
    print_result(found, flags.json)
    if flags.throws and not flags.json:
        print_parts(["", found._table_of_all_throws()])
