"""Files that are either whole or absent, whenever the process dies."""

import hashlib
import os
from pathlib import Path


def draft_of(path: Path) -> Path:
    """Where a file is written before it takes its name. Readers of Parquet folders skip names with a dot."""
    return path.with_name(f".{path.name}.part")


def remove_drafts(folder: Path) -> None:
    for draft in list(folder.rglob(".*.part")):
        draft.unlink()


def write_whole(path: Path, content: bytes, durable: bool = True) -> None:
    """A file that has its own checksum need not be `durable`: what a power cut does to it is noticed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        with draft.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def file_hash(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def text_hash(content: bytes) -> str:
    """The same for either line ending, since git may change it."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
