"""Throws from text with no headings: lines of faces, each perhaps after a name, or a tally."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from statistics import median
from typing import NamedTuple

from ludosim.errors import InputError
from ludosim.game.log_table import shortlist
from ludosim.rules.rules import FACES
from ludosim.studies.dice.roles import has_no_role
from ludosim.studies.dice.throws import (
    NOBODY,
    Spellings,
    Throws,
    Turn,
    are_surely_throws,
    in_order,
    is_face,
    read_count,
    read_face,
    tallied,
    words_of,
)

_NAME_THEN_FACES = (
    re.compile(r"(?P<name>[^:]+):(?P<faces>.*)"),
    re.compile(r"(?P<name>[^,;\t]*[^\W\d][^,;\t]*)[,;\t](?P<faces>[\d\s,;.\"]*)"),
    re.compile(r"(?P<name>\S*[^\W\d]\S*)(?: +(?:rolls|rolled|throws|threw))? +(?P<faces>\d.*)"),
)
_COMMENT = re.compile(r"#(\s.*|\D*)")
_LETTER_OR_DATE = re.compile(r"[^\W\d]|\d+[-./]\d+[-./]\d+|^\D*$")
_EMPTY_CELL = re.compile(r'(?<![^,;\t]) *(?:"")?[,;\t]')
_RUN_TOGETHER = re.compile(r"[1-6]{3,}")
_COUNT = re.compile(r"\d{1,4}")
_PLURALS = dict(zip(["ones", "twos", "threes", "fours", "fives", "sixes"], "123456", strict=True))
_EVERY_FACE = [str(face) for face in FACES]
_NARROW = 4  # numbers on a line, up to which lines may be the rows of a table
_ENOUGH_FOR_LABELS = 12  # throws, from which a name with one throw is no player's


class _Line(NamedTuple):
    number: int
    name: str
    words: list[str]
    has_colon: bool
    gaps: int  # empty cells before a filled one


def from_lines(text: str) -> Throws:
    lines, passed_over = _sorted_out(text)
    notes = passed_over_words(passed_over)
    if tally := _tally(lines):
        return tallied(tally, ["Read a tally: how often each face came up.", *notes])
    _refuse_bare_counts(lines)
    turns = _turns(lines)
    _refuse_labels(lines, turns)
    _refuse_gaps(lines)
    if lines:
        refuse_numberings(lines[0].number, turns)
    if not any(turn.player for turn in turns):
        return in_order(turns, ["Read every number as a throw, with no players.", *notes], is_joint=True)
    reading = ["Read the name that begins a line as a player, and every number after it as a throw.", *notes]
    return in_order(turns, reading, is_joint=len({turn.player for turn in turns}) < len(turns))


def passed_over_words(lines: Sequence[tuple[int, str]]) -> list[str]:
    quotes = [f"line {number} ({text[:40]!r})" for number, text in lines]
    return [f"Passed over as titles or comments: {shortlist(quotes)}."] if quotes else []


def _sorted_out(text: str) -> tuple[list[_Line], list[tuple[int, str]]]:
    """The lines of throws, and the comments and the title."""
    written = {
        number: line.rstrip(",;\t ") for number, line in enumerate(text.splitlines(), 1) if words_of(line)
    }
    parsed = [
        _parsed(number, line) for number, line in written.items() if not _COMMENT.fullmatch(line.lstrip())
    ]
    names = Counter(line.name for line in parsed if line.name)

    def is_a_title(line: _Line) -> bool:
        is_a_player = names[line.name] > 1 or (line.has_colon and not line.words)
        return not (is_a_player or _has_throws(line)) and bool(_LETTER_OR_DATE.search(written[line.number]))

    lines = list(dropwhile(is_a_title, parsed))
    kept = {line.number for line in lines}
    return lines, [(number, line) for number, line in written.items() if number not in kept]


def _parsed(number: int, text: str) -> _Line:
    written, gaps = text.strip(), len(_EMPTY_CELL.findall(text))
    if not is_face(words_of(written)[0]) or ":" in written:
        for form in _NAME_THEN_FACES:
            if (found := form.fullmatch(written)) and (":" in written or not _has_faces(found["name"])):
                name = found["name"].strip("{\"' \t,;")
                return _Line(number, name, words_of(found["faces"]), ":" in written, gaps)
    return _Line(number, NOBODY, words_of(written), False, gaps)


def _has_faces(name: str) -> bool:
    """As in "Ana 3, 6", though "Player 1, 6" may be meant otherwise."""
    return any(map(is_face, words_of(name)))


def _has_throws(line: _Line) -> bool:
    """Or numbers that were meant as such."""
    has_faces = any(is_face(word) or _RUN_TOGETHER.fullmatch(word) for word in line.words)
    return has_faces or "".join(line.words).isdigit()


def _tally(lines: Sequence[_Line]) -> list[tuple[str, int, int]]:
    """The faces 1 to 6 stand each before its count, or in a line above the counts."""
    rows = [[line.name, *line.words] if line.name else line.words for line in lines]
    cells = []
    faces = [_PLURALS.get(row[0].lower(), row[0].removesuffix("s")) for row in rows if row]
    if sorted(faces) == _EVERY_FACE and {*map(len, rows)} == {2}:
        cells = [(line.number, NOBODY, face, line.words[-1]) for line, face in zip(lines, faces, strict=True)]
    elif lines and lines[0].words == _EVERY_FACE and {len(line.words) for line in lines} == {len(FACES)}:
        cells = [
            (line.number, line.name if len(lines) > 2 else NOBODY, face, count)
            for line in lines[1:]
            for face, count in zip(_EVERY_FACE, line.words, strict=True)
        ]
        if len({line.name for line in lines[1:]}) < len(lines) - 1:
            return []
    if cells and all(is_face(count) or _RUN_TOGETHER.fullmatch(count) for *_, count in cells):
        raise InputError(
            f"line {lines[0].number}: this may be a tally or numbered throws; "
            "give a tally the headings Face,Count, and leave the numbering out of throws"
        )
    return [(name, int(face), read_count(count, number)) for number, name, face, count in cells]


def _refuse_bare_counts(lines: Sequence[_Line]) -> None:
    """Six short numbers, in all or on every line, may be the counts of the faces."""
    words = [word for line in lines for word in line.words]
    are_six = len(words) == len(FACES) or {len(line.words) for line in lines} == {len(FACES)}
    if are_six and all(_COUNT.fullmatch(word) for word in words) and median(map(len, words)) > 1:
        raise InputError(
            f"line {lines[0].number}: these numbers are not single faces; if they count the faces, "
            "write a line such as '6: 31' for each, or put the line '1 2 3 4 5 6' on top"
        )


def _turns(lines: Sequence[_Line]) -> list[Turn]:
    """A line without a name goes on from a name with a colon."""
    words = [word for line in lines for word in line.words]
    # Beside single faces, 12 would be a sum.
    is_run_together = all(len(word) > 2 for word in words[:-1] or words)
    named = next((line for line in lines if line.name), None)
    turns, spellings, last = [], Spellings(), None
    for line in lines:
        apart = [
            each for word in line.words for each in (word if is_run_together and word.isdigit() else [word])
        ]
        if stray := next((word for word in apart if word[0].isalpha()), None):
            raise InputError(
                f"line {line.number}: {stray[:40]!r} is not the face of a die; write each line as "
                "'Ana: 3 6 1' and a remark after '# ', or begin a typed game with 'players: Ana, Ben'"
            )
        faces = [read_face(word, line.number) for word in apart]
        last = line if line.name else last
        if named and not (line.name or (last and last.has_colon)):
            raise InputError(
                f"line {line.number} has no name, though line {named.number} begins with "
                f"{named.name[:40]!r}; write each line as 'Ana: 3 6 1', and begin a title with '# '"
            )
        turns.append(Turn(spellings.of(last.name) if last else NOBODY, faces))
    return turns


def _refuse_labels(lines: Sequence[_Line], turns: Sequence[Turn]) -> None:
    """Lines such as "Game 1" and "Turn 7: 3" have the form of a player's, and "2" that of a throw."""
    if sum(len(turn.faces) for turn in turns) < _ENOUGH_FOR_LABELS:
        return
    own, first_lines = defaultdict[str, list[int]](list), dict[str, int]()
    for line, turn in zip(lines, turns, strict=True):
        own[turn.player] += turn.faces
        first_lines.setdefault(turn.player, line.number)
    labels = [
        (first_lines[name], name)
        for name, faces in own.items()
        if name and faces and (len(faces) == 1 or _counts_up(faces) or has_no_role(name))
    ]
    labels += [
        (line.number, line.words[0])
        for line, (turn, following) in zip(lines, pairwise(turns), strict=False)
        if not line.name and len(turn.faces) == 1 and len(following.faces) >= _ENOUGH_FOR_LABELS
    ]
    # One name on every line, as in "Player 1 6 3" and "Player 2 4".
    if len(own) == 1 < len(lines) and all(
        each.name and each.words[1:] and not each.has_colon for each in lines
    ):
        labels.append((lines[0].number, f"{lines[0].name} {lines[0].words[0]}"))
    if labels:
        number, label = labels[0]
        raise InputError(
            f"line {number}: {label[:40]!r} may be a label; end a player's name with a colon, "
            "begin a remark with '# ', or write a table with headings such as Turn,Player,Roll"
        )


def _refuse_gaps(lines: Sequence[_Line]) -> None:
    """A list has no empty cells, so this is a table whose columns may be anything."""
    if any(line.has_colon for line in lines) or len({line.gaps for line in lines}) < 2:
        return
    number = max(lines, key=lambda line: line.gaps).number
    raise InputError(f"line {number} has an empty cell; put headings on top, such as Player,Piece,Roll")


def _counts_up(numbers: list[int]) -> bool:
    """From 1, and perhaps from 1 again."""
    period = max(numbers)
    return period > 1 and numbers == [at % period + 1 for at in range(len(numbers))]


def refuse_numberings(line: int, turns: Sequence[Turn]) -> None:
    """Without headings, nothing else tells a throw from the number of a seat, a piece or a line."""
    rows = [turn.faces for turn in turns if turn.faces]
    players = {turn.player for turn in turns if turn.faces}
    if len(rows) < 2 or max(map(len, rows)) < 2 or len(players) == len(rows):
        return
    is_unclear = _counts_up([row[0] for row in rows])
    if len(rows) > 2 and median(map(len, rows)) <= _NARROW:
        are_headings = median(map(len, rows)) == len(rows[0]) and _counts_up(rows[0])
        is_unclear |= are_headings or not are_surely_throws(_full_columns(rows))
    if is_unclear:
        raise InputError(
            f"line {line} and below: some numbers may be those of seats, pieces or lines; put headings on "
            "top, such as Player,Piece,Roll or Die 1,Die 2, or write lines such as 'Player 1: 3 6 1'"
        )


def _full_columns(rows: Sequence[list[int]]) -> list[list[int | None]]:
    """The few throws that follow a 6 make no column."""
    columns = [[row[at] if at < len(row) else None for row in rows] for at in range(_NARROW)]
    return [column for column in columns if 2 * column.count(None) < len(column)]
