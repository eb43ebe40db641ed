"""A program's process, which outlives neither its use nor ludosim, and nor does any that it starts."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

import psutil

_SECONDS_TO_EXIT = 1
# Its standard input closes when ludosim's process ends, however that ends.
_KILL_GROUP_AT_END_OF_INPUT = 'read line; kill -s KILL -- "-$0"'


class ChildProcess:
    """Raises OSError if the program cannot be started."""

    def __init__(self, words: list[str]) -> None:
        program = shutil.which(words[0]) or words[0]  # Windows itself finds only .exe files, not npx.cmd
        self._process = subprocess.Popen(
            [program, *words[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        assert self._process.stdin
        assert self._process.stdout
        self.input, self.output = self._process.stdin, self._process.stdout
        self._guard = None
        if sys.platform != "win32":
            words = ["/bin/sh", "-c", _KILL_GROUP_AT_END_OF_INPUT, str(self._process.pid)]
            quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            self._guard = subprocess.Popen(words, stdin=subprocess.PIPE, start_new_session=True, **quiet)

    def exit_status(self) -> int | None:
        """None if it still runs after a moment."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_SECONDS_TO_EXIT)
        return None

    def end(self, last_line: bytes | None) -> None:
        """With a `last_line`, give it that and a moment to leave. Then kill it, and all that it started."""
        descendants = self._descendants()  # once it has left, nothing leads to them
        try:
            if last_line:
                self._ask_to_leave(last_line)
        finally:
            self._kill(descendants)

    def _descendants(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._process.returncode is None:
                return psutil.Process(self._process.pid).children(recursive=True)
        return []

    def _ask_to_leave(self, line: bytes) -> None:
        with suppress(OSError):
            if sys.platform != "win32":
                os.set_blocking(self.input.fileno(), False)
            os.write(self.input.fileno(), line)
            _close(self.input)
            self.exit_status()

    def _kill(self, descendants: list[psutil.Process]) -> None:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for descendant in descendants:  # Windows has no groups, and elsewhere a process can leave its own
            with suppress(psutil.Error):
                descendant.kill()
        for process in filter(None, (self._process, self._guard)):
            process.kill()
            process.wait()
            _close(process.stdin)
        _close(self.output)


def _close(pipe: Any) -> None:
    """Beneath its buffer, which a blocked call may have locked."""
    with suppress(OSError):
        pipe.raw.close()
