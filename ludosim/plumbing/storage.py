"""Writing files whole or not at all, with a lock against other commands and plain words for faults."""

import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from ludosim.plumbing.errors import InputError

_NAME_IN_DRAFT = 40  # characters, so that a draft's name is never too long where the file's is not

_FOLDER_LOCK = ".lock"
_DRAFT_LOCKS = f".*.{'[0-9a-f]' * 8}.part.lock"
_DISK_IS_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def write_whole(path: Path, content: bytes, durable: bool = True) -> None:
    """A file with its own checksum need not be `durable`, since damage from a power cut is noticed."""
    with drafted(path, durable) as file:
        file.write(content)


@contextmanager
def written_together(files: Mapping[Path, bytes]) -> Iterator[None]:
    """Draft the files now, and name them in order as the block ends. A full disk replaces none."""
    with ExitStack() as drafts:
        for path, content in reversed(list(files.items())):
            file = drafts.enter_context(drafted(path))
            file.write(content)
            _flush(file, durable=not _is_device(path))  # a full disk is found now, before any is replaced
        yield


def write_together(files: Mapping[Path, bytes]) -> None:
    with written_together(files):
        pass


@contextmanager
def drafted(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """Open a draft that replaces the file as the block ends, so the file is never half written.

    Each writer has a draft of its own. Readers of Parquet folders skip names that start with a dot.
    """
    if _is_device(path):
        with path.open("wb") as file:
            yield file
        return
    path = Path(os.path.realpath(path))  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_drafts_once(path.parent)
    draft = path.with_name(f".{path.name[:_NAME_IN_DRAFT]}.{secrets.token_hex(4)}.part")
    with ExitStack() as cleanup:
        with suppress(OSError, NotImplementedError):  # Some network drives have no locks.
            cleanup.enter_context(_holding(Path(f"{draft}.lock"), blocking=True))
        cleanup.callback(draft.unlink, missing_ok=True)
        with draft.open("xb") as file:
            yield file
            _flush(file, durable)
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)


@contextmanager
def _holding(lock_file: Path, blocking: bool) -> Iterator[None]:
    """Hold a lock, which shows other processes that a writer is alive, and remove its file afterwards."""
    import filelock

    with filelock.FileLock(lock_file).acquire(blocking=blocking):
        try:
            yield
        finally:
            with suppress(OSError):
                lock_file.unlink()


def _remove_abandoned_drafts(folder: Path) -> None:
    """A process that is killed leaves its draft and lock files, but the operating system frees the locks."""
    for lock_file in list(folder.glob(_DRAFT_LOCKS)):
        draft = lock_file.with_suffix("")
        name = draft.name.removeprefix(".").rsplit(".", 2)[0]
        with suppress(OSError, NotImplementedError), _holding(lock_file, blocking=False):
            draft.unlink(missing_ok=True)
            # Only the lock of this draft's file is tried, since other programs name their locks alike.
            if (reservation := _lock_of(folder / name)).exists():
                with _holding(reservation, blocking=False):
                    pass


# A run writes thousands of files into one folder, and must not list that folder for each.
_remove_abandoned_drafts_once = lru_cache(maxsize=1024)(_remove_abandoned_drafts)


def _is_device(path: Path) -> bool:
    """A device such as /dev/null is written directly, since a rename would destroy it."""
    return path.is_char_device() or path.is_fifo()


def _flush(file: BinaryIO, durable: bool) -> None:
    file.flush()
    if durable:
        os.fsync(file.fileno())


def file_hash(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def text_hash(content: bytes) -> str:
    """Hash a text alike for either line ending, since git may change the endings."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


@contextmanager
def explaining_write_errors(place: object, saved: str = "") -> Iterator[None]:
    """Turn an OSError into plain words. `saved` tells what is kept, in case the disk is full."""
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
    """Say whether a folder is absent or empty, apart from the lock and draft of a killed command."""
    if not folder.is_dir():
        return not folder.exists()
    return set(folder.iterdir()) <= {folder / _FOLDER_LOCK, *folder.glob(f".{first_file}*.part*")}


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Lock a folder that is the command's own, and remove the drafts that a killed command left."""
    with _locked(folder / _FOLDER_LOCK, folder):
        for leftover in [*folder.rglob(".*.part"), *folder.rglob(_DRAFT_LOCKS)]:
            leftover.unlink()
        yield


@contextmanager
def reserved(paths: Iterable[Path], force: bool) -> Iterator[None]:
    """Find any obstacle before games are played, and keep other commands from writing these files."""
    with ExitStack() as locks:
        for path in paths:
            _check_writable(path, force)
            locks.enter_context(locked_file(path))
            _remove_abandoned_drafts(Path(os.path.realpath(path)).parent)
        yield


def _check_writable(path: Path, force: bool) -> None:
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder; choose another path")
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} exists; choose another path, or set `force` to replace it")
    nearest = next(each for each in path.parents if os.path.exists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"cannot write {path}, as {nearest} is no writable folder; choose another path")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}, as it is read-only; choose another path")


def locked_file(path: Path) -> AbstractContextManager[None]:
    return _locked(_lock_of(path), path)


def _lock_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.lock")


@contextmanager
def _locked(lock_file: Path, place: Path) -> Iterator[None]:
    """The lock is the operating system's, so it is released however the process ends."""
    import filelock

    new_folders = [folder for folder in lock_file.parents if not os.path.exists(folder)]
    with explaining_write_errors(place):
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(lock_file).acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(
                f"{place} is in use by another run; wait for it, or choose another `out`"
            ) from None
    try:
        yield
    finally:
        with lock, suppress(OSError):
            lock_file.unlink()
        with suppress(OSError):  # a command that wrote nothing leaves no empty folder
            for folder in new_folders:
                folder.rmdir()
