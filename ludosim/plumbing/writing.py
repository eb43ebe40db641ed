"""What protects the output of every command: a lock against other commands, and plain words for faults."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.storage import drafts_of, remove_drafts

_FOLDER_LOCK = ".lock"
_DISK_IS_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def explaining_write_errors(place: object, saved: str = "") -> Iterator[None]:
    """`saved` is a sentence on what is kept, for the message about a full disk."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        if error.errno in _DISK_IS_FULL:
            raise InputError(
                f"cannot write to {place} ({cause}): the disk is full. "
                + " ".join([saved, "Free some space, and give the same command again."]).lstrip()
            ) from None
        raise InputError(f"cannot write to {place} ({cause}); mend that, or choose another path") from None


def is_unused(folder: Path, first_file: str) -> bool:
    """Whether it is absent or empty, but for what a command leaves that is killed before its first file."""
    if not folder.is_dir():
        return not folder.exists()
    return set(folder.iterdir()) <= {folder / _FOLDER_LOCK, *drafts_of(folder / first_file)}


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Only for a folder that is the command's own, since the drafts of a killed command are removed."""
    with _locked(folder / _FOLDER_LOCK, folder):
        remove_drafts(folder)
        yield


@contextmanager
def reserved(paths: Iterable[Path], force: bool) -> Iterator[None]:
    """Find any obstacle before games are played, and keep other commands from writing these files."""
    with ExitStack() as locks:
        for path in paths:
            _check_writable(path, force)
            locks.enter_context(locked_file(path))
        yield


def _check_writable(path: Path, force: bool) -> None:
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder; choose another --out")
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} exists; choose another --out, or add --force to replace it")
    nearest = next(each for each in path.parents if os.path.exists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"cannot write {path}, as {nearest} is no writable folder; choose another --out")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}, as it is read-only; choose another --out")


@contextmanager
def locked_file(path: Path) -> Iterator[None]:
    with _locked(path.with_name(f".{path.name}.lock"), path):
        yield


@contextmanager
def _locked(lock_file: Path, place: Path) -> Iterator[None]:
    """The lock is the operating system's, so it ends with the process however that ends."""
    import filelock

    new_folders = [folder for folder in lock_file.parents if not os.path.exists(folder)]
    with explaining_write_errors(place):
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(lock_file).acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(
                f"{place} is in use by another run; wait for it, or choose another --out"
            ) from None
    try:
        yield
    finally:
        with lock, suppress(OSError):
            lock_file.unlink()
        with suppress(OSError):  # a command that wrote nothing leaves no empty folder
            for folder in new_folders:
                folder.rmdir()
