"""How functions tell their caller things. The commands show them all on standard error."""

import logging
import sys
import warnings
from collections.abc import Iterable

# For news while work is under way, such as a drawn seed or a folder that is resumed.
log = logging.getLogger("ludosim")


class ResultWarning(UserWarning):
    """Something that a reader of the figures must know. The result has it too, in `warnings`."""


def explain_wait(message: str) -> None:
    """Like a progress bar, it shows in a terminal or a notebook even where nobody reads the log."""
    log.info(message)
    is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
    if is_watched and not log.isEnabledFor(logging.INFO):
        print(message, file=sys.stderr)


def warn_caller(messages: Iterable[str]) -> None:
    """Call it straight from a public function, so that the warning names the user's line."""
    for message in messages:
        warnings.warn(message, ResultWarning, stacklevel=3)
