"""Throws from text with no headings: lines of faces, each perhaps after a name, or a tally."""

import re
from collections.abc import Sequence
from statistics import median

from ludosim.errors import InputError
from ludosim.rules.rules import FACES
from ludosim.studies.dice.labels import refuse_gaps, refuse_labels, refuse_numberings
from ludosim.studies.dice.lines import RUN_TOGETHER, Line, passed_over_words, sorted_out
from ludosim.studies.dice.throws import (
    NOBODY,
    Spellings,
    Throws,
    Turn,
    in_order,
    is_face,
    read_count,
    read_face,
    tallied,
)

_COUNT = re.compile(r"\d{1,4}")
_PLURALS = dict(zip(["ones", "twos", "threes", "fours", "fives", "sixes"], "123456", strict=True))
_EVERY_FACE = [str(face) for face in FACES]


def from_lines(text: str) -> Throws:
    lines, passed_over = sorted_out(text)
    notes = passed_over_words(passed_over)
    if tally := _tally(lines):
        return tallied(tally, ["Read a tally: how often each face came up.", *notes])
    _refuse_bare_counts(lines)
    turns = _turns(lines)
    refuse_labels(lines, turns)
    refuse_gaps(lines)
    if lines:
        refuse_numberings(lines[0].number, turns)
    if not any(turn.player for turn in turns):
        return in_order(turns, ["Read every number as a throw, with no players.", *notes], is_joint=True)
    reading = ["Read the name that begins a line as a player, and every number after it as a throw.", *notes]
    return in_order(turns, reading, is_joint=len({turn.player for turn in turns}) < len(turns))


def _tally(lines: Sequence[Line]) -> list[tuple[str, int, int]]:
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
    if cells and all(is_face(count) or RUN_TOGETHER.fullmatch(count) for *_, count in cells):
        raise InputError(
            f"line {lines[0].number}: this may be a tally or numbered throws; "
            "give a tally the headings Face,Count, and leave the numbering out of throws"
        )
    return [(name, int(face), read_count(count, number)) for number, name, face, count in cells]


def _refuse_bare_counts(lines: Sequence[Line]) -> None:
    """Six short numbers, in all or on every line, may be the counts of the faces."""
    words = [word for line in lines for word in line.words]
    are_six = len(words) == len(FACES) or {len(line.words) for line in lines} == {len(FACES)}
    if are_six and all(_COUNT.fullmatch(word) for word in words) and median(map(len, words)) > 1:
        raise InputError(
            f"line {lines[0].number}: these numbers are not single faces; if they count the faces, "
            "write a line such as '6: 31' for each, or put the line '1 2 3 4 5 6' on top"
        )


def _turns(lines: Sequence[Line]) -> list[Turn]:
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
