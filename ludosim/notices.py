"""How functions tell their caller things without printing. The commands show both kinds on standard error."""

import logging
import warnings
from collections.abc import Iterable

# For news while work is under way, such as a drawn seed or a folder that is resumed.
log = logging.getLogger("ludosim")


class ResultWarning(UserWarning):
    """Something that a reader of the figures must know. The result has it too, in `warnings`."""


def warn_caller(messages: Iterable[str]) -> None:
    """Call it straight from a public function, so that the warning names the user's line."""
    for message in messages:
        warnings.warn(message, ResultWarning, stacklevel=3)
