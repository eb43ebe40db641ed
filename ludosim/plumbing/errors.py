"""The errors that ludosim raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the likely mend."""


class AgentError(RuntimeError):
    """An agent failed while it played."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Say in which file, table or option an InputError arose."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error.__cause__
