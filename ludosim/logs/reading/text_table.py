"""Reading a table that a user saved: its title, headings and rows, and the roles of its columns."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from sys import maxsize
from typing import NamedTuple

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, with_known_keys

_MOST_LISTED = 8
_BLANK = re.compile(r'(?:[\s,;]|"")*+')
_CELL_START = r"^|[,;\t]|:(?!\d\d\b)|(?<!\d\d):"  # a colon too, but not that of 10:30
_NUMBER = r"(?!20\d\d\b)\d+(?:\.\d+)?(?:[eE]\+?\d+)?"  # but not a year
_CELL_OF_A_NUMBER = rf'(?:{_CELL_START})[ "\[(]*{_NUMBER}[ "\])]*(?:$|[,;\t])'
_HAS_NUMBERS = re.compile(rf"{_CELL_OF_A_NUMBER}|(?<![^\s\[(:]){_NUMBER} +{_NUMBER}(?![^\s\])])")

Choices = Mapping[str, tuple[str, ...]]  # headings by role; with none, no column has that role
Lines = dict[int, str]  # by their numbers


class Table(NamedTuple):
    headings: list[str]
    rows: dict[int, list[str]]  # by line, without the empty cells at their ends

    def column(self, column: int) -> list[str]:
        return [cells[column] if column < len(cells) else "" for cells in self.rows.values()]

    def filled_other_than(self, *taken: list[int]) -> list[int]:
        filled = {at for cells in self.rows.values() for at, cell in enumerate(cells) if cell}
        return sorted(filled.difference(*taken) & {*range(len(self.headings))})

    def chosen(self, choices: Choices) -> dict[str, list[int]]:
        found = {role: sorted({at for one in choices[role] for at in self._headed(one)}) for role in choices}
        if len(set().union(*found.values())) < sum(map(len, found.values())):
            raise InputError("`columns` gives one column two roles; keep one")
        return found

    def _headed(self, heading: str) -> list[int]:
        """Find the columns with a heading. `Roll` also names `Roll 1`, `Roll 2` and so on."""
        pattern = re.compile(rf"{re.escape(spelled(heading))}(_?\d+)?")
        found = [column for column, each in enumerate(self.headings) if pattern.fullmatch(spelled(each))]
        if not found:
            raise InputError(f"no column is headed {heading!r}; the headings are {self.names()}")
        return [column for column in found if self.headings[column] == heading] or found

    def names(self, columns: Iterable[int] | None = None) -> str:
        wanted = range(len(self.headings)) if columns is None else columns
        return shortlist([repr(self.headings[each][:40] or f"column {each + 1}") for each in wanted])


def shortlist(names: Sequence[str]) -> str:
    if len(names) <= _MOST_LISTED:
        return ", ".join(names)
    return f"{', '.join(names[: _MOST_LISTED // 2])} and {len(names) - _MOST_LISTED // 2:,} more"


def spelled(heading: str) -> str:
    """Return one spelling for `Player ID`, `player_id`, `playerId` and `Player ID:`."""
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).rstrip(":.")).replace("_#", "_no")


def split_text(text: str, is_known: Callable[[str], bool], choices: Choices) -> tuple[Table | Lines, Lines]:
    """Return the table (or plain lines, if there are no headings), and the title and comments."""
    written = {at: line for at, line in enumerate(text.splitlines(), 1) if not _BLANK.fullmatch(line)}
    lines = {at: line for at, line in written.items() if not line.lstrip().startswith("# ")}
    first = next((at for at, line in lines.items() if _HAS_NUMBERS.search(line)), maxsize)
    top = {at: cells for at in lines if at < first and (len(cells := _cells(lines[at])) > 1 or choices)}
    chosen = tuple(spelled(heading) for headings in choices.values() for heading in headings)
    known = {at: sum(is_known(each) or spelled(each).startswith(chosen) for each in top[at]) for at in top}
    headings = max(top, key=lambda at: (known[at], at), default=0)
    if choices and not headings:
        raise InputError("`columns` needs a table; put a line of headings on top, such as Player,Roll")
    if headings and not (known[headings] or choices):
        # A title may have a comma too, so unknown headings must fit the first row.
        row = lines.get(first, "")
        if delimiter_of(lines[headings]) not in row or len(_cells(row)) > len(top[headings]):
            headings = 0
    body = {at: line for at, line in lines.items() if at >= (headings or first)}
    return read_table(body) if headings else body, {at: written[at] for at in written if at not in body}


def delimiter_of(line: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", line.rstrip())
    return next((each for each in ";\t," if each in unquoted), "\t")


def _cells(line: str) -> list[str]:
    """Split a line roughly, which is enough to tell headings from a title."""
    return [cell for each in line.split(delimiter_of(line)) if (cell := each.strip('" '))]


def read_table(lines: Lines) -> Table:
    """Read CSV whose first line has the headings. A repeat of them, as in joined files, is skipped."""
    numbers, texts, rows, read = list(lines), [f"{line}\n" for line in lines.values()], {}, 0
    reader = csv.reader(texts, delimiter=delimiter_of(texts[0]), skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            rows[numbers[read]], read = cells, reader.line_num
    except csv.Error as error:
        raise InputError(f"line {numbers[read]}: this is not CSV ({error}); check its quotes") from None
    headings = rows[numbers[0]]
    return Table(headings, {line: cells for line, cells in rows.items() if cells != headings})


def checked_choices(columns: object, roles: Collection[str]) -> Choices:
    """Check the argument `columns`. A role has a heading, a list of them, or None or "" for no column."""
    if columns is None:
        return {}
    with located("columns"):
        if not isinstance(columns, Mapping):
            raise InputError(f"give headings by role, such as {{'player': 'user_id'}}, not {columns!r:.100}")
        return {role: _headings(given) for role, given in with_known_keys("role", columns, roles).items()}


def _headings(given: object) -> tuple[str, ...]:
    several = given if isinstance(given, list | tuple) else [given]
    return tuple(heading for each in several if each is not None and (heading := str(each).strip()))
