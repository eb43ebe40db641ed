"""Ctrl-C, which numba wraps in a SystemError if it arrives as a kernel returns."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def unwrapping_interrupts() -> Iterator[None]:
    try:
        yield
    except SystemError as error:
        cause = error.__cause__
        while cause and not isinstance(cause, KeyboardInterrupt):
            cause = cause.__cause__
        if cause:
            raise cause from None
        raise
