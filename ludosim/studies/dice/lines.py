"""The lines of a text without headings, each as a name and the words after it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from ludosim.game.log_table import shortlist
from ludosim.studies.dice.throws import (
    NOBODY,
    is_face,
    words_of,
)

_NAME_THEN_FACES = (
    re.compile(r"(?P<name>[^:]+):(?P<faces>.*)"),
    re.compile(r"(?P<name>[^,;\t]{0,99}[^\W\d][^,;\t]{0,99})[,;\t](?P<faces>[\d\s,;.\"]*)"),
    re.compile(r"(?P<name>\S{0,99}[^\W\d]\S{0,99})(?: +(?:rolls|rolled|throws|threw))? +(?P<faces>\d.*)"),
)
_COMMENT = re.compile(r"#(\s.*|\D*)")
_LETTER_OR_DATE = re.compile(r"[^\W\d]|\d[-./]\d\d?[-./]\d|^\D*$")
_EMPTY_CELL = re.compile(r'(?<![^,;\t]) *(?:"")?[,;\t]')
RUN_TOGETHER = re.compile(r"[1-6]{3,}")


class Line(NamedTuple):
    number: int
    name: str
    words: list[str]
    has_colon: bool
    gaps: int  # empty cells before a filled one


def passed_over_words(lines: Sequence[tuple[int, str]]) -> list[str]:
    quotes = [f"line {number} ({text[:40]!r})" for number, text in lines]
    return [f"Passed over as titles or comments: {shortlist(quotes)}."] if quotes else []


def sorted_out(text: str) -> tuple[list[Line], list[tuple[int, str]]]:
    """The lines of throws, and the comments and the title."""
    written = {
        number: line.rstrip(",;\t ") for number, line in enumerate(text.splitlines(), 1) if words_of(line)
    }
    parsed = [
        _parsed(number, line) for number, line in written.items() if not _COMMENT.fullmatch(line.lstrip())
    ]
    names = Counter(line.name for line in parsed if line.name)

    def is_a_title(line: Line) -> bool:
        is_a_player = names[line.name] > 1 or (line.has_colon and not line.words)
        return not (is_a_player or _has_throws(line)) and bool(_LETTER_OR_DATE.search(written[line.number]))

    lines = list(dropwhile(is_a_title, parsed))
    kept = {line.number for line in lines}
    return lines, [(number, line) for number, line in written.items() if number not in kept]


def _parsed(number: int, text: str) -> Line:
    written, gaps = text.strip(), len(_EMPTY_CELL.findall(text))
    if not is_face(words_of(written)[0]) or ":" in written:
        for form in _NAME_THEN_FACES:
            if (found := form.fullmatch(written)) and (":" in written or not _has_faces(found["name"])):
                name = found["name"].strip("{\"' \t,;")
                return Line(number, name, words_of(found["faces"]), ":" in written, gaps)
    return Line(number, NOBODY, words_of(written), False, gaps)


def _has_faces(name: str) -> bool:
    """As in "Ana 3, 6", though "Player 1, 6" may be meant otherwise."""
    return any(map(is_face, words_of(name)))


def _has_throws(line: Line) -> bool:
    """Or numbers that were meant as such."""
    has_faces = any(is_face(word) or RUN_TOGETHER.fullmatch(word) for word in line.words)
    return has_faces or "".join(line.words).isdigit()
