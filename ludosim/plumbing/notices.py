"""How functions tell their caller things. The commands show them all on standard error."""

import logging
import sys
import warnings
from collections.abc import Iterable
from itertools import takewhile
from traceback import walk_stack

from rich.console import Console

# The log takes news while work is under way, such as a drawn seed or a folder that is resumed.
log = logging.getLogger("ludosim")


class ResultWarning(UserWarning):
    """A warning that a reader of the figures must heed. The result also keeps it, in `warnings`."""


def explain_wait(message: str) -> None:
    """Log why the user must wait. In a terminal or a notebook, print it even if the log is off."""
    log.info(message)
    is_watched = Console().is_jupyter or (sys.stderr and sys.stderr.isatty())
    if is_watched and not log.isEnabledFor(logging.INFO):
        print(message, file=sys.stderr)


def warn_caller(messages: Iterable[str]) -> None:
    """Issue warnings that name the user's line, which is the innermost one outside ludosim."""
    for message in messages:
        packages = (frame.f_globals.get("__package__") or "" for frame, _ in walk_stack(sys._getframe()))
        own = takewhile(lambda package: package.partition(".")[0] == "ludosim", packages)
        warnings.warn(message, ResultWarning, stacklevel=1 + len(list(own)))
