"""A plug-in's file, read once so that it can travel to workers by its content."""

import hashlib
from pathlib import Path
from typing import NamedTuple, Self

from ludosim.errors import InputError

MAX_SOURCE_BYTES = 20_000_000


class Source(NamedTuple):
    path: Path  # absolute
    content: bytes

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            if path.stat().st_size > MAX_SOURCE_BYTES:
                raise InputError(f"the file is larger than the limit of {MAX_SOURCE_BYTES:,} bytes")
            return cls(path.absolute(), path.read_bytes())
        except OSError as error:
            raise InputError(f"cannot read the file ({error.strerror}); check the path") from None

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()
