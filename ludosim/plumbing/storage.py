"""Files that are either whole or absent, whenever the process dies."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

_NAME_IN_DRAFT = 40  # characters, so that a draft's name is never too long where the file's is not


def drafts_of(path: Path) -> set[Path]:
    """What writing this file has left behind, if the process was killed."""
    return {draft for draft in path.parent.glob(".*.part") if draft.name.startswith(f".{path.name}.")}


def remove_drafts(folder: Path) -> None:
    for draft in list(folder.rglob(".*.part")):
        draft.unlink()


def write_whole(path: Path, content: bytes, durable: bool = True) -> None:
    """A file that has its own checksum need not be `durable`: what a power cut does to it is noticed."""
    with _drafted(path, content, durable):
        pass


@contextmanager
def written_together(files: Mapping[Path, bytes]) -> Iterator[None]:
    """The files take their names in order as the block ends. If the disk fills up, none is replaced."""
    with ExitStack() as drafts:
        for path, content in reversed(list(files.items())):
            drafts.enter_context(_drafted(path, content, durable=True))
        yield


def write_together(files: Mapping[Path, bytes]) -> None:
    with written_together(files):
        pass


@contextmanager
def _drafted(path: Path, content: bytes, durable: bool) -> Iterator[None]:
    if _is_device(path):
        yield
        path.write_bytes(content)
        return
    with drafted(path) as file:
        file.write(content)
        _flush(file, durable)
        file.close()  # before the block: a full disk is then found before any file is replaced
        yield


@contextmanager
def drafted(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes its name as the block ends.

    Each writer has a draft of its own. Readers of Parquet folders skip names that start with a dot.
    """
    if _is_device(path):
        with path.open("wb") as file:
            yield file
        return
    path = Path(os.path.realpath(path))  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:_NAME_IN_DRAFT]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            if not file.closed:
                _flush(file, durable=True)
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _is_device(path: Path) -> bool:
    """Such as /dev/null, which a rename would destroy."""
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
    """The same for either line ending, since git may change it."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
