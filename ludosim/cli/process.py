"""Standard output for results: in UTF-8, and with a clear message if it cannot be written."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress

from ludosim.plumbing.storage import explaining_write_errors


class _Results(io.TextIOWrapper):
    def write(self, text: str) -> int:
        try:
            super().write(text)
            self.flush()
        except BrokenPipeError:  # as after `| head`, which click ends quietly
            raise
        except OSError as error:
            with explaining_write_errors("standard output"):
                raise error
        return len(text)


@contextmanager
def explaining_stdout() -> Iterator[None]:
    if sys.stdout is None:
        yield
        return
    stream = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115 (its wrapper closes it)
    # A pipe's usual encoding may lack ± and the users' names.
    with redirect_stdout(_Results(stream, encoding="utf-8", errors="replace")) as results:
        try:
            yield
        finally:
            with suppress(OSError):  # what could not be written has been reported
                results.close()
