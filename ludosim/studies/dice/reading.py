"""Throws from a record, from a bare list of faces, or from a table that a spreadsheet saved."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from ludosim.errors import InputError, located
from ludosim.game.move import Move
from ludosim.game.notes.reading import looks_like_a_game
from ludosim.game.record import Record
from ludosim.game.record_text import MAX_RECORD_BYTES
from ludosim.inputs import folded, read_text, unique_label, whole_number

MOST_PLAYERS = 100
NOBODY = ""
_DELIMITERS = "\t;,"
_BARE_LINE = re.compile(r"[\d\s,;\[\]\"]*", re.ASCII)
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")
_FACE_HEADING = re.compile(
    r"(?:die|dice|roll|throw|face|value|result|pips)s?(?:_?\d|_value|_result)?|(?:die|dice)_roll"
)
_PLAYER_HEADING = re.compile(r"player(?:_name|_?id)?|players|name|who|colou?r|seat|thrower")
_OTHER_HEADING = re.compile(r"#|n|no\.?|nr\.?|number|index|turn|round|game|move|date|time|notes?|comments?|")


class Throw(NamedTuple):
    player: str
    face: int


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Throws(NamedTuple):
    throws: list[Throw]
    is_in_order: bool = True  # over all the players, and not only within each


def read_throws(given: object) -> Throws:
    if isinstance(given, Record):
        found = _of_record(given)
    elif isinstance(given, str | PathLike):
        with located(given):
            found = _of_text(read_text(Path(given).expanduser(), MAX_RECORD_BYTES))
    elif isinstance(given, Mapping):
        found = Throws(
            [each for player, faces in given.items() for each in _of_faces(str(player), faces)], False
        )
    else:
        found = Throws(_of_faces(NOBODY, given))
    if not found.throws:
        raise InputError("there are no throws; give faces from 1 to 6")
    if len({throw.player for throw in found.throws}) > MOST_PLAYERS:
        raise InputError(
            f"there are more players than the limit of {MOST_PLAYERS}; is that column the players'?"
        )
    return found


def _of_faces(player: str, faces: Any) -> list[Throw]:
    if not isinstance(faces, Iterable):
        raise InputError(
            f"throws must be a file, a Record, a list of faces or a dict of such lists, not {faces!r:.100}"
        )
    with located("each face"):
        return [Throw(player, whole_number(face, 1, 6)) for face in faces]


def _of_record(record: Record) -> Throws:
    names: list[str] = []
    for label in record.agents:
        names.append(unique_label(label, names))
    steps = zip(record.states(), record.steps, strict=False)
    return Throws(
        [
            Throw(names[state.turn], face)
            for state, step in steps
            if not isinstance(step, Move)
            for face in step
        ]
    )


def _of_text(text: str) -> Throws:
    if looks_like_a_game(text):
        return _of_record(Record.from_text(text))
    lines = ["" if re.match(r"\s*#(?![,;\t])", line) else line for line in text.splitlines()]
    if all(map(_BARE_LINE.fullmatch, lines)):
        return Throws(list(_of_bare_list(lines)))
    return _of_table(_rows(lines))


def _of_bare_list(lines: Sequence[str]) -> Iterator[Throw]:
    """Faces may be run together, but not beside single ones: there 12 would be a sum, or a row's number."""
    numbers = [(line, digits) for line, text in enumerate(lines, 1) for digits in re.findall(r"\d+", text)]
    is_run_together = all(len(digits) > 2 for _, digits in numbers[:-1])
    for line, digits in numbers:
        for face in digits if is_run_together else [digits]:
            yield Throw(NOBODY, _face(face, line))


def _face(text: str, line: int) -> int:
    if not re.fullmatch(r"[1-6]([.,]0+)?([eE][+]?0+)?", text):
        raise InputError(
            f"line {line}: {text[:40]!r} is not the face of a die; give each die by itself, from 1 to 6"
        )
    return int(text[0])


def _rows(lines: Sequence[str]) -> list[_Row]:
    """A spreadsheet's delimiter depends on its country. The one that most lines have is taken."""
    counts = {each: sum(each in line for line in lines) for each in _DELIMITERS}
    delimiter = max(counts, key=counts.__getitem__)
    if 2 * counts[delimiter] < sum(bool(line.strip()) for line in lines):  # typed, as in "Ana: 3 6 1"
        rows = [
            _Row(number, re.split(r"[\s:]+(?=\d)", line.strip(" \t;,")))
            for number, line in enumerate(lines, 1)
        ]
    else:
        reader = csv.reader(StringIO("\n".join(lines)), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: this is not CSV ({error})") from None
    return [row for row in rows if any(row.cells)]


def _of_table(rows: Sequence[_Row]) -> Throws:
    """Lines above the headings, such as a title, are passed over."""
    named = next(
        (at for at, row in enumerate(rows) if _headed(row, _FACE_HEADING) and not _has_a_number(row)), None
    )
    first = (
        named + 1
        if named is not None
        else next((at for at, row in enumerate(rows) if _has_a_number(row)), len(rows))
    )
    if not (body := rows[first:]):
        return Throws([])
    headings = rows[first - 1] if first else _Row(0, [])
    columns = range(max(len(row.cells) for row in body))
    numeric = [column for column in columns if _is_numeric(body, column)]
    texts = [column for column in columns if column not in numeric and any(row.cell(column) for row in body)]
    useful = [
        column
        for column in columns
        if not headings.cell(column) or not _OTHER_HEADING.fullmatch(folded(headings.cell(column)))
    ]
    players = _headed(headings, _PLAYER_HEADING) or [column for column in texts if column in useful]
    faces = _headed(headings, _FACE_HEADING) or [
        column for column in numeric if column in useful and column not in players
    ]
    if named is None and not players and len(faces) > 1 and all(map(headings.cell, faces)):
        return Throws(list(_by_column(body, {column: headings.cell(column) for column in faces})), False)
    is_unclear = named is None and len(faces) > 1 and any(map(headings.cell, faces[1:]))
    if len(players) > 1 or not faces or is_unclear:
        raise InputError(
            f"line {headings.line or body[0].line}: the columns are unclear; head them Player and Roll"
        )
    return Throws(list(_by_row(body, players, faces)), is_in_order=named is not None or len(faces) == 1)


def _headed(headings: _Row, pattern: re.Pattern[str]) -> list[int]:
    return [column for column, cell in enumerate(headings.cells) if pattern.fullmatch(folded(cell))]


def _has_a_number(row: _Row) -> bool:
    return any(map(_NUMBER.fullmatch, row.cells))


def _is_numeric(body: Sequence[_Row], column: int) -> bool:
    """Mostly, so that a slip is named by its line."""
    kinds = Counter(bool(_NUMBER.fullmatch(cell)) for row in body if (cell := row.cell(column)))
    return kinds[True] > 0 and kinds[True] >= kinds[False]


def _by_column(body: Sequence[_Row], players: Mapping[int, str]) -> Iterator[Throw]:
    for row in body:
        yield from (
            Throw(name, _face(cell, row.line))
            for column, name in players.items()
            if (cell := row.cell(column))
        )


def _by_row(body: Sequence[_Row], players: Sequence[int], faces: Sequence[int]) -> Iterator[Throw]:
    spellings: dict[str, str] = {}
    for row in body:
        name = row.cell(players[0]) if players else NOBODY
        thrown = [_face(cell, row.line) for column in faces if (cell := row.cell(column))]
        if thrown and players and not name:
            raise InputError(f"line {row.line}: the player is missing; name one for every throw")
        yield from (
            Throw(spellings.setdefault(normalize("NFKC", name).casefold(), name), face) for face in thrown
        )
