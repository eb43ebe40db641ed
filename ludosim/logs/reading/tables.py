"""A log's columns, a piece at a time, from CSV, JSON lines, Parquet or a DataFrame."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
import pyarrow.parquet as pq

from ludosim.logs.reading.headings import COUNT, DICE, GAME, PLAYER, SOURCE, TARGET, role_in_a_log
from ludosim.logs.reading.text_table import Choices, Table, delimiter_of, read_table, spelled
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import explaining_read_errors
from ludosim.plumbing.shell import shell_line
from ludosim.rules.values import MAX_DICE

ROLES = GAME, PLAYER, DICE, SOURCE, TARGET
PARQUET, JSON_LINES = (".parquet", ".pq"), (".jsonl", ".ndjson", ".json")
_COMPRESSED = ".gz", ".zip", ".zst", ".bz2", ".xz"
_ROWS_AT_ONCE, _BYTES_AT_ONCE, _BYTES_OF_THE_TOP, _LINES_OF_THE_TOP = 2**20, 2**25, 2**16, 100

Columns = dict[str, list[int]]  # by role
Choose = Callable[[list[str]], Columns]  # takes the headings


class Piece(NamedTuple):
    first_row: int  # a line of text counts from 1, and a row of Parquet or a DataFrame from 0
    cells: "dict[str, list[pd.Series[Any]]]"  # by role; only the dice can have several columns


class LogTable:
    """`needed` has the roles that must have a column. `reading` then says what was read as what."""

    def __init__(self, source: Path | pd.DataFrame, choices: Choices, needed: Collection[str]) -> None:
        self._source, self._choices, self._needed = source, choices, needed
        self.headings: dict[str, list[str]] = {}  # by role
        self.reading = ""

    def __iter__(self) -> Iterator[Piece]:
        if isinstance(self._source, pd.DataFrame):
            yield from _of_a_frame(self._source, self._choose)
            return
        suffix = self._source.suffix.lower()
        if suffix in _COMPRESSED:
            raise InputError("the file is compressed; unpack it first")
        read = _of_parquet if suffix in PARQUET else _of_json_lines if suffix in JSON_LINES else _of_csv
        with explaining_read_errors(), _explaining_formats():
            yield from read(self._source, self._choose)

    def _choose(self, headings: list[str]) -> Columns:
        table = Table(headings, {})
        chosen = table.chosen({role: own for role, own in self._choices.items() if role != COUNT})
        free = [at for at in range(len(headings)) if at not in chain(*chosen.values())]
        known = {role: [at for at in free if role_in_a_log(headings[at]) == role] for role in ROLES}
        columns = {role: own for role, own in (known | chosen).items() if own}
        for role in self._needed:
            if role not in columns:
                raise InputError(
                    f"no column is headed {role!r}; say which of [{table.names()}] is meant, with "
                    f"`columns` {role}=HEADING"
                )
        for role, own in columns.items():
            stems = {spelled(headings[at]).rstrip("0123456789_") for at in own}
            are_dice = role == DICE and len(own) <= MAX_DICE and (role in chosen or len(stems) == 1)
            if len(own) > 1 and not are_dice:
                choice = shell_line([f"{role}={headings[own[0]]}"])
                raise InputError(
                    f"{table.names(own)} may each be the {role}; choose, as with `columns` {choice}"
                )
        self.headings = {role: [headings[at] for at in own] for role, own in columns.items()}
        self.reading = (
            f"Read {', '.join(f'{table.names(own)} as the {role}' for role, own in columns.items())}."
        )
        return columns


@contextmanager
def _explaining_formats() -> Iterator[None]:
    try:
        yield
    except pd.errors.ParserError as error:
        raise InputError(f"this is not CSV ({str(error).strip()}); check its quotes") from None
    except pa.ArrowException as error:
        raise InputError(f"this cannot be read as Parquet ({error})") from None


def _piece(first_row: int, columns: Columns, column_at: "Callable[[int], pd.Series[Any]]") -> Piece:
    return Piece(first_row, {role: [column_at(at) for at in own] for role, own in columns.items()})


def _of_a_frame(frame: pd.DataFrame, choose: Choose) -> Iterator[Piece]:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = choose(list(map(str, frame.columns)))
    for first in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame.iloc[first : first + _ROWS_AT_ONCE]
        yield _piece(first, columns, [column for _, column in part.items()].__getitem__)


def looks_like_a_log(path: Path) -> bool:
    """Tell a log from a record, which may be a table too but has no column of games."""
    if (suffix := path.suffix.lower()) in (*PARQUET, *_COMPRESSED):
        return True
    if not path.is_file():  # A pipe could not be read again.
        return False
    with explaining_read_errors():
        if suffix in JSON_LINES:
            return any(line.lstrip().startswith(("{", "[")) for line in _top(path))
        return any(GAME in (roles := _roles_in(line)) and len(roles) > 2 for line in _top(path))


def is_meant_as_a_log(path: Path) -> bool:
    """A table with a column of sources is, even if its column of games has an unknown heading."""
    with explaining_read_errors():
        return looks_like_a_log(path) or (
            path.is_file() and any(SOURCE in _roles_in(line) for line in _top(path))
        )


def _top(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig") as file:
        return file.read(_BYTES_OF_THE_TOP).split("\n")[:_LINES_OF_THE_TOP]


def _cells_in(line: str) -> list[str]:
    return [cell for each in re.split(r"[,;\t]", line) if (cell := each.strip('" '))]


def _roles_in(line: str) -> set[str]:
    return {*map(role_in_a_log, _cells_in(line))} & {*ROLES}


def _of_csv(path: Path, choose: Choose) -> Iterator[Piece]:
    """A title may come first, so the headings are the first line that has the most known ones."""
    top = _top(path)
    line = max(
        range(len(top)), key=lambda at: (len(_roles_in(top[at])), min(len(_cells_in(top[at])), 3), -at)
    )
    if not top[line].strip():
        raise InputError("the file is empty; a log has headings, such as game,player,dice,source")
    headings = read_table({line + 1: top[line]}).headings
    columns = choose(headings)
    with path.open(encoding="utf-8-sig") as file:
        for _ in range(line):
            file.readline()
        pieces = pd.read_csv(
            file,
            sep=delimiter_of(top[line]),
            header=0,
            usecols=(used := sorted(chain(*columns.values()))),
            index_col=False,
            dtype=object,  # As categories, the names 007 and 7 would be one number.
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,  # so that rows keep the numbers of their lines
            low_memory=False,
            chunksize=_ROWS_AT_ONCE,
        )
        for part in pieces:
            by_place = {at: part.iloc[:, index] for index, at in enumerate(used)}
            if len(part):
                yield _piece(line + 2 + part.index[0], columns, by_place.__getitem__)


def _of_parquet(path: Path, choose: Choose) -> Iterator[Piece]:
    with path.open("rb") as file:
        parquet, first = pq.ParquetFile(file), 0
        columns = choose(headings := parquet.schema_arrow.names)
        used = {at: headings[at] for at in chain(*columns.values())}
        for batch in parquet.iter_batches(_ROWS_AT_ONCE, columns=list(used.values())):
            yield _piece(first, columns, {at: _series(batch[name]) for at, name in used.items()}.__getitem__)
            first += len(batch)


def _series(column: pa.Array) -> "pd.Series[Any]":
    """Arrow's own types keep a long whole number exact beside a null."""
    if pa.types.is_nested(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), " ")
    if pa.types.is_dictionary(column.type) or pa.types.is_null(column.type):
        column = column.cast(pa.string())
    return pd.Series(pd.arrays.ArrowExtensionArray(column))


def _of_json_lines(path: Path, choose: Choose) -> Iterator[Piece]:
    """A key may be missing from any line, so each block of lines has its own headings."""
    headings: list[str] = []
    with path.open("rb") as file:
        first = 1
        while block := file.read(_BYTES_AT_ONCE) + file.readline():
            lines = block.count(b"\n") + (not block.endswith(b"\n"))
            found = _at_once(block, lines) or _line_by_line(block.decode("utf-8-sig").split("\n")[:lines])
            headings += [key for key in found if key not in headings]
            by_place = [found.get(key, pd.Series(np.full(lines, None))) for key in headings]
            if not headings:
                raise InputError('no line is a JSON object, such as {"game": 1, "player": "Ana", "dice": 3}')
            yield _piece(first, choose(headings), by_place.__getitem__)
            first += lines


def _at_once(block: bytes, lines: int) -> "dict[str, pd.Series[Any]] | None":
    """Arrow is ten times as fast, but takes no broken line, and no key whose type varies."""
    with suppress(pa.ArrowException):
        table = pyarrow.json.read_json(BytesIO(block))
        if len(table) == lines:
            plain = [name for name in table.column_names if not pa.types.is_struct(table[name].type)]
            return {name: _series(table[name]) for name in plain}
    return None


def _line_by_line(lines: Sequence[str]) -> "dict[str, pd.Series[Any]]":
    """A line that is no object fills every column with its text, and so shows as a skipped game."""
    rows = [(_object_in(line), line[:40]) for line in lines]
    keys = dict.fromkeys(key for found, _ in rows for key in found)
    return {
        key: pd.Series([found.get(key) if found else text for found, text in rows], dtype=object)
        for key in keys
    }


def _object_in(line: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(line), dict):
            return found
    return {}
