"""A program's or a worker's process. Neither it nor any that it starts outlives its use, or ludosim."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Self

import psutil

SECONDS_TO_EXIT = 1
_TICK_SECONDS = 0.1
# The shell's standard input closes when ludosim's process ends, however that ends.
_KILL_GROUP_AT_END_OF_INPUT = 'read line; kill -s KILL -- "-$0"'


class ChildProcess:
    """Raises OSError if the program cannot be started.

    A read of its output blocks. So a thread calls `on_tick` several times a second, which may kill it.
    """

    def __init__(
        self, words: list[str], on_tick: Callable[[Self], None], environment: Mapping[str, str] | None = None
    ) -> None:
        program = shutil.which(words[0]) or words[0]  # Windows itself finds only .exe files, not npx.cmd
        options: dict[str, Any] = {"stdin": subprocess.PIPE, "start_new_session": True}
        self._process = subprocess.Popen(
            [program, *words[1:]], stdout=subprocess.PIPE, env=environment, **options
        )
        assert self._process.stdin
        assert self._process.stdout
        self.input, self.output = self._process.stdin, self._process.stdout
        self.send_signal = self._process.send_signal
        self._guard = None
        if sys.platform != "win32":
            words = ["/bin/sh", "-c", _KILL_GROUP_AT_END_OF_INPUT, str(self._process.pid)]
            self._guard = subprocess.Popen(
                words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
            )
        self._descendants: list[psutil.Process] = []
        self._is_killed = threading.Event()
        threading.Thread(target=self._tick, args=[on_tick], daemon=True).start()

    def _tick(self, on_tick: Callable[[Self], None]) -> None:
        while not self._is_killed.wait(_TICK_SECONDS):
            on_tick(self)

    def exit_status(self, seconds: float = SECONDS_TO_EXIT) -> int | None:
        """None if the process still runs after so many seconds."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds) if seconds else self._process.poll()
        return None

    def send_last_words(self, words: bytes) -> None:
        self._descendants += self._find_descendants()  # once the process has left, nothing leads to them
        with suppress(OSError, ValueError):  # the pipe may be broken, or closed by an earlier call
            if sys.platform != "win32":
                os.set_blocking(self.input.fileno(), False)
            os.write(self.input.fileno(), words)
        _close(self.input)

    def kill(self) -> None:
        """Kill the process and all that it started, but only once, since their numbers will be reused."""
        if self._is_killed.is_set():
            return
        descendants = self._descendants + self._find_descendants()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for descendant in descendants:  # Windows has no groups, and elsewhere a process can leave its own
            with suppress(psutil.Error):
                descendant.kill()
        for process in filter(None, (self._process, self._guard)):
            process.kill()
        self._is_killed.set()

    def end(self, seconds: float) -> None:
        """Give the process so many seconds to leave, and then kill what is left."""
        try:
            self.exit_status(seconds)
        finally:
            self.kill()
            for process in filter(None, (self._process, self._guard)):
                process.wait()
                _close(process.stdin)
            _close(self.output)

    def _find_descendants(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._process.returncode is None:
                return psutil.Process(self._process.pid).children(recursive=True)
        return []


def _close(pipe: Any) -> None:
    """Close a pipe beneath its buffer, which a blocked call may have locked."""
    with suppress(OSError):
        pipe.raw.close()
