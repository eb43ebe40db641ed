"""A record as text: a heading, a line for each step, and the places. See docs/formats/records.md."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ludosim.game.drawing.colours import BY_NAME
from ludosim.game.move import Move, Step
from ludosim.game.record_check import WrongRecord
from ludosim.game.state import checked_start
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import one_of, split_list, whole_number
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules, read_rules, spelled

RECORD_FORMAT = 1
MAX_RECORD_BYTES = 4_000_000  # holds the longest game that the default max_rolls allows

_TITLE = "ludosim record"
_CHECKSUM = "checksum:"
_SEAL = re.compile(r"(checksum|commitment|secret)\s*:", re.IGNORECASE)
_STEP = re.compile(
    r"seat (?P<seat>\d) (?:throws (?P<faces>\d(?:,\d)*)"
    r"|moves (?P<source>\d\d?)>(?P<target>\d\d?)\((?P<dice>bonus|\d(?:\+\d)*)\)x*(?P<late> late)?)"
)


class Line(NamedTuple):
    number: int
    text: str


def spelled_step(seat: int, step: Step, late: bool = False) -> str:
    action = f"moves {step}" if isinstance(step, Move) else f"throws {spelled(step)}"
    return f"seat {seat} {action}{' late' if late else ''}"


def sealed_text(fields: Mapping[str, Any], steps: list[str], places: tuple[int, ...]) -> str:
    """Return a record's text, with its title and checksum. An empty field gets no line."""
    heading = [f"{name}: {value}" for name, value in fields.items() if value]
    ending = f"places: {spelled(places)}"
    checksum = f"{_CHECKSUM} {_checksum([*heading, *steps, ending])}"
    text = "\n".join([f"{_TITLE} {RECORD_FORMAT}", checksum, *heading, "", *steps, "", ending, ""])
    _check_size(text.encode())
    return text


def spelled_names(names: Iterable[str]) -> str:
    return f"[{', '.join(json.dumps(name, ensure_ascii=not name.isprintable()) for name in names)}]"


def _check_size(content: str | bytes) -> None:
    if len(content) > MAX_RECORD_BYTES:
        raise InputError(f"the record is larger than the limit of {MAX_RECORD_BYTES:,} bytes")


def lines_of(text: str) -> list[Line]:
    """Number the lines, and drop the blank ones and the comments."""
    _check_size(text)
    numbered = enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1)
    return [Line(number, line.strip()) for number, line in numbered if line.strip()[:1] not in ("", "#")]


def is_sealed(lines: Iterable[Line]) -> bool:
    """Say whether ludosim wrote the record. Unlike notes, such a record may leave nothing out."""
    return any(_SEAL.match(line.text) for line in lines)


def read_sealed(lines: list[Line]) -> tuple[dict[str, Any], list[Line]]:
    """Return the fields of a `Record`, whose steps are not yet checked, and the lines of those steps."""
    check_title(lines[0])
    if not any(plain(line.text).startswith("places:") for line in lines):
        raise InputError(f"line {lines[-1].number}: the record is cut off here; it must end with 'places:'")
    steps = [line for line in lines[1:] if ":" not in line.text]
    fields = _read_fields(line for line in lines[1:] if ":" in line.text)
    late = frozenset(number for number, line in enumerate(steps, 1) if plain(line.text).endswith(" late"))
    return fields | {"steps": tuple(map(_read_step, steps)), "timeouts": late}, steps


def check_checksum(checksum: str | None, lines: list[Line]) -> None:
    if checksum not in (None, _checksum(line.text for line in lines[1:])):
        raise WrongRecord(
            "the checksum does not match, so the record was edited, though all its steps are legal; "
            "if that was meant, delete the checksum line"
        )


def plain(text: str) -> str:
    return " ".join(text.lower().split())


def _checksum(lines: Iterable[str]) -> str:
    """Hash the words of all lines but the checksum's own, whatever their spacing and letter case."""
    words = (
        word for line in lines if not line.lower().startswith(_CHECKSUM) for word in line.lower().split()
    )
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


def has_title(text: str) -> bool:
    return plain(text).rpartition(" ")[0] == _TITLE


def check_title(line: Line) -> None:
    if not has_title(line.text):
        raise InputError(f"this is not a record, whose line 1 is '{_TITLE} {RECORD_FORMAT}'")
    if (version := line.text.split()[-1]) != str(RECORD_FORMAT):
        raise InputError(
            f"line {line.number}: this ludosim reads format {RECORD_FORMAT}, not {version:.20}; upgrade it"
        )


def _read_fields(lines: Iterable[Line]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for line in lines:
        with located(f"line {line.number}"):
            name, _, value = line.text.partition(":")
            name = one_of("field", name[:40], FIELD_READERS)
            if name in fields:
                raise InputError(f"{name} is given twice; keep one")
            with located(name):
                fields[name] = FIELD_READERS[name](value.strip())
                if name in ("start", "agents", "colours", "places") and "rules" not in fields:
                    raise InputError("the line 'rules:' must come first")
                if name == "start":
                    fields[name] = checked_start(fields[name], fields["rules"])
                if name == "colours":
                    fields[name] = read_colours(fields[name], fields["rules"])
                if name in ("agents", "places") and len(fields[name]) != fields["rules"].players:
                    raise InputError(
                        f"needs one for each of the {fields['rules'].players} seats; is it cut off?"
                    )
    if missing := [name for name in ("agents", "first") if name not in fields]:
        raise InputError(f"the line '{missing[0]}:' is missing; add it")
    return fields


def read_names(text: str) -> tuple[str, ...]:
    try:
        names = json.loads(text)
    except (ValueError, RecursionError):
        names = None
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise InputError('must be a list of names in straight quotes, such as ["you", "expectimax"]')
    return tuple(names)


def read_colours(text: str, rules: Rules) -> tuple[str, ...]:
    colours = tuple(one_of("colour", each, BY_NAME) for each in split_list(text))
    if not len(set(colours)) == len(colours) == rules.players:
        raise InputError(f"needs a different colour for each of the {rules.players} seats")
    return colours


def read_hash(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", text := text.strip().lower()):
        raise InputError("must be 64 hexadecimal digits; copy it whole")
    return text


def _read_opening(text: str) -> tuple[tuple[int, int], ...]:
    if not all(re.fullmatch(r"\d:\d", throw) for throw in text.split()):
        raise InputError("must be throws written as seat:face, such as 0:3 1:5")
    return tuple((int(throw[0]), int(throw[2])) for throw in text.split())


FIELD_READERS: dict[str, Any] = {
    "checksum": str.lower,
    "rules": read_rules,
    "start": str,
    "agents": read_names,
    "colours": str,
    "commitment": read_hash,
    "secret": read_hash,
    "opening": _read_opening,
    "first": lambda text: whole_number(text, 0, CORNERS - 1),
    "resigned": lambda text: whole_number(text, 0, CORNERS - 1),
    "places": lambda text: tuple(whole_number(place, 0, CORNERS) for place in split_list(text)),
}


def _read_step(line: Line) -> Step:
    if not (found := _STEP.fullmatch(plain(line.text))):
        raise InputError(
            f"line {line.number}: {line.text[:60]!r} is not a step, such as 'seat 0 throws 6' or "
            "'seat 0 moves 5>11(6)'"
        )
    faces = tuple(map(int, re.findall(r"\d", found["faces"] or found["dice"])))
    return faces if found["faces"] else Move(int(found["source"]), int(found["target"]), tuple(sorted(faces)))
