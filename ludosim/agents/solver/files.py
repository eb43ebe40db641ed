"""A solved game's files in the cache: its table, and the checkpoints of a long solving.

A table's file has its rows and then a checksum for each. It is mapped into memory, so that one position
needs only a few pages of it.
"""

import hashlib
import math
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.throws import Numbers
from ludosim.plumbing.cache import cache_root
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.storage import drafted, explaining_write_errors
from ludosim.plumbing.version import BEHAVIOUR_VERSION
from ludosim.rules.fields import Bearing
from ludosim.rules.rules import Rules, fields_that_bear, pieces_needed

TABLE_FORMAT = 2  # of both files
_ITEM, _CHECKSUM = np.dtype("<i4"), np.dtype("<u4")

Values = NDArray[np.int32]


def table_path(rules: Rules) -> Path:
    """Rules that differ only in what has no bearing on a position's value share a table."""
    if pieces_needed(rules) == rules.pieces:
        rules = rules.replace(pieces_to_win="all")
    fields = rules.model_dump(include=set(fields_that_bear(rules, Bearing.PLAY)), exclude_defaults=True)
    key = hashlib.sha256(repr((TABLE_FORMAT, BEHAVIOUR_VERSION, fields)).encode()).hexdigest()[:16]
    return cache_root() / "solved" / f"{key}.table"


class Table:
    """Rows of values. Those from a file are each checked when they are first read."""

    def __init__(self, rows: Values, checksums: NDArray[np.uint32] | None = None) -> None:
        self._rows, self._checksums = rows, checksums
        self._is_checked = np.full(len(rows), checksums is None)

    @classmethod
    def read(cls, path: Path, shape: tuple[int, ...]) -> "Table | None":
        """Return None if the file is absent or has the wrong length."""
        count, length = math.prod(shape[:-1]), shape[-1]
        try:
            stored = np.asarray(np.memmap(path, _ITEM, "r"))
        except (OSError, ValueError):
            return None
        if len(stored) != count * (length + 1):
            return None
        return cls(stored[:-count].reshape(count, length), stored[-count:].view(_CHECKSUM))

    def write(self, path: Path) -> None:
        with drafted(path, durable=False) as file:
            file.write(self._rows.astype(_ITEM, copy=False).data)
            file.write(np.array([zlib.crc32(row.data) for row in self._rows], _CHECKSUM).data)

    def is_sound(self, rows: Numbers | None = None) -> bool:
        """Check these rows, or all."""
        rows = np.arange(len(self._rows)) if rows is None else rows
        for row in np.unique(rows[~self._is_checked[rows]]):
            assert self._checksums is not None
            if zlib.crc32(self._rows[row].data) != self._checksums[row]:
                return False
            self._is_checked[row] = True
        return True

    def at(self, rows: Numbers, columns: Numbers) -> Values:
        return np.asarray(self._rows.take(rows * self._rows.shape[1] + columns))


class CheckpointFile:
    """The values after some sweep, then the changes up to it, then a checksum."""

    def __init__(self, table: Path) -> None:
        self.path = table.with_suffix(".checkpoint")

    def restore(self, values: Values) -> list[int]:
        """Fill in the values and return the changes. With no sound checkpoint, there are no changes."""
        with suppress(OSError), self.path.open("rb") as file:
            file.readinto(values.data)
            rest = file.read()
            changes, checksum = rest[: -_CHECKSUM.itemsize], rest[-_CHECKSUM.itemsize :]
            if checksum == self._checksum(values, changes):
                return list(changes)
        return []

    def save(self, values: Values, changes: list[int]) -> None:
        with explaining_write_errors(self.path.parent), drafted(self.path, durable=False) as file:
            file.write(values.data)
            file.write(bytes(changes) + self._checksum(values, bytes(changes)))

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    @staticmethod
    def _checksum(values: Values, changes: bytes) -> bytes:
        return np.array(zlib.crc32(changes, zlib.crc32(values.data)), _CHECKSUM).tobytes()


def check_room_on_disk(table: Path, needed: int) -> None:
    with explaining_write_errors(table.parent):
        table.parent.mkdir(parents=True, exist_ok=True)
        taken = sum(path.stat().st_size for path in table.parent.glob(f"*{table.stem}*"))
        free = shutil.disk_usage(table.parent).free + taken
    if free < needed:
        raise InputError(
            f"solving this game needs {needed / 1e9:.1f} GB in {table.parent}, where {free / 1e9:.1f} GB are "
            "free; make room, or set LUDOSIM_CACHE_DIR to a folder on another disk"
        )
