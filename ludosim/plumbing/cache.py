"""The cache on disk. It only saves time, so a file that cannot be read or written is simply a miss."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs

from ludosim.plumbing.storage import write_whole

WAIT_SECONDS = 0.1  # for a lock, before checking for Ctrl-C
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_root() -> Path:
    given = os.environ.get("LUDOSIM_CACHE_DIR")
    return Path(given or platformdirs.user_cache_dir("ludosim")).absolute()


def read_cached(path: Path) -> bytes | None:
    """Return the file's content, or None if the file is absent, unreadable or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None


def write_cached(path: Path, content: bytes) -> None:
    with suppress(OSError):
        write_whole(path, hashlib.sha256(content).digest() + content, durable=False)


@contextmanager
def one_process_at_a_time(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Keep processes on one machine from each making the same file, if the cache can hold a lock file."""
    import filelock

    with ExitStack() as locked:
        with suppress(OSError, NotImplementedError):
            lock = filelock.FileLock(path.with_suffix(".lock"), timeout=WAIT_SECONDS)
            while not lock.is_locked:
                try:
                    locked.enter_context(lock)
                except filelock.Timeout:
                    on_wait()
        yield
