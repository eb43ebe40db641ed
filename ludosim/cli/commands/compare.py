"""`ludosim compare`."""

import sys
from dataclasses import dataclass
from typing import Annotated

import ludosim
from ludosim.cli.flags import Json
from ludosim.cli.output import print_result
from ludosim.plumbing.options import switch
from ludosim.studies.compare.options import CompareOptions

_EXIT_NOT_BETTER = 5


@dataclass(kw_only=True)
class CompareFlags(CompareOptions):
    __doc__ = CompareOptions.__doc__

    require_better: Annotated[bool, switch('Exit with 5, not 0, on "within the margin".')] = False
    json: Json = False


def compare(flags: CompareFlags) -> None:
    result = ludosim.compare(**flags.keywords_of(CompareOptions))
    print_result(result, flags.json)
    if flags.require_better and result.verdict == "within the margin":
        sys.exit(_EXIT_NOT_BETTER)
