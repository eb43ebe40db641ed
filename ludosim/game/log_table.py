"""A table that a user saved, and the choice of its columns by `--column ROLE=HEADING`."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from itertools import islice, takewhile
from typing import NamedTuple

from ludosim.errors import InputError, located
from ludosim.inputs import folded, with_known_keys

_DELIMITERS = "\t;,"
_LOWEST_HEADINGS = 30  # the row
_MOST_LISTED = 8
_NUMBERS = re.compile(r"[\s\[(]*\d[\d\s,;.\])]*", re.ASCII)

Choices = Mapping[str, tuple[str, ...]]  # headings by role; with none, no column has that role


class Row(NamedTuple):
    line: int
    cells: list[str]  # without the empty ones at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    above: list[Row]  # such as a title
    headings: Row
    rows: list[Row]

    @cached_property
    def filled(self) -> Mapping[int, list[str]]:
        """The cells of each column that are not empty."""
        columns = defaultdict(list)
        for row in self.rows:
            for column, cell in enumerate(row.cells):
                if cell:
                    columns[column].append(cell)
        return columns

    def headed(self, pattern: re.Pattern[str]) -> list[int]:
        return [column for column, cell in enumerate(self.headings.cells) if pattern.fullmatch(spelled(cell))]

    def other_than(self, columns: Collection[int]) -> list[int]:
        """Without those that are empty."""
        return [each for each in range(len(self.headings.cells)) if each not in columns and self.filled[each]]

    def chosen(self, headings: Iterable[str]) -> list[int]:
        """`Roll` also names `Roll 1`, `Roll 2` and so on."""
        found: list[int] = []
        for heading in headings:
            if not (columns := self.headed(re.compile(rf"{re.escape(spelled(heading))}(_?\d+)?"))):
                raise InputError(f"no column is headed {heading!r}; the headings are {self.names()}")
            found += [each for each in columns if self.headings.cell(each) == heading] or columns
        return sorted(set(found))

    def names(self, columns: Iterable[int] | None = None) -> str:
        """For a message."""
        wanted = range(len(self.headings.cells)) if columns is None else columns
        return shortlist([repr(self.headings.cell(each)[:40] or f"column {each + 1}") for each in wanted])


def shortlist(names: list[str]) -> str:
    if len(names) <= _MOST_LISTED:
        return ", ".join(names)
    return f"{', '.join(names[: _MOST_LISTED // 2])} and {len(names) - _MOST_LISTED // 2:,} more"


def spelled(heading: str) -> str:
    """One spelling for `Player ID`, `player_id`, `playerId` and `Player ID:`."""
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).rstrip(":.")).replace("_#", "_no")


def find_table(text: str, is_known: Callable[[str], bool]) -> Table | None:
    """The table under a line of headings, if there is one.

    Of the lines that may be headings, it is that with the most known ones, and of those the lowest.
    """
    candidates = [
        (sum(map(is_known, row.cells)), row.line, delimiter)
        for delimiter in _DELIMITERS
        for row in _possible_headings(text, delimiter, is_known)
    ]
    if candidates:
        _, line, delimiter = max(candidates)
        return _table(text, delimiter, line)
    return _aligned_table(text, is_known)


def _possible_headings(text: str, delimiter: str, is_known: Callable[[str], bool]) -> Iterator[Row]:
    """Rows of words with a known heading, and the row of words above the first number."""
    top: list[Row] = []
    with suppress(InputError):  # under another's delimiter, a table may be no CSV
        top.extend(islice(_rows(text, delimiter), _LOWEST_HEADINGS))
    top = [row for row in top if not row.cells[0].startswith("# ")]
    above_numbers = list(takewhile(_is_words, top))
    lowest = above_numbers[-1:] if len(above_numbers) < len(top) else []
    for row in filter(_is_words, top):
        if sum(map(bool, row.cells)) > 1 and (row in lowest or any(map(is_known, row.cells))):
            yield row


def _aligned_table(text: str, is_known: Callable[[str], bool]) -> Table | None:
    """Spaces also part the words of a title, so they make a table only if every row fits the headings."""
    for headings in _possible_headings(text, " ", is_known):
        with suppress(InputError):
            table = _table(text, " ", headings.line)
            if all(len(row.cells) == len(headings.cells) and _has_only_spaces(row) for row in table.rows):
                return table
    return None


def _has_only_spaces(row: Row) -> bool:
    return not row.cells[0].endswith(":") and {*_DELIMITERS}.isdisjoint("".join(row.cells))


def _is_words(row: Row) -> bool:
    return not any(map(is_numbers, row.cells))


def is_numbers(cell: str) -> bool:
    return bool(_NUMBERS.fullmatch(cell))


def _table(text: str, delimiter: str, line: int) -> Table:
    """Headings that come again, as in files that were joined, are no row."""
    rows = list(_rows(text, delimiter))
    headings = next(row.cells for row in rows if row.line == line)
    at = [row.cells for row in rows].index(headings)
    return Table(rows[:at], rows[at], [row for row in rows[at:] if row.cells != headings])


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for written in reader:
            cells = [cell.strip() for cell in written]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: this is not CSV ({error}); check its quotes") from None


def choices_of_flags(flags: Iterable[str]) -> dict[str, list[str]]:
    """What `--column` gave, as the argument `columns`."""
    choices: dict[str, list[str]] = {}
    for flag in flags:
        role, equals, heading = flag.partition("=")
        if not equals:
            raise InputError(f"--column: {flag!r} is not ROLE=HEADING, such as player=user_id")
        choices.setdefault(folded(role), []).append(heading)
    return choices


def checked_choices(columns: object, roles: Collection[str]) -> Choices:
    """A role has one heading or a list of them. None and "" say that no column has it."""
    if columns is None:
        return {}
    with located("--column"):
        if not isinstance(columns, Mapping):
            raise InputError(f"give headings by role, such as {{'player': 'user_id'}}, not {columns!r:.100}")
        return {role: _headings(given) for role, given in with_known_keys("role", columns, roles).items()}


def _headings(given: object) -> tuple[str, ...]:
    several = given if isinstance(given, list | tuple) else [given]
    return tuple(heading for each in several if each is not None and (heading := str(each).strip()))
